// dbt's wording of errors, where more than one reader depends on it. DuckDB's RE2 runs the first six patterns too.

/** The start of the line with which a node's own thread reports its error. */
export const NODE_ERROR =
  /^(?:\[ERROR\]: )?(?:\w[\w ]{0,30} Error in |Unhandled error while|Internal error executing)/;

/** The start of the debug line in which an adapter passes on the warehouse's refusal. */
export const ADAPTER_ERROR = /^\w+ adapter: \w+ error: /;

/** dbt 2.0's heading above the rows in which a unit test differs. */
export const UNIT_TEST_DIFF = /^Test failed: (\S+)\n/;

/** dbt 2.0's heading above the error of a test whose SQL was refused. It goes on to call that test failed. */
export const BROKEN_TEST = /Error materializing test /;

/** Up to dbt 1.8 a failed project hook has no result, and the summary names only its stage. */
export const STAGE_FAILED = /^ *(on-run-\w+) failed, error:/;

/** The start of the only line that has the error of a function's overload. */
export const OVERLOAD_ERROR = /^Overload \d+ of \d+ ERROR creating function (\S+) overload /;

/** All that the result of a microbatch model, or of a function with overloads, says of its errors. */
export const BATCH_SUMMARY = /^(?:(?:PARTIAL SUCCESS|ERROR)(?: \(\d+\/\d+\))?|PARTIAL SUCCESS \w+)$/;

/** The lines that dbt puts above and below a warehouse's error. */
export const ERROR_HEADING =
  /^(?:(?:\[[^\]\n]{1,60}\]:? ){0,2}\w[\w ]{0,30} Error(?: in \w+ .*)?|(?:\S+\.)?on-run-\w+(?:\.\d+)? failed, error:|Overload \d+ of \d+ ERROR [^:]+: \w+ Error)$/;
export const ERROR_TRAILER =
  /^(?:(?:\[ERROR\]: )?Unhandled error while|Exception on worker thread|An error occurred while calling o\d|compiled (?:code|SQL) at |> (?:in|called by) |\(in \S+\)(?:\. Treating as failing test\.)?$|--> |Error materializing test \S+ \(\S+\)$|:?HTTPDriver for \S+ re\w+ [\w ]+\)?$)/i;

/** The job's id in a link to BigQuery's console. */
export const BIGQUERY_JOB = /&j=bq:[\w-]+:([\w-]+)/;

/** Postgres puts this below the text of a function's own `raise` or `assert`. */
export const RAISED_IN_SQL = /^ *CONTEXT: {2}PL\/pgSQL function .* at (?:RAISE|ASSERT)$/m;

/** Spark and Databricks begin an error with its class, such as `[CAST_INVALID_INPUT]`. */
export const SPARK_CLASS = /(?<!\S)\[([A-Z][A-Z\d]*_[A-Z\d_.]{1,200})\](?= )/;

/** Spark gives a position in this form only while it analyses a statement, before it has read a row. */
export const SPARK_ANALYSIS = /[;(] ?line (\d+),? pos (\d+)/;

/** Where the query plan begins that Spark prints below such an error, with the statement's literals unquoted. */
export function sparkPlanAt(message: string): number | undefined {
  const branch = message.search(/^ *[+:]- [\w'~!]/m);
  const end = message.indexOf(';\n');
  return end >= 0 && end < branch ? end + 1 : undefined;
}

export const CONTRACT_FAILED = 'has an enforced contract that failed';
export const RAGGED_SEED = /Row \d+ has \d+ values, but Table only has/;
export const SCHEMA_CHANGED = 'schemas on this incremental model are out of sync';
