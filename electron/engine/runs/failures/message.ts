// Takes dbt's frame off an error message.

import {
  ADAPTER_ERROR,
  BATCH_SUMMARY,
  BIGQUERY_JOB,
  BROKEN_TEST,
  ERROR_HEADING,
  ERROR_TRAILER,
  SPARK_CLASS,
  sparkPlanAt,
} from '../../logs/error-words.ts';

const TRACEBACK = /\n?Traceback \(most recent call last\):[\s\S]*/;
const JAVA_FRAMES = /\n *\t(?:at \S+\(.*|\.{3} \d+ more)/g;
/** Snowflake's Python connector ends each error with these from version 5. */
const REQUEST_IDS = / \((?:request_id=[\w-]+(?:, sfqid=[\w-]+)?|sfqid=[\w-]+)\)/g;
/** dbt 2.0 ends BigQuery's errors with a link to the job. */
const JOB_LINK = / \(Query: https:\/\/console\.cloud\.google\.com\/\S+\)/g;
/** dbt 2.0 prints these where RUST_BACKTRACE is set. */
const RUST_FRAMES = /\n +0: .*(?:\n +(?:\d+: |at ).*)+/g;
/** What dbt 2.0 puts before an error, on its line. Its log has the code, and its results do not. */
const PREAMBLE =
  /^(?:\[\w+ \(dbt\d+\)\]: |dbt\d+: )?(?:Error executing materialization macro \S+ for \w+ \S+: (?:Failed to eval the compiled Jinja expression )?)?/;
const EXCEPTION = /^ *[\w.]+(?:Error|Exception)(?:: .*)?$/gm;
const EXCERPT = /^(?:LINE \d+:|== SQL\b)[\s\S]*?^\s*\^+\s*$/gm;

/** All that dbt 2.0's results say of a test that warns or fails. */
export const STATUS_WORD = /^(?:Error|Warn)$/;

export const CANCELLED = /INTERRUPT Error|canceling statement due to user request|execution canceled/;
/** The ways in which an open connection ends. The statement under way may have been sent. */
export const DISCONNECTED =
  /\(0800[36]\)|server closed the connection|terminating connection due to|SSL SYSCALL error|SSL connection has been closed|connection already closed|Session no longer exists/;
export const INTERRUPTED = /^KeyboardInterrupt/;

/** Where the message is nothing but a traceback, or only leads up to one, the exception at its end is the error. */
function withoutTraceback(message: string): string {
  const lead = message.replace(TRACEBACK, '').trim();
  if (!lead) return message.match(/^[\w.]+(?:: .*)?$/gm)?.at(-1) ?? '';
  const exception = lead.endsWith(':') && TRACEBACK.exec(message)?.[0].match(EXCEPTION)?.at(-1);
  return exception ? `${lead}\n${exception}` : lead;
}

/** Without stack traces and the ids of the request. */
export const withoutDiagnostics = (message: string): string =>
  withoutTraceback(message)
    .replace(JAVA_FRAMES, '')
    .replace(RUST_FRAMES, '')
    .replace(REQUEST_IDS, '')
    .replace(JOB_LINK, '');

export const queryIdIn = (message: string): string | null =>
  (/[( ](?:sfqid|query_id)=([\w-]+)\)/.exec(message) ?? BIGQUERY_JOB.exec(message))?.[1] ?? null;

/** What went wrong, without the node's name, paths, the call stack, a query plan or quoted SQL. */
export function gistOf(message: string, keepsHeading = false): string {
  const said = withoutDiagnostics(message).slice(0, 20_000);
  const lines = said
    .slice(0, sparkPlanAt(said))
    .replace(ADAPTER_ERROR, '')
    .replace(PREAMBLE, '')
    .split('\n')
    .map((line) => line.trim())
    .filter(
      (line) =>
        line &&
        (keepsHeading || !ERROR_HEADING.test(line)) &&
        !ERROR_TRAILER.test(line) &&
        !BATCH_SUMMARY.test(line),
    );
  return (lines.join('\n').replace(EXCERPT, '').trim() || message.trim()).slice(0, 600);
}

/** The same for two occurrences of one error, whatever their positions, counts and ids. */
export const signatureOf = (message: string): string =>
  gistOf(message)
    .replace(/\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b(?!\d{6} \()\d+\b/g, '#')
    .replace(/# results?\b/, '# results');

/** The ways in which opening a connection fails. dbt logs a statement before it connects, so none was sent. */
export const UNREACHED =
  /\(0800[14]\)|unable to connect to the specified database|could not connect to (?:server|Snowflake)|Failed to connect to DB|Failed to login|Login failed for user|Login timeout expired|Failed to establish a new connection|connection to server .* failed|could not translate host name/i;

/** dbt reads the profile's private key as it connects, so this too comes after a statement that was never sent. */
export const KEY_UNREADABLE =
  /Could not deserialize key data|Unable to load PEM file|could not decrypt key|given but private key is/;

/** dbt 2.0 also calls a test failed when its SQL could not run. */
export const hasFoundRows = (status: string | null, message: string | null): boolean =>
  (status === 'fail' || status === 'warn' || /^Test failed(?: \(|: )/.test(message ?? '')) &&
  !BROKEN_TEST.test(message ?? '');

/** dbt 2.0's drivers, ODBC and Athena sign an error, whatever dbt then wraps it in. */
const SIGNED =
  /\[(?:Snowflake|BigQuery|mssql)\] |\[ODBC Driver \d+ for |\b[A-Z]+(?:_[A-Z]+)+: line \d+:\d+: |^ *(?:Binder|Catalog|Parser|Conversion) Error: /m;

/** True if the warehouse refused a statement. Some adapters call that a runtime error, and dbt-spark may pass it on bare. */
export const isFromWarehouse = (message: string): boolean =>
  ADAPTER_ERROR.test(message) ||
  ((SPARK_CLASS.test(message) ||
    SIGNED.test(message) ||
    /Database Error|Runtime Error in |DbDriverFailed|SQL compilation error|on-run-\w+(?:\.\d+)? failed, error:|Runtime Error\n\s*\w[\w ]* Error: /.test(
      message,
    )) &&
    !/Compilation Error (?:in|for) /.test(message));
