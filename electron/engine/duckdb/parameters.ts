import type { DuckDBValue } from '@duckdb/node-api';
import { quoteText } from './quote.ts';

type Value = string | number | boolean | null;

export type Parameters = Record<string, Value | undefined | readonly (string | number)[]>;

/** SQL with only the values that it still names. */
export interface Statement {
  sql: string;
  values: Parameters;
}

/** Quoted text and comments are matched so that a `$` in them is passed over. */
const PARAMETER =
  /'[^']*'|"[^"]*"|--.*|(?<=\bin )\(select unnest\(\$([a-z]\w*)(?:::varchar\[\])?\)\)|\$([a-z]\w*)/gi;
const PLAIN_WORDS = /^[\w. -]*$/;
/** A longer list takes more time to parse than a second plan does. */
const MOST_WRITTEN_ITEMS = 20;

function literalOf(value: Parameters[string]): string | undefined {
  if (typeof value === 'string') return PLAIN_WORDS.test(value) ? quoteText(value) : undefined;
  if (typeof value === 'boolean') return String(value);
  if (!Array.isArray(value)) return Number.isSafeInteger(value) ? `(${value})::bigint` : undefined;
  const items = value.length <= MOST_WRITTEN_ITEMS ? value.map(literalOf) : [undefined];
  return items.includes(undefined) ? undefined : `[${items.join(', ')}]`;
}

/**
 * DuckDB plans a query with parameters twice, which is a third of a short one's time. So plain words, whole numbers,
 * booleans and short lists of them are written into the SQL, and all else is bound.
 * `in (select unnest($list))` becomes a plain `in (…)` then, which DuckDB applies before its joins and not after them.
 */
export function statementOf(template: string, parameters: Parameters): Statement {
  const values: Parameters = {};
  const sql = template.replace(PARAMETER, (match, among?: string, single?: string) => {
    const name = among ?? single;
    if (!name || !(name in parameters)) return match;
    const literal = literalOf(parameters[name]);
    if (literal !== undefined)
      return among ? `(${literal.slice(1, -1) || 'select null where false'})` : literal;
    values[name] = parameters[name] ?? null;
    return match;
  });
  return { sql, values };
}

export async function bound(values: Parameters): Promise<Record<string, DuckDBValue> | undefined> {
  const named = Object.entries(values);
  if (named.length === 0) return undefined;
  const { listValue } = await import('@duckdb/node-api');
  // DuckDB's driver takes a whole number for a 32-bit one unless it is a bigint.
  const wide = (item: string | number) => (Number.isInteger(item) ? BigInt(item) : item);
  return Object.fromEntries(
    named.map(([name, value]) => [
      name,
      Array.isArray(value) ? listValue(value.map(wide)) : (value as Value),
    ]),
  );
}
