import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { quoteName, quoteText } from '../../../duckdb/quote.ts';
import { describe } from '../../../tables/stage.ts';

// A seed is typed as dbt's CSV library (agate) types it, not as a user's export: here 007 is the number 7.

export interface Seed {
  csv: string;
  /** An earlier file, from which the table has its columns and their types. */
  firstCsv?: string | undefined;
  /** No full refresh can have come between the two. */
  areTypesProven?: boolean;
  delimiter: string;
  /** Where DuckDB reads the file itself, and fills the columns by position: the only texts that it takes for NULL. */
  nullWords?: string[] | undefined;
  /** `column_types`, in the warehouse's SQL. */
  columnTypes: Record<string, string>;
}

export interface SeedColumn {
  name: string;
  sql: string;
  /** It has its type or place from the earlier file, and would have another after a full refresh. */
  isInDoubt: boolean;
}

const CURRENCY = '[%؋$ƒ៛¥₡₱£€¢﷼₪₩₭₮₦฿₤₫]+';
/** What is no part of a number, but for a minus before the currency. Python passes over underscores. */
const CURRENCY_OR_GROUPING = `^(-?)${CURRENCY}|${CURRENCY}$|[,_]`;
const NUMBER = String.raw`(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)`;
const DATE = String.raw`\d{4}-\d\d?-\d\d?`;
const SPACED_TIME = String.raw`${DATE} \d\d?:\d\d?:\d\d?`;
const ISO_TIME = String.raw`${DATE}T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?`;

const valueIn = (cell: string) => `CASE WHEN lower(trim(${cell})) NOT IN ('', 'null') THEN ${cell} END`;
const numberIn = (value: string) =>
  `trim(regexp_replace(trim(${value}), ${quoteText(CURRENCY_OR_GROUPING)}, '\\1', 'g'))`;

const allAre = (text: string, pattern: string, type: string) =>
  `coalesce(bool_and(regexp_full_match(${text}, ${quoteText(pattern)}) AND (${text} IS NULL OR TRY_CAST(${text} AS ${type}) IS NOT NULL)), true)`;

type Kind = 'decimal' | 'whole' | 'date' | 'time' | 'boolean' | 'text';

/** Of each column, in one query, since planning it takes longer than running it. A column without values is whole. */
async function kindsIn(connection: DuckDBConnection, table: string, names: string[]) {
  const reader = await connection.runAndReadAll(
    `SELECT CASE
       WHEN ${allAre('number', NUMBER, 'DOUBLE')} THEN if(bool_or(TRY_CAST(number AS DOUBLE) % 1 <> 0), 'decimal', 'whole')
       WHEN ${allAre('text', DATE, 'DATE')} THEN 'date'
       WHEN ${allAre('text', SPACED_TIME, 'TIMESTAMP')} OR ${allAre('text', ISO_TIME, 'TIMESTAMP')} THEN 'time'
       WHEN ${allAre('text', '(?i)true|false', 'BOOLEAN')} THEN 'boolean' ELSE 'text' END
     FROM (
       SELECT place, trim(${valueIn('cell')}) AS text, ${numberIn('text')} AS number
       FROM (SELECT unnest([${names.map(quoteName)}]) AS cell, unnest(range(${names.length})) AS place FROM ${quoteName(table)})
     ) GROUP BY place ORDER BY place`,
  );
  const [kinds] = reader.getColumnsJS() as Kind[][];
  return (place: number) => kinds?.[place] ?? 'whole';
}

/** The SQL that reads a column as this kind. */
function typedAs(name: string, kind: Kind, seed: Seed, adapter: string): string {
  const value = valueIn(quoteName(name));
  const text = seed.nullWords
    ? `CASE WHEN ${quoteName(name)} NOT IN (${seed.nullWords.map(quoteText)}) THEN ${quoteName(name)} END`
    : value;
  if (Object.hasOwn(seed.columnTypes, name)) return text;
  return {
    decimal: `${numberIn(value)}::DOUBLE`,
    whole: `${numberIn(value)}::${adapter === 'snowflake' ? 'BIGINT' : 'INTEGER'}`,
    date: `trim(${value})::DATE`,
    // PostgreSQL turns a time with an offset into the session's, where the others drop the offset.
    time: `trim(${value})::${adapter === 'postgres' ? 'TIMESTAMPTZ::TIMESTAMP' : 'TIMESTAMP'}`,
    boolean: `trim(${value})::BOOLEAN`,
    text,
  }[kind];
}

/** For each column of an earlier file's table, the one of this file that fills it. Undefined if no load could succeed. */
function fillersOf(columns: string[], header: string[], seed: Seed): (string | undefined)[] | undefined {
  if (seed.nullWords) return header.length === columns.length ? header : undefined;
  const fits = header.every((name) => columns.includes(name));
  return fits ? columns.map((name) => header.find((own) => own === name)) : undefined;
}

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
  const header = await load(table, seed.csv);
  const firstNames = seed.firstCsv === undefined ? [] : await load(`first ${table}`, seed.firstCsv);
  const fillers = fillersOf(firstNames, header, seed);
  const names = fillers ? firstNames : header;
  if (fillers) {
    const list = names.map(
      (name, at) => `${fillers[at] ? quoteName(fillers[at]) : 'NULL::VARCHAR'} AS ${quoteName(name)}`,
    );
    await connection.run(
      `CREATE OR REPLACE TABLE ${quoteName(table)} AS SELECT ${list} FROM ${quoteName(table)}`,
    );
  }
  const kindAt = await kindsIn(connection, table, names);
  const firstKindAt = fillers ? await kindsIn(connection, `first ${table}`, names) : kindAt;
  return names.map((name, place) => {
    const sql = typedAs(name, firstKindAt(place), seed, adapter);
    return {
      name,
      sql,
      isInDoubt:
        !seed.areTypesProven &&
        (name !== header[place] || sql !== typedAs(name, kindAt(place), seed, adapter)),
    };
  });
}
