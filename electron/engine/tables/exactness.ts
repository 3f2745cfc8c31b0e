import type { DuckDBConnection } from '@duckdb/node-api';
import { firstRow } from './stage.ts';

// DuckDB's casts round and cut without a word. These find the values that a cast would change.

const SECOND_DIGITS: Record<string, number> = { TIMESTAMP_S: 0, TIMESTAMP_MS: 3, TIMESTAMP_NS: 9 };

const digitsOf = (text: string) => `regexp_replace(${text}, '[eE].*|[^0-9]', '', 'g')`;
const significant = (text: string) => `trim(${digitsOf(text)}, '0')`;

function exceedsScale(text: string, scale: number): string {
  const whole = `strlen(${digitsOf(`split_part(${text}, '.', 1)`)})`;
  const exponent = String.raw`coalesce(TRY_CAST(regexp_extract(${text}, '[eE]([-+]?\d+)$', 1) AS INT), 0)`;
  const decimals = `strlen(rtrim(${digitsOf(text)}, '0')) - ${whole} - ${exponent}`;
  return `CASE WHEN regexp_matches(${text}, '[.].{${scale + 1}}|[0-9.][eE]-') THEN ${significant(text)} <> '' AND ${decimals} > ${scale} END`;
}

/** No float is exactly 0.1, so a value counts as held if its digits can be printed again. */
function exceedsFloat(text: string, type: string): string {
  const digits = significant(text);
  const held = `TRY_CAST(${text} AS ${type})`;
  const printed = `printf('%.' || least(greatest(strlen(${digits}) - 1, 0), 60) || 'e', ${held}::DOUBLE)`;
  return `CASE WHEN ${digits} <> ${significant(`${held}::VARCHAR`)} THEN ${digits} <> ${significant(printed)} END`;
}

/** SQL that is true where `type`, as DuckDB spells it, drops part of `text`. Undefined if it never does. */
function dropsPart(text: string, type: string): string | undefined {
  if (type.endsWith('[]')) {
    const item = `item${type.length}`;
    const drops = dropsPart(item, type.slice(0, -2));
    return drops && `list_bool_or(list_transform(TRY_CAST(${text} AS VARCHAR[]), lambda ${item}: ${drops}))`;
  }
  if (/^U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)$/.test(type)) return exceedsScale(text, 0);
  if (type.startsWith('DECIMAL')) return exceedsScale(text, Number(/(\d+)\)/.exec(type)?.[1]));
  if (type === 'FLOAT' || type === 'DOUBLE') return exceedsFloat(text, type);
  if (type === 'BOOLEAN') return `TRY_CAST(${text} AS DOUBLE) NOT IN (0, 1)`;
  if (type === 'DATE') return String.raw`regexp_matches(${text}, '\d[ T][0:.]*[1-9]')`;
  if (!type.startsWith('TIME')) return undefined;
  const isFiner = String.raw`regexp_matches(${text}, ':\d\d\.\d{${SECOND_DIGITS[type] ?? 6}}0*[1-9]')`;
  if (type.endsWith('ZONE')) return isFiner;
  return String.raw`(${isFiner} OR CASE WHEN regexp_matches(${text}, ':[\d.]+ ?[-+]\d')
    THEN TRY_CAST(${text} AS TIMESTAMP) <> TRY_CAST(${text} AS TIMESTAMPTZ)::TIMESTAMP END)`;
}

/** A query for the first row whose `value` the type would round or cut: its `place`, and `stored` as `text`. */
export function inexactQuery(relation: string, value: string, type: string, stored = value) {
  const drops = dropsPart('plain', type);
  return (
    drops &&
    `SELECT place, text FROM (SELECT row_number() OVER () AS place, (${stored})::VARCHAR AS text,
       (${value})::VARCHAR AS plain FROM ${relation}) WHERE ${drops} ORDER BY place LIMIT 1`
  );
}

export function whyInexact(type: string): string {
  const wider = /^(DATE|TIME)/.test(type)
    ? 'timestamp, timestamptz or timestamp_ns'
    : 'decimal(38,10) or varchar';
  return `would be rounded or cut as ${type}. Correct it, or give the column a type that holds it under "columns", such as ${wider}`;
}

export const resolvedType = async (connection: DuckDBConnection, type: string) =>
  String((await firstRow(connection, `SELECT typeof(NULL::${type})`))?.[0]);
