import type { Rules } from './config.ts';
import { splitList } from './config-edits.ts';
import { tokensOf } from './expression.ts';

/** The fields of an expression that is a row and nothing else, such as `(a, b)` or `row(a, b)`. */
export function rowFields(sql: string): string[] | undefined {
  const [, word, inside] = /^\s*(row)?\s*\((.*)\)\s*$/is.exec(sql) ?? [];
  if (inside === undefined) return undefined;
  let depth = 0;
  for (const token of tokensOf(inside)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth < 0) return undefined;
  }
  const fields = splitList(inside);
  return word || fields.length > 1 ? fields : rowFields(inside);
}

/** dbt pastes these settings into its SQL, where some common slips fail. Gives the first, with its remedy. */
export function slipIn({ key, marker = '' }: Rules, adapter: string | null): string | undefined {
  const joined = key.map(splitList).find((parts) => parts.length > 1);
  if (joined)
    return `unique_key has several columns in one text, which is no SQL expression. From dbt 1.9 on, write a list: [${joined.join(', ')}].`;
  if (/^\d{4}-\d\d-\d\d/.test(marker))
    return `dbt_valid_to_current is SQL, in which ${marker} without quotes is no time. Write "cast('${marker}' as timestamp)".`;
  const [, day] = /^to_date\s*\(\s*('[^']*')\s*\)/i.exec(marker) ?? [];
  return day && adapter === 'postgres'
    ? `PostgreSQL has no to_date without a format. Write "cast(${day} as date)".`
    : undefined;
}
