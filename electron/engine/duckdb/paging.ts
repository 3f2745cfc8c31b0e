import * as z from 'zod';
import type { Page } from '../../../shared/contract/paging.ts';
import type { Queries } from './database.ts';
import type { Parameters } from './parameters.ts';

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
    z.custom<{ pageTotal: number }>(),
    `select *, count(*) over () as page_total from (${query}) order by ${order} limit $limit offset $offset`,
    parameters,
  );
  // A page past the end has no row to tell the total.
  const [total = 0] =
    rows.length === 0 && parameters.offset > 0
      ? await db.values(z.number(), `select count(*) from (${query})`, parameters)
      : [rows[0]?.pageTotal];
  return { total, rows: rows.map((row) => schema.parse(row)) };
}
