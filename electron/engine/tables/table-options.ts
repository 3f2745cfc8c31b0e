import { type Columns, columnEntries } from '../../../shared/columns.ts';
import { looseName, type TableAnswers } from '../../../shared/table-files.ts';

export interface TableOptions extends TableAnswers {
  /** Name to type, in table order. Only these are read, found by name, or by place if there is no header. */
  columns?: Columns;
  /** Without `columns`: those that stay text exactly as typed, such as keys. Absent ones are passed over. */
  textColumns?: readonly string[];
  /** Those that identify a row, in which a spreadsheet's or a data frame's damage is looked for. */
  keyColumns?: readonly string[];
  /** Names as SQL will spell them. A header such as `Updated At` takes the one that it matches. */
  sqlNames?: readonly string[];
  /** Without `columns`: those that must hold dates or times. Absent ones are passed over. */
  timeColumns?: readonly string[];
  /** The warehouse holds those as text, so their spelling counts. */
  keepsTimesAsText?: boolean;
  /** Cuts all times to microseconds, where nanoseconds stand beside a zone or a far year, which no type holds. */
  mayCutNanoseconds?: boolean;
  /** Reads the word NULL as NULL in text too, if a column of times or of a declared type has it. */
  findNullWords?: boolean;
  /** Makes a view where all parts are Parquet. It costs nothing, but the files must stay readable. */
  viewParquet?: boolean;
  /** For a quick look: only this many rows of each file. */
  rowLimit?: number;
}

export const isAmong = (name: string, names: readonly string[] = []) =>
  names.map(looseName).includes(looseName(name));

export const isGuessed = (name: string, options: TableOptions) =>
  !options.columns && !isAmong(name, options.timeColumns);

export const declaredType = (name: string, { columns }: TableOptions) =>
  columnEntries(columns).find(([declared]) => declared === name)?.[1];
