import * as z from 'zod';
import type { Queries } from '../duckdb/database.ts';

export const FAIL_FAST_SKIP = 'Skipping due to fail_fast';

/** The results in the log of `$runId`, where run_results.json gives the run's own instead. */
export const SET_ASIDE_RESULTS = `(
      select run_id, r.* from store.run_contents c join store.results r using (content_id)
      where run_id = $runId and c.kind = 'log' and not c.gives_results and r.seq between c.from_seq and c.to_seq
    )`;

const LateResult = z.object({ node: z.string(), status: z.string(), message: z.string().nullable() });
export type LateResult = z.infer<typeof LateResult>;

/**
 * On Ctrl+C and `--fail-fast`, dbt settles its results before it cancels the nodes that are at work.
 * run_results.json then leaves those out or calls them skipped, and only the log says how they ended.
 */
export const lateResults = (db: Queries, runId: string): Promise<LateResult[]> =>
  db.rows(
    LateResult,
    `with reported as (from store.run_results where run_id = $runId and origin = 'run_results')
    select node, logged.status, logged.message
    from ${SET_ASIDE_RESULTS} logged
    join store.runs using (run_id)
    left join reported using (node)
    where logged.status <> 'skipped' and store.unique_id_of(node) is not null and not starts_with(node, 'operation.')
      and if(reported.status is null, runs.error is not null, reported.message = $failFast)
    order by logged.seq`,
    { runId, failFast: FAIL_FAST_SKIP },
  );
