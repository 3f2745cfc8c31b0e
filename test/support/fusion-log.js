// Logs and artifacts in the wording of dbt 2.0, whose releases cannot be recorded offline.

import { fileOf, libraryWith, zipOf } from './library.js';
import { read } from './log-reader.js';

export const runId = '00000000-0000-4000-8000-000000000001';
const RULE = '='.repeat(20);

export const summaryOf = (command, outcome) =>
  `${RULE} Execution Summary ${RULE}\nFinished '${command}' ${outcome} for target 'prod' [1m 2s]`;

export const logOf = (lines, summary = summaryOf('build', 'with 1 error'), opening = '[info ]: dbt 2.0.6') =>
  [
    `${RULE} 2027-01-08T10:00:00.000000Z | ${runId} ${RULE}`,
    ...[opening, ...lines].map((line, at) => `10:00:${10 + at}.000000 ${line}`),
    `10:01:02.000000 [info ]: \n${summary}\n`,
  ].join('\n');

export const artifactOf = (schema, results, rest = {}) =>
  JSON.stringify({
    metadata: {
      dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
      dbt_version: '2.0.6',
      generated_at: '2027-01-08T10:01:01Z',
      invocation_id: runId,
    },
    results,
    ...rest,
  });

export const libraryOf = (files) => libraryWith(fileOf('run.zip', zipOf(files)));

/** The log's one run, with each node's status and message by its name. */
export function runIn(log) {
  const [run] = read(log);
  const by = (field) =>
    Object.fromEntries(run.results.map((result) => [run.nodeNames[result.slot], result[field]]));
  return { ...run, statuses: by('status'), messages: by('message'), seconds: by('durationSeconds') };
}
