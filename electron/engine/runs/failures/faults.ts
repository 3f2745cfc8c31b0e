import * as z from 'zod';
import type { Step } from '../../../../shared/contract/failures.ts';
import type { Phase } from '../../../../shared/contract/logs.ts';
import type { RunDetail, RunNode } from '../../../../shared/contract/runs.ts';
import { bareName, shownName, typeOf } from '../../../../shared/node-names.ts';
import { hasFailed } from '../../../../shared/statuses.ts';
import type { Queries } from '../../duckdb/database.ts';
import { TOTALS } from '../../logs/core-milestones.ts';
import { SUMMARY_HEADING } from '../../logs/core-summary.ts';
import { BATCH_SUMMARY } from '../../logs/error-words.ts';
import type { LateResult } from '../late-results.ts';
import { listNodes } from '../nodes.ts';
import { overlapOf } from '../shared-log.ts';
import { projectHookIn } from './hook-steps.ts';
import {
  brokenEphemerals,
  cancelledNodes,
  failedBatches,
  lacksError,
  loggedErrors,
  unlistedHooks,
} from './logged-errors.ts';
import { CANCELLED, DISCONNECTED, gistOf, INTERRUPTED, STATUS_WORD, signatureOf } from './message.ts';

/** A node that failed, warned or never finished or, without a node, what stopped dbt. */
export interface Fault extends Pick<RunNode, 'name' | 'status' | 'message' | 'failures' | 'queryId'> {
  node: string | null;
  resourceType: string | null;
  lastPhase: Phase | null;
  /** Those of a microbatch model that failed. */
  batches?: string[];
  isEphemeral?: boolean;
}

/** dbt 2.0's query log alone names nodes, but never says that one has ended. Nor does a log that another process took over. */
async function logsEndings(db: Queries, runId: string): Promise<boolean> {
  const query = "select kind from store.run_contents where run_id = $runId and kind = 'log' limit 1";
  return (await db.values(z.string(), query, { runId })).length > 0 && !(await overlapOf(db, runId));
}

async function faultyNodes(db: Queries, run: RunDetail): Promise<[broken: Fault[], warned: Fault[]]> {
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
  const explained = await Promise.all(failed.map((result) => withLoggedError(db, runId, result)));
  return [[...explained, ...abandoned], warned];
}

async function withLoggedError(db: Queries, runId: string, fault: Fault): Promise<Fault> {
  const { node, message } = fault;
  if (node === null) return fault;
  const error = lacksError(node, message) ? (await loggedErrors(db, [runId], node)).get(runId) : undefined;
  const lead = error && STATUS_WORD.test(message ?? '') ? null : message;
  const whole = [lead, error].filter(Boolean).join('\n') || null;
  const mayHaveBatches =
    whole?.includes('Unhandled error') ||
    fault.status === 'partial success' ||
    (typeOf(node) === 'model' && (message === null || BATCH_SUMMARY.test(message)));
  return { ...fault, message: whole, batches: mayHaveBatches ? await failedBatches(db, runId, node) : [] };
}

const faultInLog = (node: string, status: string, message: string | null, lastPhase: Phase): Fault => ({
  ...{ node, status, message, lastPhase },
  ...{ name: shownName(node), resourceType: typeOf(node), failures: null, queryId: null },
});

async function ephemeralFaults(db: Queries, runId: string): Promise<Fault[]> {
  return Promise.all(
    (await brokenEphemerals(db, runId)).map(async (node) => {
      const errors = await loggedErrors(db, [runId], node);
      return { ...faultInLog(node, 'error', errors.get(runId) ?? null, 'compile'), isEphemeral: true };
    }),
  );
}

async function hookFaults(db: Queries, runId: string): Promise<Fault[]> {
  const hooks = await unlistedHooks(db, runId);
  if (hooks.length === 0 || (await overlapOf(db, runId)) === 'mixed') return [];
  return hooks.map(({ node, message }) => faultInLog(node, 'error', message, 'run'));
}

/** `dbt debug` fails without raising an error, and prints its verdict just before it ends. So does a clone without debug lines. */
async function lastWords(db: Queries, runId: string): Promise<string | null> {
  const verdict = await db.values(
    z.string(),
    `with events as (from store.run_events where run_id = $runId and level is distinct from 'debug'),
    verdict as (
      -- A console has no levels to tell the summary's errors by.
      select min(seq) as opens from events
      where regexp_matches(message, '^\\d+ checks? failed') or (level is null and regexp_matches(message, $heading))
    )
    select message from events, verdict
    where (level = 'error' or seq >= opens) and not regexp_matches(message, $totals)
    order by seq limit 20`,
    { runId, heading: SUMMARY_HEADING.source, totals: TOTALS.source },
  );
  return verdict.join('\n').trim() || null;
}

async function stopOf(db: Queries, run: RunDetail, broken: Fault[]): Promise<Fault[]> {
  const isUnexplained = run.status === 'error' && broken.length === 0;
  const message = run.error?.message ?? (isUnexplained ? await lastWords(db, run.runId) : null);
  if (message === null) return [];
  // dbt raises a macro's error again and, with --fail-fast, a node's.
  const repeats = ({ node, message: own }: Fault) =>
    own === message ||
    (own !== null &&
      message.includes(` ${bareName(node ?? '')} (`) &&
      signatureOf(message).includes(signatureOf(own)));
  if (broken.some(repeats)) return [];
  // Where dbt happened to be waiting says nothing about the run.
  const said = INTERRUPTED.test(gistOf(message)) ? gistOf(message) : message;
  const nothing = { node: null, resourceType: null, failures: null, queryId: null };
  return [
    {
      ...nothing,
      name: 'What stopped dbt',
      status: 'error',
      message: said,
      lastPhase: run.error?.phase ?? null,
    },
  ];
}

/** dbt cancels a node on Postgres by ending its session, and the node then reports a lost connection. A log alone calls any cancelled node failed. */
async function withTerminations(db: Queries, runId: string, faults: Fault[]): Promise<Fault[]> {
  const isLost = ({ message }: Fault) => [DISCONNECTED, CANCELLED].some((words) => words.test(message ?? ''));
  const nodes = new Set<string | null>(faults.some(isLost) ? await cancelledNodes(db, runId) : []);
  return faults.map((fault) =>
    isLost(fault) && nodes.has(fault.node) ? { ...fault, status: 'cancelled' } : fault,
  );
}

/** In the order of telling: what broke, what stopped dbt, what that cut short, and what warned. */
export async function faultsOf(db: Queries, run: RunDetail, late: LateResult[]): Promise<Fault[]> {
  const [[reported, warned], ephemeral, hooks] = await Promise.all([
    faultyNodes(db, run),
    run.skipped > 0 ? ephemeralFaults(db, run.runId) : [],
    hookFaults(db, run.runId),
  ]);
  const cancelled = late
    .filter(({ status }) => hasFailed(status))
    .map(({ node, status, message }) =>
      faultInLog(node, CANCELLED.test(message ?? '') ? 'cancelled' : status, message, 'run'),
    );
  const hooksOf = (stage: Step) => hooks.filter(({ node }) => projectHookIn(node) === stage);
  const broken = [...hooksOf('on-run-start'), ...ephemeral, ...reported, ...hooksOf('on-run-end')];
  return withTerminations(db, run.runId, [
    ...broken,
    ...(await stopOf(db, run, broken)),
    ...cancelled,
    ...warned,
  ]);
}
