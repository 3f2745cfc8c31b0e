import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Attempt } from '../../../../shared/contract/failures.ts';
import { type RunDetail, RunError } from '../../../../shared/contract/runs.ts';
import { isStillBad } from '../../../../shared/failures/history-words.ts';
import { hasFailed, ONLY_COMPILING } from '../../../../shared/statuses.ts';
import type { Queries } from '../../duckdb/database.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import { skipsParsing } from '../../logs/commands.ts';
import { argumentsOf } from '../compare/arguments.ts';
import { relatedRuns } from '../compare/related-runs.ts';
import { sentByBoth } from '../compare/sent.ts';
import { READS_NO_ROWS } from '../empty-runs.ts';
import type { Fault } from './faults.ts';
import { isOperation, lacksError, loggedErrors } from './logged-errors.ts';
import { hasFoundRows, signatureOf } from './message.ts';

const CURES_EXAMINED = 5;

const Outcome = z.object({ runId: z.string(), status: z.string(), message: z.string().nullable() });

/** An ephemeral model has no results, but a debug log says that dbt compiled it. */
const compilationsOf = (db: Queries, node: string, runIds: string[]) =>
  db.rows(
    Outcome,
    `select distinct run_id, 'success' as status, null as message from store.run_events
    where node = $node and run_id in (select unnest($runIds)) and starts_with(message, 'Finished running')`,
    { node, runIds },
  );

/** To pass without running the node, or on no rows, says nothing of a run that did more. */
const resultsOf = (db: Queries, { runId, command }: RunDetail, node: string, runIds: string[]) =>
  db.rows(
    Outcome,
    `select run_id, r.status, message from store.run_results r join store.runs using (run_id)
    where node = $node and run_id in (select unnest($runIds)) and r.status <> 'skipped'
      and ($compiles or r.status <> 'success' or coalesce(not list_contains($onlyCompile, command), true))
      and (r.status <> 'success' or command is distinct from 'clone' or $clones)
      and (r.status not in ('success', 'pass') or not ${READS_NO_ROWS}
        or (select ${READS_NO_ROWS} from store.runs where run_id = $runId))`,
    {
      ...{ node, runIds, runId, onlyCompile: ONLY_COMPILING },
      ...{ compiles: ONLY_COMPILING.includes(command ?? ''), clones: command === 'clone' },
    },
  );

async function outcomesOf(db: Queries, run: RunDetail, fault: Fault, runIds: string[]) {
  const { node, lastPhase, isEphemeral } = fault;
  if (node !== null) {
    const outcomes = await (isEphemeral
      ? compilationsOf(db, node, runIds)
      : resultsOf(db, run, node, runIds));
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
    "from store.runs where run_id in (select unnest($runIds)) and status <> 'unknown'",
    { runIds },
  );
  // Every command that reads the project would meet a parse error, and got past it if it did not stop there.
  const isParse = lastPhase === 'parse';
  return runs
    .filter(({ command }) => (isParse ? !skipsParsing(command) : command === run.command))
    .map(({ runId, status, error }) => ({
      runId,
      status: isParse && error?.phase !== 'parse' && error?.phase !== 'start' ? 'parsed' : status,
      message: error?.message ?? null,
    }));
}

/** A test that found rows and a stale source have a message in some files and none in others. */
const errorOf = (status: string | null, message: string | null) =>
  !message || hasFoundRows(status, message) ? status : signatureOf(message);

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
  return related.flatMap((other): Attempt[] => {
    if (other.when === 'this') return [{ ...other, status: fault.status ?? 'unknown', sameError: true }];
    const { status, message = null } = outcomes.get(other.runId) ?? {};
    return status ? [{ ...other, status, sameError: errorOf(status, message) === error }] : [];
  });
}

/** Of all the code and config in a run's own manifest. */
async function codeDigest(db: Queries, runId: string): Promise<string | null> {
  const [digest = null] = await db.values(
    z.string().nullable(),
    `select bit_xor(hash(unique_id, checksum, raw_code, config::varchar))::varchar from (
      select unique_id, checksum, raw_code, config from store.run_nodes where run_id = $runId and enabled
      union all select unique_id, checksum, raw_code, config from store.run_macros where run_id = $runId
    )`,
    { runId },
  );
  return digest;
}

async function cureBetween(
  db: Queries,
  failed: string,
  passed: string,
  node: string | null,
): Promise<Attempt['cure']> {
  const [before, after, first, second] = await Promise.all([
    codeDigest(db, failed),
    codeDigest(db, passed),
    argumentsOf(db, failed),
    argumentsOf(db, passed),
  ]);
  // What is no node of the graph may never have been tried again under another selection or macro argument.
  const isCall = node === null || isOperation(node);
  if (
    isCall &&
    before === after &&
    first.options &&
    second.options &&
    !isDeepStrictEqual(first.options, second.options)
  )
    return 'changed arguments';
  if (before && after) return before === after && first.vars === second.vars ? 'same code' : 'changed code';
  const sent = node === null ? null : await sentByBoth(db, passed, failed, node);
  return sent ? (sent.before === sent.after ? 'same SQL' : 'changed SQL') : 'unknown';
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
    passed.cure = (await cureBetween(db, failed.runId, passed.runId, fault.node)) ?? 'unknown';
  }
  return attempts;
}
