import type { Queries } from '../duckdb/database.ts';
import { PartFacts } from '../indexing/part.ts';

/** Whether another dbt process took the run's log over (`cut`), or may have written some of its lines (`mixed`). */
export async function overlapOf(db: Queries, runId: string): Promise<PartFacts['overlap']> {
  const query = 'select overlap from store.runs where run_id = $runId';
  const [overlap = null] = await db.values(PartFacts.shape.overlap, query, { runId });
  return overlap;
}
