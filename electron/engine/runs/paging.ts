import * as z from 'zod';
import type { Page } from '../../../shared/contract/paging.ts';
import type { Parameters, Queries } from '../duckdb/database.ts';

export interface Range {
  offset: number;
  limit: number;
}

/** The conditions whose filter is set, as one. */
export function allOf<Filter>(filter: Filter, conditions: Partial<Record<keyof Filter, string>>): string {
  const chosen = Object.entries(conditions).filter(([name]) => {
    const value = filter[name as keyof Filter];
    return value !== undefined && value !== '';
  });
  return ['true', ...chosen.map(([, condition]) => `(${condition})`)].join(' and ');
}

/** Every word of `$search` occurs, in any case and order. */
export const containsWords = (text: string): string =>
  `list_bool_and([contains(lower(${text}), word) for word in string_split(lower($search), ' ')])`;

export async function pageOf<Schema extends z.ZodType>(
  db: Queries,
  schema: Schema,
  query: string,
  order: string,
  parameters: Parameters & Range,
): Promise<Page<z.infer<Schema>>> {
  const rows = await db.rows(
    schema,
    `from (${query}) order by ${order} limit $limit offset $offset`,
    parameters,
  );
  if (parameters.offset === 0 && rows.length < parameters.limit) return { total: rows.length, rows };
  const [total = 0] = await db.values(z.number(), `select count(*) from (${query})`, parameters);
  return { total, rows };
}
