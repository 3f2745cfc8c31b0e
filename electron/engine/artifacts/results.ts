import { hasFailed } from '../../../shared/statuses.ts';
import { cleanText } from '../logs/clean-text.ts';
import { commandOf, typedCommand } from '../logs/commands.ts';
import { threadName } from '../logs/line-heads.ts';
import { parseInstant, SECOND } from '../logs/record.ts';
import { optionsOfArgs } from '../logs/run-options.ts';
import { type ArtifactFacts, type ArtifactOutput, digestOf, stageText } from './artifact.ts';
import { asList, asNumber, asObject, asText, type JsonObject } from './lenient.ts';

function timingOf(result: JsonObject) {
  const steps = asList(result.timing).flatMap((entry) => {
    const { name, started_at, completed_at } = asObject(entry);
    const [from, to] = [parseInstant(started_at), parseInstant(completed_at)];
    return from === null ? [] : [{ name, from, to, seconds: to === null ? null : (to - from) / SECOND }];
  });
  const [compile, execute] = ['compile', 'execute'].map((name) => steps.find((step) => step.name === name));
  // dbt 2.0 gives both steps the times of the whole node.
  const isSplit = compile?.from !== execute?.from || compile?.seconds !== execute?.seconds;
  return {
    started_at: steps[0]?.from ?? null,
    ended_at: steps.at(-1)?.to ?? null,
    compile_s: isSplit ? compile?.seconds : null,
    run_s: isSplit ? execute?.seconds : null,
  };
}

/** Where the driver gives no count, as DuckDB's does for a new table, dbt 2.0.6 writes zero. Only 2.0 has `message`. */
const hasMadeUpZero = ({ message, rows_affected, query_id }: JsonObject) =>
  message === 'SUCCESS 0' && rows_affected === 0 && !query_id;

function rowOf(result: JsonObject, output: ArtifactOutput) {
  const response = asObject(result.adapter_response);
  // In 0.19 a test's message is its count of failing rows.
  const message = asText(result.message ?? result.error);
  const thread = asText(result.thread_id);
  const rowsAffected = hasMadeUpZero(response) ? null : asNumber(response.rows_affected);
  return {
    node: asText(result.unique_id),
    status: asText(result.status)?.toLowerCase() ?? 'unknown',
    message: message && output.masker.text(message),
    failures: asNumber(result.failures ?? result.message),
    duration_s: asNumber(result.execution_time),
    thread: thread && threadName(thread),
    ...timingOf(result),
    rows_affected: rowsAffected !== null && rowsAffected >= 0 ? rowsAffected : null,
    query_id: asText(response.query_id ?? response.job_id),
    adapter_response: output.masker.json(response),
    // dbt writes the year 1 for a source that is empty or has no load time.
    loaded_at: asText(result.max_loaded_at)?.startsWith('0001-') ? null : parseInstant(result.max_loaded_at),
    age_s: asNumber(result.max_loaded_at_time_ago_in_s),
    compiled_id: stageText(asText(result.compiled_code), output),
  };
}

/** dbt colours a unit test's rows and a warning even in its artifacts. A code may have hidden a secret from the masker. */
const uncoloured = (message: string | null, { masker }: ArtifactOutput) =>
  message?.includes('\x1b') ? masker.text(cleanText(message).trim()) : message;

const isStandIn = ({ status, message, thread_id }: JsonObject) =>
  status === 'error' && message === 'Compilation Error' && thread_id === 'main';

/** dbt 1.x fails a run that skipped a node. An ephemeral model that did not compile leaves no other trace here. */
const hidesFailure = ({ metadata }: JsonObject, results: ReturnType<typeof rowOf>[]) =>
  asText(asObject(metadata).dbt_version)?.startsWith('1.') &&
  results.some(({ node, status }) => status === 'skipped' && !node?.startsWith('exposure.'));

/** run_results.json, sources.json and freshness.json, which list their results alike. */
export function readResults(artifact: JsonObject, output: ArtifactOutput): ArtifactFacts {
  const listed = asList(artifact.results).map(asObject);
  const results = listed.map((result) => rowOf(result, output));
  const lines = results.map((row, seq) => {
    // The digest may become the run's id, so it keeps the message as dbt wrote it.
    const shown = { ...row, message: uncoloured(row.message, output) };
    // dbt 2.0 does not time a check of freshness, and writes zero.
    if (row.age_s !== null && row.duration_s === 0) shown.duration_s = null;
    output.rows.add('results', { part: output.part, seq, ...shown });
    return JSON.stringify([
      row.node,
      row.status,
      row.message,
      row.failures,
      row.duration_s,
      row.started_at,
      row.compiled_id,
    ]);
  });
  const args = asObject(artifact.args);
  const commandLine = asText(args.invocation_command);
  const typed = commandLine && commandOf(commandLine);
  const which = asText(args.which ?? args.command);
  const starts = results.flatMap(({ started_at }) => started_at ?? []);
  const digest = digestOf(lines);
  return {
    digest,
    // dbt 2.0 writes both: freshness.json has the results of sources.json, and those of models too.
    claim: listed.some((result) => result.criteria)
      ? digestOf(lines.filter((line) => line.startsWith('["source.')))
      : digest,
    weight: results.length,
    command: typed || (which && typedCommand(which)),
    retriedCommand: typed === 'retry' && which && which !== typed ? typedCommand(which) : null,
    commandLine: typed ? output.masker.text(commandLine) : null,
    options: optionsOfArgs(JSON.parse(output.masker.json(args))),
    target: asText(args.target),
    targetPath: asText(args.target_path),
    status:
      results.some(({ status }) => hasFailed(status)) || hidesFailure(artifact, results)
        ? 'error'
        : 'success',
    listsRuntimeErrors: results.some(({ status }) => status === 'runtime error'),
    listsStandIns: listed.length > 0 && listed.every(isStandIn),
    workedAt: starts.length === 0 ? null : starts.reduce((a, b) => Math.min(a, b)),
  };
}
