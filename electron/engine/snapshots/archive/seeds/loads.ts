// What a seed's table held when a run read it, which need not be the file in that run's manifest.

import * as z from 'zod';
import { groupBy } from '../../../../../shared/group-by.ts';
import { ONLY_COMPILING } from '../../../../../shared/statuses.ts';
import type { Queries } from '../../../duckdb/database.ts';
import { jsonOf } from '../../../duckdb/json-of.ts';
import { relatedRuns } from '../../../runs/compare/related-runs.ts';

const Load = z.object({
  runId: z.string(),
  node: z.string(),
  /** Null if the run left no manifest. */
  checksum: z.string().nullable(),
  columnTypes: jsonOf(z.record(z.string(), z.string()).nullable()).nullable(),
  /** Otherwise dbt only emptied the table, which keeps its column types. */
  createdTable: z.boolean(),
});
export type Load = z.infer<typeof Load>;

export interface SeedState {
  /** The last load, where one log shows that no other came between it and the run. */
  filledBy: Load | undefined;
  /** The load that made the table or, if none is known to have, the earliest. */
  typedBy: Load | undefined;
  /** One log shows that no full refresh came between that load and the run. */
  areTypesProven: boolean;
}

const LOADS = String.raw`
  with created as (
    select run_id, node from store.run_statements
    where node in (select unnest($seeds)) and regexp_matches(sql, '(?i)\bcreate\s+(\w+\s+){0,3}table\b')
  )
  select run_id, node, checksum, config->'column_types' as column_types,
    (run_id, node) in (select (run_id, node) from created)
      or coalesce((config->>'full_refresh')::boolean, json_exists(options, 'full-refresh'), false) as created_table
  from store.run_results r join store.runs using (run_id)
  left join (select run_id, unique_id as node, checksum, config from store.run_nodes where unique_id in (select unnest($seeds)))
    using (run_id, node)
  where node in (select unnest($seeds)) and r.status = 'success' and coalesce(not list_contains($onlyCompiling, task), true)`;

const LOGS =
  "select run_id, list(archive_id || folder) as logs from store.parts where kind = 'log' group by run_id";

/** For the runs of the project and target of `runId`. */
export async function seedStates(
  db: Queries,
  runId: string,
  seeds: string[],
): Promise<(runId: string, seed: string) => SeedState> {
  if (seeds.length === 0) return () => ({ filledBy: undefined, typedBy: undefined, areTypesProven: false });
  const [related, loads, logs] = await Promise.all([
    relatedRuns(db, runId),
    db.rows(Load, LOADS, { seeds, onlyCompiling: ONLY_COMPILING }),
    db.rows(z.object({ runId: z.string(), logs: z.array(z.string()) }), LOGS),
  ]);
  const places = new Map(related.filter(({ when }) => when !== 'unknown').map((run, at) => [run.runId, at]));
  const placeOf = (run: { runId: string }) => places.get(run.runId) ?? Number.NaN;
  const inOrder = loads.filter((load) => places.has(load.runId)).sort((a, b) => placeOf(a) - placeOf(b));
  const bySeed = groupBy(inOrder, ({ node }) => node);
  const logsOf = new Map(logs.map((run) => [run.runId, run.logs]));
  return (readIn, seed) => {
    const earlier = (bySeed.get(seed) ?? []).filter((load) => placeOf(load) <= placeOf({ runId: readIn }));
    const sharesLog = (load: Load | undefined) =>
      logsOf.get(load?.runId ?? '')?.some((log) => logsOf.get(readIn)?.includes(log)) ?? false;
    const typedBy = earlier.findLast(({ createdTable }) => createdTable) ?? earlier[0];
    return {
      filledBy: sharesLog(earlier.at(-1)) ? earlier.at(-1) : undefined,
      typedBy,
      areTypesProven: sharesLog(typedBy),
    };
  };
}
