// A source's `external` block as a lab: the table that it describes, over made-up files.

import type { ExternalLabState } from '../../../../shared/contract/external-lab.ts';
import { isRefusal } from '../../../../shared/errors.ts';
import { tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { quoteName, quoteText } from '../../duckdb/quote.ts';
import type { ArchivedSource, SourceColumn } from './archived-source.ts';
import { Cursor } from './cursor.ts';
import { type CsvFormat, DEFAULT_FORMAT, readFormat } from './file-format.ts';

const comment = (text: string) => `-- ${text.replace(/\s+/g, ' ')}`;
const plainName = (name: string) => (/^[a-z_][\w$]*$/i.test(name) ? name : quoteName(name));

/** By its place in the list unless it has an expression, and with the text `null` as NULL. */
function columnSql({ name, alias, quote, data_type, expression }: SourceColumn, index: number): string {
  const type = data_type ?? 'varchar';
  const field = `value:c${index + 1}`;
  const value = expression ?? `iff(lower(${field}) = 'null', null, ${field})`;
  return `${quote ? quoteName(alias ?? name) : (alias ?? name)} ${type} as (${value}::${type})`;
}

function tableSql({ path, external, columns }: ArchivedSource): string {
  const partitions = external.partitions ?? [];
  const declared = [
    ...partitions.map(
      ({ name, data_type, expression }) =>
        `${name} ${data_type ?? 'varchar'}${expression ? ` as ${expression}` : ''}`,
    ),
    ...columns.map(columnSql),
  ];
  const lines = [
    `create or replace external table ${path.map(plainName).join('.')}${declared.length > 0 ? ` (\n  ${declared.join(',\n  ')}\n)` : ''}`,
    partitions.length > 0 && `partition by (${partitions.map(({ name }) => name).join(', ')})`,
    `location = ${external.location}`,
    typeof external.auto_refresh === 'boolean' && `auto_refresh = ${external.auto_refresh}`,
    external.pattern && `pattern = ${quoteText(external.pattern)}`,
    external.table_format && `table_format = ${external.table_format}`,
    external.file_format && `file_format = ${external.file_format.trim()}`,
  ];
  return `${lines.filter(Boolean).join('\n')};`;
}

function formatOf(text: string): CsvFormat {
  try {
    return readFormat(new Cursor(tokensOf(text)).bracket(), new Map());
  } catch (error) {
    // The script's own statement says what is wrong with it.
    if (isRefusal(error)) return DEFAULT_FORMAT;
    throw error;
  }
}

function exampleField({ name, data_type }: SourceColumn, row: number, day: string): string {
  const type = data_type?.toLowerCase() ?? '';
  if (/^(number|decimal|numeric|\w*int|float|double|real)/.test(type)) return String(row);
  if (/^(timestamp|datetime)/.test(type)) return `${day} 0${row}:00:00`;
  if (type === 'date') return day;
  if (type === 'boolean') return String(row % 2 === 1);
  return `${name.replace(/\W/g, '')}${row}`.slice(-Number(/\d+/.exec(type)?.[0] ?? 40));
}

function exampleText({ columns }: ArchivedSource, format: CsvFormat, day: string, rows: number[]): string {
  const fields = columns.length > 0 ? columns : [{ name: 'id', data_type: 'number' }, { name: 'name' }];
  const line = (cells: string[], end: string) => cells.join(format.fieldDelimiter) + end;
  const header = line(
    fields.map(({ name }) => name),
    '\n',
  ).repeat(Math.min(format.skipHeader, 100));
  return (
    header +
    rows
      .map((row) =>
        line(
          fields.map((field) => exampleField(field, row, day)),
          format.recordDelimiter,
        ),
      )
      .join('')
  );
}

/** One lab for each usual way to name files, since partitions and the pattern decide which will do. */
export function labsFor(source: ArchivedSource): [ExternalLabState, ...ExternalLabState[]] {
  const { location, file_format, partitions, snowpipe, infer_schema } = source.external;
  const [, stage = '', folder = ''] = /^'?@([^/']*)\/?(.*?)\/?'?$/s.exec(location) ?? [];
  const format = formatOf(file_format ?? '');
  const formatName = /^\s*(?:\(\s*format_name\s*=\s*)?'?([\w$."]+)'?\s*\)?\s*$/i.exec(file_format ?? '')?.[1];
  const table = source.path.map(plainName).join('.');
  const opening = [
    comment(`The external block of ${source.uniqueId}`),
    comment('The URL and the files are made up: an archive has neither.'),
    snowpipe && comment('The source is loaded by Snowpipe; here it is shown as an external table.'),
    infer_schema && comment('infer_schema is not simulated; only the listed columns are declared.'),
    `create stage ${stage} url = 's3://bucket/';\n`,
    formatName && comment('The archive does not define this format. CSV is a stand-in: correct it.'),
    formatName && `create file format ${formatName} type = csv;\n`,
    `${tableSql(source)}\n\nselect * from ${table};\n`,
  ].filter(Boolean);

  const layouts = [
    (day: string) => `${day}/part`,
    (day: string) => `${day.replaceAll('-', '/')}/part`,
    (day: string) => `${partitions?.[0]?.name ?? 'day'}=${day}/part`,
    (day: string) => `${day.replaceAll('-', '')}/part`,
  ];
  const labs = layouts.flatMap((layout) =>
    ['csv', 'csv.gz'].map((ending) => {
      const files = ['2026-03-01', '2026-03-02'].map((day, index) => ({
        path: `${folder && `${folder}/`}${layout(day)}.${format.compression === 'GZIP' ? 'csv.gz' : ending}`,
        text: exampleText(source, format, day, [2 * index + 1, 2 * index + 2]),
      }));
      const arrival = [
        comment(`upload: ${files[1]?.path}`),
        `select * from ${table};`,
        `alter external table ${table} refresh;`,
        `select * from ${table};\n`,
      ];
      return { sample: false, files, script: [...opening, ...arrival].join('\n') };
    }),
  );
  return labs as [ExternalLabState, ...ExternalLabState[]];
}
