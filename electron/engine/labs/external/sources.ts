// What a query reads from: a stage, an external table or a table, each as DuckDB SQL.

import { Refusal } from '../../../../shared/errors.ts';
import { counted } from '../../../../shared/words.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { StoredObject } from './bucket.ts';
import { shortName } from './cursor.ts';
import type { CsvFormat } from './file-format.ts';
import { fieldAt, METADATA, recordsOf, type Scan } from './scans.ts';
import type { ExternalTable, Warehouse } from './warehouse.ts';

export interface Source {
  sql: string;
  /** Those that `*` stands for. */
  columns: string[];
  /** Those of them that are of the type VARIANT. */
  variants?: string[];
  hasMetadata: boolean;
  /** SQL for `$1`, `$2` and so on. */
  at(position: number): string | undefined;
}

export const sourceOf = (sql: string, columns: string[], hasMetadata = false): Source => ({
  sql,
  columns,
  hasMetadata,
  at: (position) => columns.map(quoteName)[position - 1],
});

export async function scansOf(
  warehouse: Warehouse,
  files: StoredObject[],
  format: CsvFormat,
): Promise<Scan[]> {
  const scans = await warehouse.scans.of(files, format);
  for (const hint of scans.flatMap(({ hints }) => hints)) warehouse.notes.add(hint);
  return scans;
}

export const stagedSource = (sql: string): Source => ({ sql, columns: [], hasMetadata: true, at: fieldAt });

export async function stageSource(
  warehouse: Warehouse,
  files: StoredObject[],
  format: CsvFormat,
): Promise<Source> {
  const scans = await scansOf(warehouse, files, format);
  const fault = scans.find((scan) => scan.fault)?.fault;
  if (fault) throw new Refusal(fault.text);
  return stagedSource(recordsOf(scans));
}

const filesText = (files: StoredObject[]) =>
  files.length === 1 ? files[0]?.path : counted(files.length, 'file');

/** In a column's expression, `$1` is another name for VALUE. */
export const withColumns = (columns: ExternalTable['columns'], records: string): string =>
  `SELECT ${['* EXCLUDE ("$1")', ...columns.map(({ name, sql }) => `${sql} AS ${quoteName(name)}`)].join(', ')}
  FROM (SELECT *, "VALUE" AS "$1" FROM (${records}))`;

export async function externalSource(
  warehouse: Warehouse,
  name: string,
  table: ExternalTable,
): Promise<Source> {
  warehouse.requireStageOf(table);
  const { bucket, notes } = warehouse;
  const unseen = bucket.list(table.stage.prefix, table.pattern).filter((file) => !table.registered.has(file));
  const gone = [...table.registered].filter((file) => !bucket.has(file));
  if (unseen.length > 0) {
    const why = table.autoRefresh ? ' AUTO_REFRESH would do it only with notifications from the cloud.' : '';
    notes.add(
      `${shortName(name)} does not see ${filesText(unseen)} until ALTER EXTERNAL TABLE … REFRESH.${why}`,
    );
  }
  if (gone.length > 0)
    notes.add(`${shortName(name)} still has ${filesText(gone)} registered, but the rows went with the file.`);

  const scans = await scansOf(
    warehouse,
    bucket.list('').filter((file) => table.registered.has(file)),
    table.format,
  );
  const sound = scans.flatMap(({ id, fault }) =>
    fault ? `NOT (scan = ${id} AND number >= ${fault.row})` : [],
  );
  const fault = scans.find((scan) => scan.fault)?.fault;
  if (fault) {
    notes.add(
      `${counted(sound.length, 'file')} could be read only in part, which Snowflake would not report for an external table. ${fault.text}`,
    );
  }
  const sql = withColumns(table.columns, recordsOf(scans, ['true', ...sound].join(' AND ')));
  return sourceOf(sql, ['VALUE', ...table.columns.map((column) => column.name)], true);
}

/** The columns that a query can name, but that `*` leaves out. */
export function hiddenColumns(
  { hasMetadata, at }: Source,
  mentioned: string[],
): [name: string, sql: string][] {
  return mentioned.flatMap((name): [string, string][] => {
    const sql = METADATA.includes(name) ? hasMetadata && quoteName(name) : at(Number(name.slice(1)));
    return sql ? [[name, sql]] : [];
  });
}
