import * as z from 'zod';
import type { Phase } from '../../../../shared/contract/logs.ts';
import type { RunDetail, RunNode } from '../../../../shared/contract/runs.ts';
import type { Queries } from '../../duckdb/database.ts';
import { runDetail } from '../detail.ts';
import { listNodes } from '../nodes.ts';
import { Graph, graphOf } from './graph.ts';
import { signatureOf } from './message.ts';

/** A node that failed, warned or never finished or, without a node, what stopped dbt. */
export interface Fault extends Pick<RunNode, 'name' | 'status' | 'message' | 'failures' | 'queryId'> {
  node: string | null;
  resourceType: string | null;
  lastPhase: Phase | null;
}

/** What every question about a run's failures starts from. */
export interface Scene {
  run: RunDetail;
  faults: Fault[];
  graph: Graph;
  /** Of every node with a result. */
  statuses: Map<string, string>;
}

/** dbt 2.0's query log alone names nodes, but never says that one has ended. */
async function logsEndings(db: Queries, runId: string): Promise<boolean> {
  const query = "select kind from store.run_contents where run_id = $runId and kind = 'log' limit 1";
  return (await db.values(z.string(), query, { runId })).length > 0;
}

async function faultyNodes(db: Queries, run: RunDetail): Promise<[broken: RunNode[], warned: RunNode[]]> {
  const { runId } = run;
  const list = async (group: 'failed' | 'unfinished' | 'warned', mayExist: boolean) =>
    mayExist ? (await listNodes(db, { runId, group, order: 'start', offset: 0, limit: 2 ** 30 })).rows : [];
  const [failed, unfinished, warned, byEnd] = await Promise.all([
    list('failed', run.failed > 0),
    list(
      'unfinished',
      (run.status === 'unknown' || run.error?.phase === 'run') && (await logsEndings(db, runId)),
    ),
    list('warned', run.warned > 0),
    run.failed < 2
      ? []
      : db.values(
          z.string(),
          `select node from store.run_results left join (
            select node, max(seq) as last_seq from store.run_events where run_id = $runId and phase in ('compile', 'run') group by node
          ) using (node)
          where run_id = $runId and node is not null and status not in ('success', 'pass', 'skipped')
          order by last_seq, started_at + duration_s * 1e6, seq`,
          { runId },
        ),
  ]);
  const rank = new Map(byEnd.map((node, place) => [node, place]));
  failed.sort((a, b) => (rank.get(a.node) ?? 0) - (rank.get(b.node) ?? 0));
  // An empty hook is compiled and never run, and a hook that raises is reported as dbt's own error.
  const abandoned = unfinished.filter(({ resourceType }) => resourceType !== 'operation' || !run.error);
  const explained = await Promise.all(failed.map((result) => withBatchError(db, runId, result)));
  return [[...explained, ...abandoned], warned];
}

/** A microbatch model's result only counts its batches; the log has the first failed batch's error. */
async function withBatchError(db: Queries, runId: string, result: RunNode): Promise<RunNode> {
  if (!/^(?:PARTIAL SUCCESS|ERROR)\b[^\n]{0,20}$/.test(result.message ?? '')) return result;
  const [error] = await db.values(
    z.string(),
    `select message from store.run_events
    where run_id = $runId and node = $node and level in ('warn', 'error') and contains(message, 'Unhandled error')
    order by seq limit 1`,
    { runId, node: result.node },
  );
  return error ? { ...result, message: `${result.message}\n${error}` } : result;
}

/** `dbt debug` fails without raising an error, and prints its verdict just before it ends. */
async function lastWords(db: Queries, runId: string): Promise<string | null> {
  const verdict = await db.values(
    z.string(),
    `with events as (from store.run_events where run_id = $runId and level <> 'debug')
    select message from events
    where level = 'error' or seq >= (select min(seq) from events where regexp_matches(message, '^\\d+ checks? failed'))
    order by seq limit 20`,
    { runId },
  );
  return verdict.join('\n').trim() || null;
}

async function stopOf(db: Queries, run: RunDetail, broken: RunNode[]): Promise<Fault[]> {
  const isUnexplained = run.status === 'error' && broken.length === 0;
  const message = run.error?.message ?? (isUnexplained ? await lastWords(db, run.runId) : null);
  if (message === null) return [];
  // With --fail-fast, dbt raises a node's error again.
  const repeats = ({ name, message: own }: RunNode) =>
    own !== null && message.includes(` ${name} (`) && signatureOf(message).includes(signatureOf(own));
  if (broken.some(repeats)) return [];
  const nothing = { node: null, resourceType: null, failures: null, queryId: null };
  return [
    { ...nothing, name: 'What stopped dbt', status: 'error', message, lastPhase: run.error?.phase ?? null },
  ];
}

export async function sceneOf(db: Queries, name: string): Promise<Scene> {
  const run = await runDetail(db, name);
  if (run.status === 'success' && run.failed + run.warned === 0)
    return { run, faults: [], graph: new Graph([], 0, null), statuses: new Map() };
  const [[broken, warned], graph, statuses] = await Promise.all([
    faultyNodes(db, run),
    graphOf(db, run.runId),
    db.list<[node: string, status: string]>(
      '[node, status] order by seq',
      'from store.run_results where run_id = $runId and node is not null',
      { runId: run.runId },
    ),
  ]);
  const faults = [...broken, ...(await stopOf(db, run, broken)), ...warned];
  return { run, faults, graph, statuses: new Map(statuses) };
}
