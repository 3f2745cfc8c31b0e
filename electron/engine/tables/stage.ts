import type { DuckDBConnection } from '@duckdb/node-api';
import { Refusal } from '../../../shared/errors.ts';
import { looseName } from '../../../shared/table-files.ts';
import type { TableFile } from './table-file.ts';

/** One file's rows before they get their types. */
export interface Stage {
  file: TableFile;
  /** SQL that can follow FROM. */
  relation: string;
  /** `sql` reads the column from `relation`. Only Parquet knows its types; all else is text. */
  columns: { name: string; sql: string; type?: string }[];
  /** Spreadsheets separate with semicolons where the comma is the decimal mark. */
  mayUseDecimalComma: boolean;
}

/** The closest name wins, since `account_id` and `account__id` can stand side by side. */
export const columnNamed = <Column extends { name: string }>(columns: Column[], name: string) =>
  columns.find((column) => column.name.toLowerCase() === name.toLowerCase()) ??
  columns.find((column) => looseName(column.name) === looseName(name));

export const columnOf = (stage: Stage, name: string) => columnNamed(stage.columns, name);

export function refuseRepeatedNames({ file, columns }: Stage): void {
  const names = columns.map(({ name }) => name.toLowerCase());
  const repeated = columns.find((_, index) => names.indexOf(names[index] ?? '') < index);
  if (repeated)
    throw new Refusal(`${file.name} has two columns named ${repeated.name}. Rename or remove one.`);
}

export async function describe(connection: DuckDBConnection, relation: string) {
  const result = await connection.runAndReadAll(`DESCRIBE FROM ${relation}`);
  return result.getRowsJS().map(([name, type]) => ({ name: String(name), type: String(type) }));
}

export const firstRow = async (connection: DuckDBConnection, sql: string) =>
  (await connection.runAndReadAll(sql)).getRowsJS()[0];
