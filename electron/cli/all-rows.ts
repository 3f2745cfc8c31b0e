import type { Page } from '../../shared/contract/paging.ts';
import type { Range } from '../engine/duckdb/paging.ts';

/** Every row of a list that the contract gives in pages. */
export async function allRows<Row>(fetch: (range: Range) => Promise<Page<Row>>): Promise<Row[]> {
  const rows: Row[] = [];
  for (;;) {
    const page = await fetch({ offset: rows.length, limit: 10_000 });
    rows.push(...page.rows);
    if (rows.length >= page.total || page.rows.length === 0) return rows;
  }
}
