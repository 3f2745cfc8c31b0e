// Which of a node's statements failed, and which had changed something.

import * as z from 'zod';
import type { WritingStatement } from '../../../../shared/contract/failures.ts';
import type { RunDetail } from '../../../../shared/contract/runs.ts';
import { bareName } from '../../../../shared/node-names.ts';
import type { Queries } from '../../duckdb/database.ts';
import { transactionWord } from '../../logs/statements.ts';
import { maskedSql } from '../../secrets/mask-values.ts';
import { overlapOf } from '../shared-log.ts';
import type { Fault } from './faults.ts';
import { isOperation } from './logged-errors.ts';
import { DISCONNECTED, isFromWarehouse, KEY_UNREADABLE, UNREACHED } from './message.ts';
import { offendingLine } from './offending-line.ts';
import { fateAt, transactionTurns } from './transactions.ts';

const text = z.string().nullable();
const Sent = z.object({ seq: z.number(), node: text, sql: z.string(), response: text, queryId: text });
export type Sent = z.infer<typeof Sent>;

export const statementsOf = (db: Queries, runId: string, nodes: string[]): Promise<Sent[]> =>
  nodes.length === 0
    ? Promise.resolve([])
    : db.rows(
        Sent,
        'from store.run_statements where run_id = $runId and node in (select unnest($nodes)) order by seq',
        {
          runId,
          nodes,
        },
      );

/**
 * The last statement that no node's result accounts for: a project hook's, a macro's or dbt's own.
 * `dbt show` and `dbt compile` raise a node's error as theirs while other nodes go on, so a node that it names comes first.
 */
export async function lastOutsideNodes(db: Queries, runId: string, { message }: Fault): Promise<Sent[]> {
  if ((await overlapOf(db, runId)) === 'mixed') return [];
  const named = /Error in \w+ (\S+) \(/.exec(message ?? '')?.[1];
  const lasts = await db.rows(
    Sent,
    `from store.run_statements s where run_id = $runId and not exists (
      from store.run_results r where r.run_id = $runId and r.node = s.node
    )
    qualify seq = max(seq) over (partition by node) order by seq desc`,
    { runId },
  );
  const last = lasts.find(({ node }) => node && bareName(node) === named) ?? lasts[0];
  return last ? [last] : [];
}

/** A log that is cut, or that several processes wrote, may lack all of a node's lines. */
async function logsWorkOn(db: Queries, runId: string, node: string): Promise<boolean> {
  const query =
    "select seq from store.run_events where run_id = $runId and node = $node and phase in ('compile', 'run') limit 1";
  return (await db.values(z.number(), query, { runId, node })).length > 0;
}

/** Those among which a fault's failing statement is sought, and its writes. Null if no log would list them. */
export async function statementsBehind(db: Queries, run: RunDetail, fault: Fault): Promise<Sent[] | null> {
  const { runId, task, hasDebugLog } = run;
  const { node } = fault;
  const isCall = task === 'run-operation' || isOperation(node);
  if (node !== null && !isCall) {
    const own = await statementsOf(db, runId, [node]);
    return own.length > 0 || (hasDebugLog && (await logsWorkOn(db, runId, node))) ? own : null;
  }
  if ((await overlapOf(db, runId)) === 'mixed') return null;
  const sent = await (isCall
    ? db.rows(Sent, 'from store.run_statements where run_id = $runId order by seq', { runId })
    : lastOutsideNodes(db, runId, fault));
  return sent.length > 0 || hasDebugLog ? sent : null;
}

const isUnanswered = ({ response }: Sent) => response === null || response === 'error';

const isUnreached = ({ message }: Fault) =>
  [UNREACHED, KEY_UNREADABLE].some((words) => words.test(message ?? '')) ||
  !!message?.includes('Failed to use database');

/** dbt logs a statement before it connects, so where it could not, the last one never left. */
function reallySent(fault: Fault, statements: Sent[]): Sent[] {
  const last = statements.at(-1);
  return last && isUnanswered(last) && isUnreached(fault) ? statements.slice(0, -1) : statements;
}

/** The statement that was refused, that was running when the log ended, or with which a test found rows. */
export function failingStatement(fault: Fault, statements: Sent[]): Sent | undefined {
  const unanswered = statements.filter(isUnanswered);
  if (fault.status === null) return unanswered.find((sent) => sent === statements.at(-1));
  const message = fault.message ?? '';
  if (isUnreached(fault)) return undefined;

  // The message is that of the first overload to fail.
  if (fault.resourceType === 'function' && fault.status === 'partial success') return unanswered[0];
  if (isFromWarehouse(message) || fault.status === 'partial success') {
    // An adapter that logs no answers may go on to clean up, so the last statement need not be the one.
    return unanswered.findLast(({ sql }) => offendingLine(message, sql, true).line) ?? unanswered.at(-1);
  }
  if (/Compilation Error/.test(message)) return undefined;
  // An adapter may pass on an exception in any words. If it logs answers, the missing one tells.
  const last = statements.at(-1);
  if (fault.status === 'error' && last && isUnanswered(last) && unanswered.length < statements.length)
    return last;
  if (!['test', 'unit_test', 'source'].includes(fault.resourceType ?? '')) return undefined;
  return statements.findLast(({ sql }) => /^(?:select|with)\b/i.test(bodyOf(sql)));
}

/** Without comments, and with single spaces. */
const bodyOf = (sql: string) =>
  sql
    .replace(/\/\*[\s\S]*?\*\/|--.*/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();

const NAME = String.raw`(?:"[^"]*"|\x60[^\x60]*\x60|[\w$.@-])+`;
const KIND_OF_OBJECT = [
  'or replace|or alter|if not exists|if exists',
  'transient|temporary|temp|local|global|volatile|unlogged|secure|recursive|unique',
  'materialized|dynamic|external|iceberg|hybrid|interactive|streaming|aggregate',
  'table|view|schema|index|column|function|procedure|macro|stage|sequence|stream|task',
].join('|');
const DEFINES = String.raw`(?:create|drop|alter(?! session\b)|truncate|comment on)(?: (?:${KIND_OF_OBJECT}))*`;
const CHANGES_ROWS =
  'insert (?:overwrite(?: into)?|into)(?: table)?|merge into|delete from|update|copy into|copy|call';
const WRITES = new RegExp(
  String.raw`^(?:${DEFINES} ${NAME}(?: rename to ${NAME})?|(?:${CHANGES_ROWS}) ${NAME}|grant\b|revoke\b)`,
  'i',
);

/** One text may hold several statements, such as a delete and its insert. Masking takes the semicolons out of strings. */
function actionsOf(sql: string, adapter: string | null): string {
  const parts = bodyOf(maskedSql(sql, adapter)).split(/ ?; ?/);
  // What stands inside a script's block or a procedure's body need not have run.
  const ran = parts.some((part) => /^end\b/i.test(part)) ? parts.slice(0, 1) : parts;
  return ran.flatMap((part) => WRITES.exec(part)?.[0] ?? []).join('; ');
}

export async function writingStatements(
  db: Queries,
  run: RunDetail,
  fault: Fault,
  statements: Sent[],
  failing: Sent | undefined,
): Promise<WritingStatement[]> {
  const writes = reallySent(fault, statements).flatMap((sent) => {
    const action = actionsOf(sent.sql, run.adapter);
    const hasFinished = failing ? sent.seq < failing.seq || !isUnanswered(sent) : sent.response !== 'error';
    return action && hasFinished ? [{ ...sent, action }] : [];
  });
  if (writes.length === 0) return [];
  const turns = await transactionTurns(db, run, writes[0]?.node ?? null, failing?.seq);
  // A COMMIT may have taken effect before its connection was lost, whatever dbt then tried.
  const isInDoubt =
    failing && transactionWord(failing.sql) === 'commit' && DISCONNECTED.test(fault.message ?? '');
  const certain = isInDoubt ? turns.filter(({ seq }) => seq < failing.seq) : turns;
  return writes.map(({ seq, action, response }) => {
    const { endedBy, isLeftOpen } = fateAt(seq, certain);
    return { seq, action, response, endedBy, isLeftOpen: isLeftOpen && !isInDoubt };
  });
}
