// A run reads what earlier runs left in the warehouse, which need not be what its own manifest describes.

import * as z from 'zod';
import type { SnapshotInRun } from '../../../../../shared/contract/archived-snapshots.ts';
import { reach } from '../../../../../shared/graph.ts';
import { groupBy } from '../../../../../shared/group-by.ts';
import { typeOf } from '../../../../../shared/node-names.ts';
import { ONLY_COMPILING } from '../../../../../shared/statuses.ts';
import type { Queries } from '../../../duckdb/database.ts';
import { relatedRuns } from '../../../runs/compare/related-runs.ts';
import { WAS_SPARED } from '../../../runs/spared.ts';
import { lateEndings } from '../late-endings.ts';
import { distinct, IN_PROJECT, type Manifest, NARROWED_BY, textsOf, type Upstream } from './manifests.ts';
import { changePattern, changesIn, tablesBeneath } from './stray-statements.ts';
import { endsWith } from './table-path.ts';

const text = z.string().nullable();

const RunRow = z.object({
  runId: z.string(),
  target: text,
  task: text,
  adapter: text,
  startedAt: text,
  manifestId: z.number().nullable(),
  narrowedBy: z.enum(['--empty', '--sample']).nullable(),
  isFullRefresh: z.boolean(),
  logs: z.array(z.string()),
});

const Dated = z.object({ runId: z.string(), micros: z.number().nullable() });
const Result = Dated.extend({
  uniqueId: z.string(),
  endMicros: z.number().nullable(),
  hasFailed: z.boolean(),
  compiledId: text,
  hasRows: z.boolean(),
});
const Statement = Dated.extend({ uniqueId: text, sql: z.string() });

export interface Run extends z.infer<typeof RunRow> {
  manifest: Manifest | undefined;
  isOtherTarget: boolean;
}

/** Something that a run did to a table, or may have done. */
export interface Write {
  kind: 'build' | 'clone' | 'failure' | 'statement';
  run: Run;
  table: string;
  /** In the order of all writes. */
  place: number;
  /** When it began, and when it ended if it took time. */
  micros: number | null;
  endMicros?: number | null;
  /** The node that was at work, as the run's own manifest has it. */
  node?: Upstream | undefined;
  uniqueId?: string;
  compiledCode?: string | undefined;
  /** The option under which a build got fewer rows. */
  narrowedBy?: Run['narrowedBy'];
  /** Otherwise dbt only emptied a seed's table, which keeps its columns. */
  createdTable?: boolean;
}

const QUERIES = {
  runs: `select run_id, target, task, adapter, started_at, manifest_id, ${NARROWED_BY} as narrowed_by,
      coalesce(json_exists(options, 'full-refresh'), false) as is_full_refresh, coalesce(logs, []) as logs
    from store.run_list
    left join (select run_id, content_id as manifest_id from store.run_contents where kind = 'manifest') using (run_id)
    left join (select run_id, list(archive_id || folder) as logs from store.parts where kind = 'log' group by run_id) using (run_id)
    where ${IN_PROJECT} and not list_contains($onlyCompiling, coalesce(task, ''))`,
  creations: String.raw`select run_id || ' ' || node from store.run_statements
    where node in (select unnest($seeds)::varchar) and regexp_matches(sql, '(?i)\bcreate\s+(\w+\s+){0,3}table\b')`,
  results: `select run_id, node as unique_id, started_at as micros, ended_at as end_micros, status = 'error' as has_failed,
      compiled_id::varchar as compiled_id, coalesce(rows_affected > 0, false) as has_rows
    from store.run_results
    -- A clone that finds its table there leaves it alone.
    where node in (select unnest($nodes)) and (status = 'error' or status = 'success' and not ${WAS_SPARED} and message is distinct from 'No-op')
    order by seq`,
  statements: `select run_id, store.unique_id_of(node) as unique_id, sql, epoch_us(logged_at) as micros
    from store.run_statements
    -- Tests have no hooks, and are much of a log.
    where not starts_with(coalesce(node, ''), 'test.') and regexp_matches(sql, $pattern) order by seq`,
};

/** Snowflake commits each statement. The others roll a failed node back, unless it failed after its commit. */
function outlastsFailure({ resourceType, config }: Upstream, adapter: string | null): boolean {
  const hooks = config['post-hook'] ?? [];
  return adapter === 'snowflake'
    ? resourceType === 'seed' || hooks.length > 0 || Object.keys(config.grants ?? {}).length > 0
    : hooks.some(({ transaction }) => !transaction);
}

type Unplaced = Omit<Write, 'place'>;

/** `like` is the node in the run's manifest or, without one, in the next that has it. */
function resultWrite(
  result: z.infer<typeof Result> & { logsCreate: boolean },
  run: Run,
  like: Upstream,
  compiledCode?: string,
): Unplaced[] {
  const { uniqueId, micros, endMicros, hasFailed, hasRows, logsCreate } = result;
  if (hasFailed && !outlastsFailure(like, run.adapter)) return [];
  const node = run.manifest?.get(uniqueId);
  // A seed is never sampled, and before dbt 1.12 it is loaded in full under --empty too.
  const isWhole = like.resourceType === 'seed' && (hasRows || run.narrowedBy === '--sample');
  return [
    {
      ...{ run, node, uniqueId, micros, endMicros, table: like.table },
      kind: hasFailed ? 'failure' : run.task === 'clone' ? 'clone' : 'build',
      compiledCode: node?.compiledCode ?? compiledCode,
      narrowedBy: isWhole ? null : run.narrowedBy,
      createdTable: logsCreate || (like.config.full_refresh ?? run.isFullRefresh),
    },
  ];
}

function statementWrites(
  { sql, uniqueId, micros }: z.infer<typeof Statement>,
  run: Run,
  sender: Upstream | undefined,
  tables: Upstream[],
  beneath: (table: string) => string[],
): Unplaced[] {
  // A statement that the log gives to no node may be any node's own.
  if (uniqueId === null && run.task !== 'run-operation') return [];
  return changesIn(sql, run.adapter).flatMap(({ path, isOnRows, isUsualFor }) =>
    tables
      .filter(({ relationPath }) => endsWith(relationPath, path))
      .flatMap(({ table }) => {
        const own = sender?.table === table ? sender : undefined;
        const mayBeView = !own || own.materialized === 'view';
        const reached = isOnRows && mayBeView && run.adapter === 'postgres' ? beneath(table) : [];
        return own && isUsualFor(own) ? reached : [table, ...reached];
      })
      .map((table) => ({ kind: 'statement', run, table, micros })),
  );
}

/** Runs can overlap, so times decide. A write without one stays behind the one before it. */
function placed(writes: Unplaced[]): Write[] {
  let last = { run: writes[0]?.run, time: 0 };
  const timed = writes.map((write) => {
    const { run, micros } = write;
    const began = run.startedAt && Date.parse(run.startedAt) * 1000;
    last = { run, time: micros ?? ((run !== last.run && began) || last.time) };
    return { write, time: last.time };
  });
  return timed.sort((a, b) => a.time - b.time).map(({ write }, place) => ({ ...write, place }));
}

/** Those of the target of `runId` in their order, then those of the others. */
async function runsAround(db: Queries, runId: string, manifests: Map<number, Manifest>): Promise<Run[]> {
  const [related, rows] = await Promise.all([
    relatedRuns(db, runId),
    db.rows(RunRow, QUERIES.runs, { runId, onlyCompiling: ONLY_COMPILING }),
  ]);
  const places = new Map(related.filter(({ when }) => when !== 'unknown').map((run, at) => [run.runId, at]));
  const placeOf = (run: Run) => places.get(run.runId) ?? places.size;
  const target = rows.find((row) => row.runId === runId)?.target;
  return rows
    .map((row) => ({
      ...row,
      manifest: manifests.get(row.manifestId ?? -1),
      isOtherTarget: Boolean(target && row.target && row.target !== target),
    }))
    .filter((run) => places.has(run.runId) || (run.isOtherTarget && run.startedAt))
    .sort((a, b) => placeOf(a) - placeOf(b));
}

const followsFromSeeds = (manifest: Manifest, snapshot: string): boolean =>
  manifest.has(snapshot) &&
  ![...reach([snapshot], (node) => manifest.get(node)?.parents ?? [])].some(
    (node) => typeOf(node) === 'source',
  );

/** What the project's runs did to the tables of these manifests: by table, oldest first. */
export async function writesIn(
  db: Queries,
  { runId, uniqueId }: SnapshotInRun,
  manifests: Map<number, Manifest>,
): Promise<Map<string, Write[]>> {
  const all = [...manifests.values()].flatMap((manifest) => [...manifest.values()]);
  const nodes = distinct(all.map(({ uniqueId }) => uniqueId));
  const tables = [...new Map(all.map((node) => [node.table, node])).values()];
  const seeds = nodes.filter((node) => typeOf(node) === 'seed');
  // Most snapshots read a source. No statement can then make a run known, and the search through every log is spared.
  const mayReplay = [...manifests.values()].some((manifest) => followsFromSeeds(manifest, uniqueId));
  const [runs, reported, late, creations, statements] = await Promise.all([
    runsAround(db, runId, manifests),
    db.rows(Result, QUERIES.results, { nodes }),
    lateEndings(db, nodes),
    mayReplay ? db.values(z.string(), QUERIES.creations, { seeds }) : [],
    mayReplay ? db.rows(Statement, QUERIES.statements, { pattern: changePattern(tables) }) : [],
  ]);
  const created = new Set(creations);
  const results = [
    ...reported,
    ...late.map((one) => ({
      ...one,
      uniqueId: one.node,
      hasFailed: one.status !== 'success',
      compiledId: null,
      hasRows: false,
    })),
  ].map((result) => ({ ...result, logsCreate: created.has(`${result.runId} ${result.uniqueId}`) }));
  const textOf = await textsOf(db, results);
  const resultsOf = groupBy(results, (row) => row.runId);
  const statementsOf = groupBy(statements, (row) => row.runId);
  const beneath = tablesBeneath([...manifests.values()]);
  const next: Manifest = new Map();
  const newestFirst = runs.toReversed().map((run) => {
    const like = (uniqueId: string | null) => (run.manifest ?? next).get(uniqueId ?? '');
    if (run.isOtherTarget && !run.manifest) return [];
    if (!run.isOtherTarget) for (const [uniqueId, node] of run.manifest ?? []) next.set(uniqueId, node);
    return [
      ...(resultsOf.get(run.runId) ?? []).flatMap((result) => {
        const node = like(result.uniqueId);
        return node ? resultWrite(result, run, node, textOf.get(result.compiledId ?? '')) : [];
      }),
      ...(statementsOf.get(run.runId) ?? []).flatMap((statement) =>
        statementWrites(statement, run, like(statement.uniqueId), tables, beneath),
      ),
    ];
  });
  return groupBy(placed(newestFirst.toReversed().flat()), ({ table }) => table);
}

/** One log shows that no run came between the two that the library lacks. */
export const shareLog = (one: Run, other: Run): boolean =>
  one === other || one.logs.some((log) => other.logs.includes(log));
