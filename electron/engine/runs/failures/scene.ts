import * as z from 'zod';
import type { RunDetail } from '../../../../shared/contract/runs.ts';
import type { Queries } from '../../duckdb/database.ts';
import { TOTALS } from '../../logs/core-milestones.ts';
import { runDetail } from '../detail.ts';
import { FAIL_FAST_SKIP, lateResults } from '../late-results.ts';
import { type Fault, faultsOf } from './faults.ts';
import { Graph, graphOf } from './graph.ts';

/** What every question about a run's failures starts from. */
export interface Scene {
  run: RunDetail;
  faults: Fault[];
  graph: Graph;
  /** Of every node with a result. */
  statuses: Map<string, string>;
  /** The nodes that `--fail-fast` kept from running. */
  heldBack: string[];
  /** A log counts those nodes in its totals, and only `run_results.json` names them. */
  hasUnnamedSkips: boolean;
  /** The models with `on_error: continue`. */
  continuing: Set<string>;
}

const continuingIn = (db: Queries, contentId: number) =>
  db.list<string>(
    'm.unique_id',
    `from store.members m join store.definitions using (definition_id)
    where content_id = $contentId and resource_type = 'model' and (config->>'on_error') = 'continue'`,
    { contentId },
  );

const countedSkips = (db: Queries, runId: string) =>
  db.values(
    z.number().nullable(),
    String.raw`select try_cast(regexp_extract(message, ' SKIP=(\d+)', 1) as integer) from store.run_events
    where run_id = $runId and phase = 'finish' and regexp_matches(message, $totals)`,
    { runId, totals: TOTALS.source },
  );

export async function sceneOf(db: Queries, name: string): Promise<Scene> {
  const run = await runDetail(db, name);
  const { runId } = run;
  if (run.status === 'success' && run.failed + run.warned === 0)
    return {
      run,
      faults: [],
      graph: new Graph([], 0, null),
      statuses: new Map(),
      heldBack: [],
      hasUnnamedSkips: false,
      continuing: new Set(),
    };
  const ofRun = 'from store.run_results where run_id = $runId and node is not null';
  const late = await lateResults(db, runId);
  const [faults, graph, statuses, failFastSkips, [skips]] = await Promise.all([
    faultsOf(db, run, late),
    graphOf(db, runId),
    db.list<[node: string, status: string]>('[node, status] order by seq', ofRun, { runId }),
    db.list<string>('node order by seq', `${ofRun} and message = $failFast`, {
      runId,
      failFast: FAIL_FAST_SKIP,
    }),
    countedSkips(db, runId),
  ]);
  return {
    ...{ run, faults, graph },
    statuses: new Map([...statuses, ...late.map(({ node, status }) => [node, status] as const)]),
    heldBack: failFastSkips.filter((node) => !late.some((ended) => ended.node === node)),
    hasUnnamedSkips: (skips ?? 0) > run.skipped,
    continuing: new Set(await continuingIn(db, graph.contentId)),
  };
}
