import { type Command, Option } from 'commander';
import { type TableAnswers, tableAnswers } from '../../shared/table-files.ts';

/** The options that answer an `OpenQuestion`, for every command that reads table files. */
export function addTableOptions(command: Command): Command {
  const { dateOrder, decimalMark } = tableAnswers.shape;
  return command
    .addOption(
      new Option('--date-order <order>', 'how to read a date such as 01/02/2026').choices(
        dateOrder.unwrap().options,
      ),
    )
    .addOption(
      new Option('--decimal-mark <mark>', 'how to read a number such as 1,234').choices(
        decimalMark.unwrap().options,
      ),
    )
    .option('--columns <names>', 'the column names of a file without a header row, separated by commas');
}

export function tableAnswersOf(command: Command): TableAnswers {
  const { dateOrder, decimalMark, columns } = command.opts<TableAnswers & { columns?: string }>();
  return { dateOrder, decimalMark, columnNames: columns?.split(',').map((name) => name.trim()) };
}
