import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { Refusal } from '../../../shared/errors.ts';
import { PITFALLS } from '../../../shared/snapshots/pitfalls.ts';
import type { ReplayInput } from '../../../shared/snapshots/scenario.ts';
import { countsInWords, strikeInWords } from '../../../shared/snapshots/summary-words.ts';
import { deliverFiles } from '../../engine/deliver-files.ts';
import type { ScratchClient } from '../../engine/scratch/process.ts';
import { scratchFor } from '../../engine/scratch/scratch.ts';
import { openScenarioFile } from '../../engine/snapshots/inputs/scenario-file.ts';
import { capFor } from '../../engine/snapshots/time-cap.ts';
import type { AddCommand } from '../command.ts';
import { printJson, printMessage, printTable, printText } from '../output.ts';
import { addTableOptions, tableAnswersOf } from '../table-options.ts';
import { unwritable } from '../unwritable.ts';

interface Options {
  json?: boolean;
  out?: string;
}

/** Each call is capped by itself, so a long history is not cut short. */
type Ask = <Result>(work: (replay: ScratchClient['replay']) => Promise<Result>) => Promise<Result>;

function formatOf(out: string) {
  const format = extname(out).slice(1).toLowerCase();
  if (format === 'parquet' || format === 'csv') return format;
  throw new Refusal(`--out ${out} has no known format. End the name with .parquet or .csv.`);
}

/** Files are told apart by identity, since links and letter case give one file many names. */
async function refuseOverwriting(out: string, inputs: string[]): Promise<void> {
  const target = await stat(out, { bigint: true }).catch(() => undefined);
  if (!target) return;
  for (const input of inputs) {
    const { dev, ino } = await stat(input, { bigint: true });
    if (dev === target.dev && ino === target.ino)
      throw new Refusal(`--out ${out} is a file that this replay reads. Choose another name.`);
  }
}

async function explain(ask: Ask, input: ReplayInput): Promise<void> {
  for (const [frame, { at }] of input.scenario.frames.entries()) {
    const summary = await ask((replay) => replay.history.summary(frame));
    const { failure, strikes } = summary;
    printText(
      `Frame ${frame + 1}, ${at}: ${failure ? `the run fails. ${failure.message}` : countsInWords(summary)}`,
    );
    for (const strike of strikes.filter(({ since }) => since === frame))
      printText(`  ${strikeInWords(strike)}\n    Fix: ${PITFALLS[strike.pitfall].fix}`);
    if (failure?.pitfall && strikes.length === 0) printText(`  Fix: ${PITFALLS[failure.pitfall].fix}`);
  }
  const frame = input.scenario.frames.length - 1;
  const { tableColumns, versions } = await ask((replay) =>
    replay.view({ ...input, frame, filter: {}, offset: 0 }),
  );
  if (tableColumns.length === 0) return;
  printText('');
  printTable(
    tableColumns.map(({ name }) => name),
    versions.rows.map(({ cells }) => cells.map((cell) => cell ?? 'NULL')),
  );
  if (versions.total > versions.rows.length)
    printMessage(`The first ${versions.rows.length} of ${versions.total} rows. Use --out or --json for all.`);
}

/** The sandbox cannot reach `out`. It writes into its own folder, and the file is copied from there. */
async function deliver(written: string | null, out: string): Promise<void> {
  if (!written) return printMessage(`No run succeeded, so there is no table. ${out} was not written.`);
  await deliverFiles([[written, out]]).catch(unwritable(out));
}

async function replayScenario(ask: Ask, input: ReplayInput, { json, out }: Options): Promise<void> {
  const plain = Boolean(json || out);
  const { frames } = input.scenario;
  await ask((replay) => replay.history.hold({ ...input, plain }));
  const notes = new Set<string>();
  const tables = [];
  for (const frame of frames.keys()) {
    const outcome = await ask((replay) => replay.history.outcome(frame));
    for (const note of outcome.notes) notes.add(note);
    if (plain && outcome.error) printMessage(`Frame ${frame + 1}: the run fails. ${outcome.error}`);
    if (json) tables.push(await ask((replay) => replay.history.table(frame)));
  }
  if (json) printJson({ frames: tables });
  if (!plain) await explain(ask, input);
  for (const note of notes) printMessage(`Note: ${note}`);
  if (!out) return;
  const last = { ...input, frame: frames.length - 1, plain, format: formatOf(out) } as const;
  await deliver(await ask((replay) => replay.writeTable(last)), out);
}

export const addSnapshotReplay: AddCommand = (snapshot, cli) => {
  const command = snapshot
    .command('replay')
    .description("replay a scenario's frames as dbt snapshot would, without dbt or a warehouse")
    .argument('<scenario>', 'a scenario in JSON or YAML')
    .option('--json', 'print the whole table after each frame')
    .option('--out <file>', 'write the last table as .parquet or .csv');
  addTableOptions(command).action(async (path: string, options: Options) => {
    if (options.out) formatOf(options.out);
    const { scenario, files } = await openScenarioFile(path);
    if (options.out) await refuseOverwriting(options.out, [path, ...Object.values(files).flat()]);
    const answers = Object.entries(tableAnswersOf(command)).filter(([, answer]) => answer);
    const input = {
      files,
      scenario: { ...scenario, reading: { ...scenario.reading, ...Object.fromEntries(answers) } },
    };
    await cli.withEngine(command, (_, { context }) => {
      const scratch = scratchFor(context, 'replay');
      return replayScenario(
        (work) => scratch.run((client) => work(client.replay), capFor(input)),
        input,
        options,
      );
    });
  });
};
