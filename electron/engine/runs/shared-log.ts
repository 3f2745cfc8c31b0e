import * as z from 'zod';
import type { Queries } from '../duckdb/database.ts';

/** Whether another dbt process took the run's log over (`cut`), or may have written some of its lines (`mixed`). */
export async function overlapOf(db: Queries, runId: string): Promise<'cut' | 'mixed' | null> {
  const [overlap = null] = await db.values(
    z.enum(['cut', 'mixed']).nullable(),
    'select max(overlap) from store.run_contents join store.parts using (run_id, content_id) where run_id = $runId',
    { runId },
  );
  return overlap;
}
