import * as z from 'zod';
import type { Queries } from '../../duckdb/database.ts';
import { FAIL_FAST_SKIP, type LateResult, lateResults } from '../../runs/late-results.ts';

const micros = z.number().nullable();
const Span = z.object({ runId: z.string(), node: z.string(), micros, endMicros: micros });

/** The nodes that dbt was at work on in runs that were cut short. */
const SPANS = `select run_id, node, min(clock) filter (dated) as micros, max(clock) filter (dated) as end_micros
  from store.run_events
  where node in (select unnest($nodes)) and phase = 'run' and run_id in (
    select run_id from store.runs where error is not null
    union select run_id from store.run_results where message = $failFast and node in (select unnest($nodes))
  ) group by all order by min(seq)`;

/** How these nodes ended where their run's results call them skipped or leave them out, although they ran. */
export async function lateEndings(
  db: Queries,
  nodes: string[],
): Promise<(LateResult & z.infer<typeof Span>)[]> {
  const endings = [];
  for (const span of await db.rows(Span, SPANS, { nodes, failFast: FAIL_FAST_SKIP })) {
    const result = (await lateResults(db, span.runId)).find(({ node }) => node === span.node);
    if (result) endings.push({ ...span, ...result });
  }
  return endings;
}
