import type { Column } from '../../scratch/sandbox.ts';

/** What a declared type says beyond DuckDB's. PostgreSQL heeds it. */
export interface Limits {
  /** Of text. */
  length?: number | undefined;
  /** A `char`. */
  isPadded?: boolean | undefined;
  /** Held as text. A `json` cannot be compared, and a `jsonb` has one spelling for each value. */
  json?: 'json' | 'jsonb' | undefined;
  /** Decimals of a second. */
  precision?: number | undefined;
}

export interface TableColumn extends Column, Limits {
  /** Added to the snapshot table after its first run. */
  addedLate?: boolean;
  /** As the scenario spells it. Snowflake's is taken for upper case, unless the config quotes this. */
  givenName?: string;
  /** In a source only: a hidden column with the warehouse's text of each value, where the type cannot give it. */
  textIn?: string | undefined;
}

export type Family = 'text' | 'number' | 'time' | 'other';

/** Takes DuckDB's own spelling of a type. */
export function familyOf(type: string): Family {
  if (type === 'VARCHAR') return 'text';
  if (/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*\)|FLOAT|DOUBLE)$/.test(type)) return 'number';
  return /^(DATE|TIMESTAMP[A-Z_ ]*)$/.test(type) ? 'time' : 'other';
}

export const isFloat = (type: string): boolean => type === 'FLOAT' || type === 'DOUBLE';
export const isZoned = (type: string): boolean => type === 'TIMESTAMP WITH TIME ZONE';

/** A value as a timestamp, or NULL where it is none. For explanations; the rules compare as dbt does. */
export const asMoment = (sql: string, type: string | undefined): string =>
  type && ['time', 'text'].includes(familyOf(type)) ? `TRY_CAST(${sql} AS TIMESTAMP)` : 'NULL::TIMESTAMP';

export const findColumn = <Found extends Column>(
  columns: readonly Found[],
  name: string,
): Found | undefined => columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
