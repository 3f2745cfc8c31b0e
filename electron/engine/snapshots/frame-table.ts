import type { FrameTable, Text } from '../../../shared/snapshots/report.ts';
import { quoteName } from '../duckdb/quote.ts';
import type { Column } from '../scratch/sandbox.ts';
import type { Step } from './run/step.ts';
import type { Workspace } from './run/workspace.ts';

export const textCells = (columns: readonly Column[], alias = ''): string =>
  `[${columns.map(({ name }) => `CAST(${alias}${quoteName(name)} AS VARCHAR)`).join(', ')}]`;

/** The table after a step as text, sorted column by column with NULL first. */
export async function frameTable(workspace: Workspace, step: Step, limit?: number): Promise<FrameTable> {
  const { after, failure, nondeterministic } = step;
  const table = await after?.relation();
  const order = table?.columns.map(({ name }) => `CAST(${quoteName(name)} AS VARCHAR) NULLS FIRST`);
  // One JSON text a row crosses into JavaScript several times faster than its cells one by one.
  const rows = table
    ? await workspace.sandbox.rows<{ cells: string }>(
        `SELECT to_json(${textCells(table.columns)})::VARCHAR AS cells FROM ${table.sql} ORDER BY ${order} LIMIT $1`,
        [limit ?? table.rowCount],
      )
    : [];
  return {
    ...(failure ? { status: 'error', error: failure.message } : { status: 'success' }),
    ...(nondeterministic && { nondeterministic }),
    columns: table?.columns.map(({ name }) => name) ?? [],
    rows: rows.map(({ cells }) => JSON.parse(cells) as Text[]),
  };
}
