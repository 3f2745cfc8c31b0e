// How a seed's or a model's table had been made when a run read it, which need not be as in that run's manifest.

import * as z from 'zod';
import { groupBy } from '../../../../../shared/group-by.ts';
import { typeOf } from '../../../../../shared/node-names.ts';
import { ONLY_COMPILING } from '../../../../../shared/statuses.ts';
import type { Queries } from '../../../duckdb/database.ts';
import { jsonOf } from '../../../duckdb/json-of.ts';
import { relatedRuns } from '../../../runs/compare/related-runs.ts';
import { READS_NO_ROWS } from '../../../runs/empty-runs.ts';

const BuildRow = z.object({
  runId: z.string(),
  node: z.string(),
  /** Null if the run left no manifest. */
  checksum: z.string().nullable(),
  columnTypes: jsonOf(z.record(z.string(), z.string()).nullable()).nullable(),
  /** The option under which it got fewer rows. */
  narrowedBy: z.enum(['--empty', '--sample']).nullable(),
  /** Otherwise dbt only emptied a seed's table, which keeps its column types. */
  createdTable: z.boolean(),
});

export interface Build extends z.infer<typeof BuildRow> {
  /** Of its run among the project's. */
  place: number;
}

export interface BuildHistory {
  /** Up to and including the run's own, oldest first. */
  builds: Build[];
  /** The last of them, where one log shows that no other came between it and the run. */
  provenLast: Build | undefined;
  /** The load that made a seed's table or, if none is known to have, the earliest. */
  typedBy: Build | undefined;
  /** One log shows that no full refresh came between that load and the run. */
  areTypesProven: boolean;
}

/** For a row of `store.runs`. */
export const NARROWED_BY = `case when ${READS_NO_ROWS} then '--empty' when json_exists(options, '$.sample') then '--sample' end`;

const BUILDS = String.raw`
  with created as (
    select run_id, node from store.run_statements
    where node in (select unnest($seeds)) and regexp_matches(sql, '(?i)\bcreate\s+(\w+\s+){0,3}table\b')
  )
  select run_id, node, checksum, config->'column_types' as column_types,
    -- A seed is never sampled, and before dbt 1.12 it is loaded in full under --empty too.
    if(node in (select unnest($seeds)) and (rows_affected > 0 or not ${READS_NO_ROWS}), null, ${NARROWED_BY}) as narrowed_by,
    (run_id, node) in (select (run_id, node) from created)
      or coalesce((config->>'full_refresh')::boolean, json_exists(options, 'full-refresh'), false) as created_table
  from store.run_results r join store.runs using (run_id)
  left join (select run_id, unique_id as node, checksum, config from store.run_nodes where unique_id in (select unnest($nodes)))
    using (run_id, node)
  where node in (select unnest($nodes)) and r.status = 'success' and coalesce(not list_contains($onlyCompiling, task), true)`;

const LOGS =
  "select run_id, list(archive_id || folder) as logs from store.parts where kind = 'log' group by run_id";

/** For the runs of the project and target of `runId`. */
export async function buildHistories(
  db: Queries,
  runId: string,
  nodes: string[],
): Promise<(runId: string, node: string) => BuildHistory> {
  const seeds = nodes.filter((node) => typeOf(node) === 'seed');
  const [related, rows, logs] = await Promise.all([
    relatedRuns(db, runId),
    db.rows(BuildRow, BUILDS, { nodes, seeds, onlyCompiling: ONLY_COMPILING }),
    db.rows(z.object({ runId: z.string(), logs: z.array(z.string()) }), LOGS),
  ]);
  const places = new Map(related.filter(({ when }) => when !== 'unknown').map((run, at) => [run.runId, at]));
  const placeOf = (run: string) => places.get(run) ?? Number.NaN;
  const inOrder = rows
    .filter((row) => places.has(row.runId))
    .map((row) => ({ ...row, place: placeOf(row.runId) }))
    .sort((a, b) => a.place - b.place);
  const byNode = groupBy(inOrder, ({ node }) => node);
  const logsOf = new Map(logs.map((run) => [run.runId, run.logs]));
  return (readIn, node) => {
    const here = placeOf(readIn);
    const builds = (byNode.get(node) ?? []).filter(({ place }) => place <= here);
    const sharesLog = (build: Build | undefined) =>
      logsOf.get(build?.runId ?? '')?.some((log) => logsOf.get(readIn)?.includes(log)) ?? false;
    const typedBy = builds.findLast(({ createdTable }) => createdTable) ?? builds[0];
    return {
      builds,
      provenLast: sharesLog(builds.at(-1)) ? builds.at(-1) : undefined,
      typedBy,
      areTypesProven: sharesLog(typedBy),
    };
  };
}
