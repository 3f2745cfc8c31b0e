// Errors that dbt logs, and leaves out of the node's result.

import * as z from 'zod';
import { bareName, isHook, typeOf } from '../../../../shared/node-names.ts';
import type { Queries } from '../../duckdb/database.ts';
import {
  ADAPTER_ERROR,
  BATCH_SUMMARY,
  BROKEN_TEST,
  NODE_ERROR,
  OVERLOAD_ERROR,
  STAGE_FAILED,
  UNIT_TEST_DIFF,
} from '../../logs/error-words.ts';
import { SET_ASIDE_RESULTS } from '../late-results.ts';
import { STATUS_WORD } from './message.ts';

const Logged = z.object({ runId: z.string(), message: z.string() });
const IN_RUNS = 'run_id in (select unnest($runIds))';

/** What `run-operation` ran. The log ties none of its lines to it. */
export const isOperation = (node: string | null): boolean => node !== null && typeOf(node) === 'macro';

/**
 * A microbatch model's result only counts its batches, a function's leaves out its overloads, and before dbt 1.12 a macro's has no message.
 * Nor has a project hook's, where dbt stopped before its summary.
 */
export const lacksError = (node: string, message: string | null): boolean =>
  message === null
    ? isOperation(node) || isHook(node)
    : BATCH_SUMMARY.test(message) || STATUS_WORD.test(message);

const errorLineOf = (node: string) =>
  isHook(node)
    ? ADAPTER_ERROR.source
    : [NODE_ERROR, UNIT_TEST_DIFF, BROKEN_TEST, OVERLOAD_ERROR].map(({ source }) => source).join('|');

/** An overload's error stands inside its result line. */
const RESULT_END = /\s+(?:\.+ )?\[ERROR in [\d.]+s\]$/;

/** The node's first error in each of the runs that logged one. */
export async function loggedErrors(
  db: Queries,
  runIds: string[],
  node: string,
): Promise<Map<string, string>> {
  if (runIds.length === 0) return new Map();
  const errors = isOperation(node)
    ? await db.rows(
        Logged,
        `select run_id, error->>'message' as message from store.runs where ${IN_RUNS} and message is not null`,
        { runIds },
      )
    : await db.rows(
        Logged,
        `select run_id, ltrim(arg_min(message, seq)) as message from store.run_events
        where ${IN_RUNS} and (node = $node or coalesce(level, 'error') = 'error') and if(
          node = $node, regexp_matches(message, $error),
          -- Without debug lines, an ephemeral model's error shows only under the node that reads it.
          starts_with(ltrim(message), $heading)
        )
        group by run_id`,
        { runIds, node, error: errorLineOf(node), heading: `Compilation Error in model ${bareName(node)} (` },
      );
  return new Map(errors.map(({ runId, message }) => [runId, message.replace(RESULT_END, '')]));
}

/** The failed project hooks that run_results.json leaves out, as it does up to dbt 1.8. */
export const unlistedHooks = (db: Queries, runId: string) =>
  db.rows(
    z.object({ node: z.string(), message: z.string() }),
    `select node, message from ${SET_ASIDE_RESULTS} where regexp_matches(message, $failed) order by seq`,
    { runId, failed: STAGE_FAILED.source },
  );

/** As dbt names them: by the time at which each begins. */
export const failedBatches = (db: Queries, runId: string, node: string): Promise<string[]> =>
  db.values(
    z.string(),
    String.raw`select regexp_extract(message, '^(?:\[ERROR\]: )?(?:Batch )?\d+ of \d+ ERROR creating batch (.+?) of ', 1) as batch
    from store.run_events where run_id = $runId and node = $node and batch <> '' order by batch`,
    { runId, node },
  );

/** The nodes that were still at work when dbt set about cancelling them. It names idle connections too. */
export const cancelledNodes = (db: Queries, runId: string): Promise<string[]> =>
  db.values(
    z.string(),
    String.raw`with events as (from store.run_events where run_id = $runId),
    cancels as (
      select seq, regexp_extract(message, '^(?:CANCEL query |\w+ adapter: Cancelling query '')([^\s'']*[^\s''.])', 1) as node
      from events where events.node is null
    )
    select distinct cancels.node from cancels
    join events on events.node = cancels.node and events.seq > cancels.seq and events.phase <> 'finish'`,
    { runId },
  );

/** Where an ephemeral model fails to compile, dbt names it as the reason for skipping another. */
const namedEphemerals = (db: Queries, runId: string): Promise<string[]> =>
  db.values(
    z.string(),
    String.raw`select distinct regexp_extract(message, 'error in referenced ephemeral model (model\.\S*[^\s.])', 1) as node
    from (
      select message from store.run_results where run_id = $runId and status = 'skipped'
      union all select message from store.run_events where run_id = $runId and node is null
    )
    where node <> '' order by node`,
    { runId },
  );

/** An ephemeral model has no result. Without debug lines, only such a model's error is printed before the summary. */
export async function brokenEphemerals(db: Queries, runId: string): Promise<string[]> {
  const named = await namedEphemerals(db, runId);
  if (named.length > 0) return named;
  return db.values(
    z.string(),
    String.raw`with events as (from store.run_events where run_id = $runId and phase = 'run')
    select distinct regexp_extract(message, '^  Compilation Error in (model \S+) \(', 1) as label from events
    where label <> '' and seq > (select min(seq) from events where ends_with(message, '[ERROR SKIP]')) order by label`,
    { runId },
  );
}
