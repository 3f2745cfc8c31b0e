import * as z from 'zod';
import type { Queries } from '../duckdb/database.ts';

/**
 * A condition on `store.run_events` for a run's events `first` to `last`. A stitched log's numbers are shifted,
 * and DuckDB skips the rest of a long log only when it is also given the range as it is stored.
 */
export async function eventRange(db: Queries, runId: string, first: number, last: number): Promise<string> {
  const shifts = await db.values(
    z.number(),
    'select distinct seq_shift from store.run_contents where run_id = $runId and gives_events',
    { runId },
  );
  const [from, to] = [first - Math.max(0, ...shifts), last - Math.min(0, ...shifts)];
  return `seq between ${first} and ${last} and stored_seq between ${from} and ${to}`;
}
