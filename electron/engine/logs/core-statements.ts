// dbt Core's lines about a statement: that it was sent, its id, and its answer.

import { ADAPTER_ERROR, BIGQUERY_JOB } from './error-words.ts';
import type { LogRecord } from './record.ts';
import { isBareTransaction, type StatementTracker } from './statements.ts';

/** A name in quotes begins dbt's remark on a cache miss, which sends nothing. */
export const ON_CONNECTION = /^On (?!")(\([^)\n]{1,300}\)|[a-z_]+\.[^:\n]{1,500}|[^\s:]{1,500}): /;
const NOT_SQL = /^(?:Close$|No close available|All grants are in place)/;
const ANSWER = /^SQL status: ([\s\S]*) in ([\d.]+) seconds$/;
/** Before 1.0 an adapter's lines have no such start. */
const FROM_ADAPTER = /^(?:[\w.]+ adapter: |Snowflake |Trino )/;
const QUERY_ID = new RegExp(
  String.raw`(?:(?:Snowflake|Trino) query id:|adapter: Athena query ID) (\S+)$|adapter: Athena query (\S+) started$|^BigQuery adapter: https:\S+${BIGQUERY_JOB.source}`,
);
/** dbt-clickhouse 1.9 logs its statements and their answers in its own name. */
const CLICKHOUSE = 'dbt_clickhouse adapter: ';

/** `connection` is set if the record sends something, and `start` is where dbt's own wording begins in it. */
export function trackStatement(
  statements: StatementTracker,
  record: LogRecord,
  seq: number,
  clock: number,
  connection: string | undefined,
  start = 0,
): void {
  const { message, thread } = record;
  if (connection !== undefined) {
    const sqlOffset = start + `On ${connection}: `.length;
    const sql = message.slice(sqlOffset);
    if (NOT_SQL.test(sql) || sql === 'ROLLBACK') statements.abandon(thread, connection);
    else {
      const statement = { seq, sqlOffset, durationSeconds: null, response: null, queryId: null };
      statements.sent(thread, connection, clock, statement, !isBareTransaction(sql));
    }
  } else if (message.startsWith('SQL status: ', start)) {
    const [, response, seconds] = ANSWER.exec(message.slice(start)) ?? [];
    if (response) statements.answered(thread, clock, response, Number(seconds), record.data?.queryId ?? null);
  } else if (FROM_ADAPTER.test(message)) {
    if (ADAPTER_ERROR.test(message)) statements.refused(thread);
    else if (start === 0 && message.startsWith(CLICKHOUSE)) {
      const named = ON_CONNECTION.exec(message.slice(CLICKHOUSE.length))?.[1];
      trackStatement(statements, record, seq, clock, named, CLICKHOUSE.length);
    } else {
      const queryId = QUERY_ID.exec(message)?.slice(1).find(Boolean);
      // A statement that the server never took has no id, which Python prints as None.
      if (queryId && queryId !== 'None') statements.identified(thread, queryId);
    }
  }
}
