import * as z from 'zod';
import type { Attempt } from '../../../../shared/contract/failures.ts';
import { type RunDetail, RunError } from '../../../../shared/contract/runs.ts';
import { isStillBad } from '../../../../shared/failures/history-words.ts';
import { hasFailed, ONLY_COMPILING } from '../../../../shared/statuses.ts';
import type { Queries } from '../../duckdb/database.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import { skipsParsing } from '../../logs/commands.ts';
import { relatedRuns } from '../compare/related-runs.ts';
import { READS_A_SAMPLE, READS_NO_ROWS } from '../empty-runs.ts';
import { WAS_SPARED } from '../spared.ts';
import { cureBetween } from './cure.ts';
import type { Fault } from './faults.ts';
import { lacksError, loggedErrors } from './logged-errors.ts';
import { hasFoundRows, signatureOf } from './message.ts';

const CURES_EXAMINED = 5;

const Outcome = z.object({
  runId: z.string(),
  status: z.string(),
  message: z.string().nullable(),
  /** In microseconds, where it places the attempt better than its run's start does. */
  endedAt: z.number().nullable(),
});

/** An ephemeral model has no results, but a debug log says that dbt compiled it. */
const compilationsOf = (db: Queries, node: string) =>
  db.rows(
    Outcome,
    `select distinct run_id, 'success' as status, null as message, null as ended_at
    from store.run_events
    where node = $node and starts_with(message, 'Finished running')`,
    { node },
  );

/** To pass without running the node, or on a sample or no rows, says nothing of a run that did more. */
const resultsOf = (db: Queries, { runId }: RunDetail, node: string) =>
  db.rows(
    Outcome,
    `with kinds as (
      select run_id, ${READS_NO_ROWS} as is_empty, ${READS_A_SAMPLE} as is_sampled,
        coalesce(task, '') as task
      from store.runs
    )
    select r.run_id, status, message, ended_at::double as ended_at
    from store.run_results r join kinds other using (run_id) join kinds me on me.run_id = $runId
    where node = $node and status not in ('skipped', 'reused', 'no-op')
      and not (status in ('success', 'pass') and ${WAS_SPARED})
      and (status <> 'success' or not list_contains($onlyCompile, other.task) or list_contains($onlyCompile, me.task))
      and (status <> 'success' or other.task <> 'clone' or me.task = 'clone')
      and (status not in ('success', 'pass') or not other.is_empty or me.is_empty)
      and (status not in ('success', 'pass') or not other.is_sampled or me.is_sampled or me.is_empty)`,
    { node, runId, onlyCompile: ONLY_COMPILING },
  );

async function outcomesOf(db: Queries, run: RunDetail, fault: Fault, runIds: string[]) {
  const { node, lastPhase, isEphemeral } = fault;
  if (node !== null) {
    const related = new Set(runIds);
    const everywhere = await (isEphemeral ? compilationsOf(db, node) : resultsOf(db, run, node));
    const outcomes = everywhere.filter(({ runId }) => related.has(runId));
    const untold = outcomes.filter(
      ({ status, message }) => isEphemeral || (hasFailed(status) && lacksError(node, message)),
    );
    const errors = await loggedErrors(
      db,
      untold.map(({ runId }) => runId),
      node,
    );
    return outcomes.map((outcome) => {
      const message = errors.get(outcome.runId);
      return message ? { ...outcome, message, status: isEphemeral ? 'error' : outcome.status } : outcome;
    });
  }
  const runs = await db.rows(
    Outcome.omit({ message: true }).extend({
      command: z.string().nullable(),
      error: jsonOf(RunError.nullable()),
    }),
    // A run that began earlier says nothing of what has broken since, however late it ends.
    `select run_id, status, command, error,
      if(started_at >= (select started_at from store.runs where run_id = $runId), ended_at, null)::double as ended_at
    from store.runs where run_id in (select unnest($runIds)) and status <> 'unknown'`,
    { runIds, runId: run.runId },
  );
  // Every command that reads the project would meet a parse error, and got past it if it did not stop there.
  const isParse = lastPhase === 'parse';
  return runs
    .filter(({ command }) => (isParse ? !skipsParsing(command) : command === run.command))
    .map(({ runId, status, error, endedAt }) => ({
      runId,
      endedAt: isParse ? null : endedAt,
      status: isParse && error?.phase !== 'parse' && error?.phase !== 'start' ? 'parsed' : status,
      message: error?.message ?? null,
    }));
}

/** A test that found rows and a stale source have a message in some files and none in others. */
const errorOf = (status: string | null, message: string | null) =>
  !message || hasFoundRows(status, message) ? status : signatureOf(message);

const SIDES: Attempt['when'][] = ['unknown', 'before', 'this', 'after'];

/** Jobs overlap, so the one that started first may get to a node last. An attempt without a time follows its neighbour. */
function byTheirEnds(attempts: Attempt[], endOf: (attempt: Attempt) => number | null | undefined): Attempt[] {
  const own = attempts.find(({ when }) => when === 'this');
  const ownEnd = own && endOf(own);
  let last = 0;
  return attempts
    .map((attempt) => {
      const end = endOf(attempt);
      const when = end && ownEnd && end !== ownEnd ? (end < ownEnd ? 'before' : 'after') : attempt.when;
      last = end ?? last;
      return { attempt: { ...attempt, when }, end: last };
    })
    .sort((a, b) => SIDES.indexOf(a.attempt.when) - SIDES.indexOf(b.attempt.when) || a.end - b.end)
    .map(({ attempt }) => attempt);
}

/** The runs of the same project and target that tried the same thing, oldest first. */
export async function attemptsOf(db: Queries, run: RunDetail, fault: Fault): Promise<Attempt[]> {
  const related = await relatedRuns(db, run.runId);
  const found = await outcomesOf(
    db,
    run,
    fault,
    related.map(({ runId }) => runId),
  );
  const outcomes = new Map(found.map((outcome) => [outcome.runId, outcome]));
  const error = errorOf(fault.status, fault.message);
  const attempts = related.flatMap((other): Attempt[] => {
    if (other.when === 'this') return [{ ...other, status: fault.status ?? 'unknown', sameError: true }];
    const { status, message = null } = outcomes.get(other.runId) ?? {};
    return status ? [{ ...other, status, sameError: errorOf(status, message) === error }] : [];
  });
  return byTheirEnds(attempts, ({ runId, startedAt }) => (startedAt ? outcomes.get(runId)?.endedAt : null));
}

/** The attempts, with what cured this failure and the last few before it. */
export async function historyOf(db: Queries, run: RunDetail, fault: Fault): Promise<Attempt[]> {
  const attempts = await attemptsOf(db, run, fault);
  const placed = attempts.filter(({ when }) => when !== 'unknown');
  const recoveries = placed.flatMap((passed, at) => {
    const failed = placed[at - 1];
    return failed && isStillBad(failed.status, fault.status) && !isStillBad(passed.status, fault.status)
      ? [{ failed, passed }]
      : [];
  });
  const examined = [
    ...recoveries.filter(({ passed }) => passed.when !== 'after').slice(-CURES_EXAMINED),
    ...recoveries.filter(({ passed }) => passed.when === 'after').slice(0, 1),
  ];
  for (const { failed, passed } of examined) {
    passed.cure = await cureBetween(db, failed.runId, passed.runId, fault.node);
  }
  return attempts;
}
