import { isKnownAdapter, type KnownAdapter } from '../../../../shared/snapshots/adapters.ts';
import { isPlainName } from '../../../../shared/snapshots/expression.ts';
import { bigqueryTimeText } from '../translate/bigquery-text.ts';
import { postgresText } from '../translate/postgres-text.ts';
import { familyOf, isFloat, isZoned } from './types.ts';

/** The ways in which a warehouse changes what the same snapshot stores. */
export interface Warehouse {
  /** Whose SQL the config and the column types are written in. */
  dialect: KnownAdapter | 'bigquery' | 'spark' | 'redshift' | 'other';
  /** One MERGE on the id, which drops inserts of stored ids and fails on two closings of one row. */
  merges: boolean;
  /** Which of two closings for one row stands, as seen on small tables. No warehouse promises it. */
  rivalThatWins: 'first' | 'last';
  /** Never casts between text, numbers and times unasked, and rebuilds a varchar to lengthen it. */
  isStrict: boolean;
  /** Finds a column only by its exact name, once an unquoted one is folded. */
  heedsCase: boolean;
  /** Of the time of the run. */
  clockType: string;
  /** Of `dbt_is_deleted`. */
  flagType: 'VARCHAR' | 'BOOLEAN';
  /** A name that dbt leaves unquoted, as the table will spell it. */
  foldName(name: string): string;
  /** A source column's name, as the table will spell it. */
  sourceName(name: string): string;
  /** The value's text in `dbt_scd_id`. */
  hashText(sql: string, type: string): string;
}

const asIs = (name: string) => name;
const upperIfPlain = (name: string) => (isPlainName(name) ? name.toUpperCase() : name);
const plainText = (sql: string) => `CAST(${sql} AS VARCHAR)`;

function snowflakeText(sql: string, type: string): string {
  if (isFloat(type)) return `printf('%.10g', ${sql})`;
  if (familyOf(type) !== 'time' || type === 'DATE') return plainText(sql);
  return `strftime(CAST(${sql} AS TIMESTAMP), '%Y-%m-%d %H:%M:%S.%g${isZoned(type) ? ' Z' : ''}')`;
}

const bigqueryText = (sql: string, type: string) =>
  type.startsWith('TIMESTAMP')
    ? `${bigqueryTimeText(sql)}${isZoned(type) ? " || '+00'" : ''}`
    : plainText(sql);

const duckdb: Warehouse = {
  dialect: 'duckdb',
  merges: false,
  rivalThatWins: 'last',
  isStrict: false,
  heedsCase: false,
  clockType: 'TIMESTAMP',
  flagType: 'VARCHAR',
  foldName: asIs,
  sourceName: asIs,
  hashText: plainText,
};

const WAREHOUSES: Record<KnownAdapter, Warehouse> = {
  duckdb,
  postgres: {
    ...duckdb,
    dialect: 'postgres',
    rivalThatWins: 'first',
    isStrict: true,
    heedsCase: true,
    foldName: (name) => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
    hashText: postgresText,
  },
  snowflake: {
    ...duckdb,
    dialect: 'snowflake',
    merges: true,
    heedsCase: true,
    foldName: upperIfPlain,
    sourceName: upperIfPlain,
    hashText: snowflakeText,
  },
};

/** dbt's default write is the MERGE. */
const other: Warehouse = { ...duckdb, dialect: 'other', merges: true };

/** Known from dbt's macros and the manuals, with no recorded run to check against. */
const PARTLY_KNOWN = new Map<string, Warehouse>([
  [
    'bigquery',
    { ...other, dialect: 'bigquery', clockType: 'TIMESTAMP WITH TIME ZONE', hashText: bigqueryText },
  ],
  ['databricks', { ...other, dialect: 'spark', flagType: 'BOOLEAN' }],
  ['spark', { ...other, dialect: 'spark' }],
  ['redshift', { ...other, dialect: 'redshift', merges: false }],
]);

export const warehouseOf = (adapter: string): Warehouse =>
  isKnownAdapter(adapter) ? WAREHOUSES[adapter] : (PARTLY_KNOWN.get(adapter) ?? other);
