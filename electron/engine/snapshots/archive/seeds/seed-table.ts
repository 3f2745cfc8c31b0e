import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { quoteName, quoteText } from '../../../duckdb/quote.ts';
import { describe, firstRow } from '../../../tables/stage.ts';

// A seed is typed as dbt's CSV library (agate) types it, not as a user's export: here 007 is the number 7.

export interface Seed {
  csv: string;
  /** An earlier file, from which the table has its column types. */
  firstCsv?: string | undefined;
  /** No full refresh can have come between the two. */
  areTypesProven?: boolean;
  delimiter: string;
  /** Where DuckDB reads the file itself: the only texts that it takes for NULL. */
  nullWords?: string[] | undefined;
  /** `column_types`, in the warehouse's SQL. */
  columnTypes: Record<string, string>;
}

export interface SeedColumn {
  name: string;
  sql: string;
  /** It has its type from the earlier file, and would have another after a full refresh. */
  isInDoubt: boolean;
}

const CURRENCY = '[%؋$ƒ៛¥₡₱£€¢﷼₪₩₭₮₦฿₤₫]+';
/** What is no part of a number, but for a minus before the currency. Python passes over underscores. */
const CURRENCY_OR_GROUPING = `^(-?)${CURRENCY}|${CURRENCY}$|[,_]`;
const NUMBER = String.raw`(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)`;
const DATE = String.raw`\d{4}-\d\d?-\d\d?`;
const SPACED_TIME = String.raw`${DATE} \d\d?:\d\d?:\d\d?`;
const ISO_TIME = String.raw`${DATE}T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?`;

/** Loads the seed as text. Returns the select list that types its columns, all but those in `columnTypes`. */
export async function stageSeed(
  connection: DuckDBConnection,
  folder: string,
  table: string,
  seed: Seed,
  adapter: string,
): Promise<SeedColumn[]> {
  const load = async (name: string, csv: string) => {
    const path = join(folder, 'seed.csv');
    await writeFile(path, csv);
    await connection.run(
      `CREATE TABLE ${quoteName(name)} AS FROM read_csv($1, header = true, all_varchar = true, skip = 0, delim = $2,
         quote = '"', escape = '"', comment = '', null_padding = true, parallel = false, strict_mode = false)`,
      [path, seed.delimiter],
    );
    return (await describe(connection, quoteName(name))).map((column) => column.name);
  };
  const names = await load(table, seed.csv);
  const firstNames = seed.firstCsv === undefined ? [] : await load(`first ${table}`, seed.firstCsv);
  // A file with a new column could not have been loaded into the old table.
  const keepsTypes = names.every((name) => firstNames.includes(name));
  const typedAs = async (name: string, typing: string) => {
    const value = `CASE WHEN lower(trim(${quoteName(name)})) NOT IN ('', 'null') THEN ${quoteName(name)} END`;
    const number = `trim(regexp_replace(trim(${value}), ${quoteText(CURRENCY_OR_GROUPING)}, '\\1', 'g'))`;
    const all = (text: string, pattern: string, type: string) =>
      `coalesce(bool_and(regexp_full_match(${text}, ${quoteText(pattern)}) AND (${text} IS NULL OR TRY_CAST(${text} AS ${type}) IS NOT NULL)), true)`;
    const [isNumber, hasDecimals, isDate, isTimestamp, isBoolean] =
      (await firstRow(
        connection,
        `SELECT ${all(number, NUMBER, 'DOUBLE')}, bool_or(TRY_CAST(${number} AS DOUBLE) % 1 <> 0),
           ${all(`trim(${value})`, DATE, 'DATE')}, 
           ${all(`trim(${value})`, SPACED_TIME, 'TIMESTAMP')} OR ${all(`trim(${value})`, ISO_TIME, 'TIMESTAMP')},
           ${all(`trim(${value})`, '(?i)true|false', 'BOOLEAN')} FROM ${quoteName(typing)}`,
      )) ?? [];
    const whole = adapter === 'snowflake' ? 'BIGINT' : 'INTEGER';
    // PostgreSQL turns a time with an offset into the session's, where the others drop the offset.
    const time = adapter === 'postgres' ? 'TIMESTAMPTZ::TIMESTAMP' : 'TIMESTAMP';
    const text = seed.nullWords
      ? `CASE WHEN ${quoteName(name)} NOT IN (${seed.nullWords.map(quoteText)}) THEN ${quoteName(name)} END`
      : value;
    const typed = [
      [Object.hasOwn(seed.columnTypes, name), text],
      [isNumber, `${number}::${hasDecimals ? 'DOUBLE' : whole}`],
      [isDate, `trim(${value})::DATE`],
      [isTimestamp, `trim(${value})::${time}`],
      [isBoolean, `trim(${value})::BOOLEAN`],
    ].find(([fits]) => fits);
    return String(typed?.[1] ?? text);
  };
  const columns = [];
  for (const name of names) {
    const sql = await typedAs(name, keepsTypes ? `first ${table}` : table);
    const isInDoubt = keepsTypes && !seed.areTypesProven && sql !== (await typedAs(name, table));
    columns.push({ name, sql, isInDoubt });
  }
  return columns;
}
