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
const PARAMETER = /'[^']*'|"[^"]*"|--.*|\$([a-z]\w*)/gi;
const PLAIN_WORDS = /^[\w. -]*$/;
/** A longer list takes more time to parse than a second plan does. */
const MOST_WRITTEN_ITEMS = 20;

function literalOf(value: Parameters[string]): string | undefined {
  if (Array.isArray(value)) {
    const items = value.length <= MOST_WRITTEN_ITEMS ? value.map(literalOf) : [];
    return items.length > 0 && !items.includes(undefined) ? `[${items.join(', ')}]` : undefined;
  }
  if (typeof value === 'string') return PLAIN_WORDS.test(value) ? quoteText(value) : undefined;
  if (typeof value === 'boolean') return String(value);
  return Number.isSafeInteger(value) ? `(${value})::bigint` : undefined;
}

/**
 * DuckDB plans a query with parameters twice, which is a third of a short one's time.
 * So plain words, whole numbers, booleans and short lists of them are written into the SQL, and all else is bound.
 */
export function statementOf(template: string, parameters: Parameters): Statement {
  const values: Parameters = {};
  const sql = template.replace(PARAMETER, (match, name?: string) => {
    if (!name || !(name in parameters)) return match;
    const literal = literalOf(parameters[name]);
    if (literal === undefined) values[name] = parameters[name] ?? null;
    return literal ?? match;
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
