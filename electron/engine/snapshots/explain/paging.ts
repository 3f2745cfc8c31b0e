import type { DuckDBValue } from '@duckdb/node-api';
import { PAGE_SIZE } from '../../../../shared/contract/paging.ts';
import type { RowFilter } from '../../../../shared/contract/replay.ts';
import type { Workspace } from '../run/workspace.ts';

/** A WHERE clause with the values that it binds. */
export interface Where {
  sql: string;
  values: DuckDBValue[];
}

type Condition = [sql: string, value: DuckDBValue | undefined];

/** Keeps the conditions that have a value; `?` stands for it. `true` binds nothing. */
export function where(...conditions: Condition[]): Where {
  const values: DuckDBValue[] = [];
  const used = conditions.flatMap(([sql, value]) => {
    if (!value) return [];
    if (value !== true) values.push(value);
    return `(${sql.replaceAll('?', () => `$${values.length}`)})`;
  });
  return { sql: used.length > 0 ? `WHERE ${used.join(' AND ')}` : '', values };
}

export const byKey = ({ search, key }: RowFilter): Condition[] => [
  ['contains(lower(__key), lower(?))', search],
  key === '' ? ["__key = ''", true] : ['__key = ?', key],
];

export const pageAt = (offset: number): string => `LIMIT ${PAGE_SIZE} OFFSET ${offset}`;

export const valuesOf = ({ values }: Where): DuckDBValue[] | undefined =>
  values.length > 0 ? values : undefined;

interface Counting {
  /** What is counted, such as `count(*) FROM t`. */
  count: string;
  filter: Where;
  unfiltered: number;
  offset: number;
  rowsOnPage: number;
}

/** Counts only when the page itself does not tell. */
export async function totalOf(workspace: Workspace, counting: Counting): Promise<number> {
  const { count, filter, unfiltered, offset, rowsOnPage } = counting;
  if (!filter.sql) return unfiltered;
  if (offset === 0 && rowsOnPage < PAGE_SIZE) return rowsOnPage;
  const [row] = await workspace.sandbox.rows<{ total: bigint }>(
    `SELECT * FROM (SELECT ${count} ${filter.sql}) counted(total)`,
    valuesOf(filter),
  );
  return Number(row?.total);
}
