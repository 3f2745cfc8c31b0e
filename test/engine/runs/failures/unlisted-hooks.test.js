// Up to dbt 1.8 a failed project hook has no result. The lines are worded as dbt 1.7 logs them.

import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { emptyLibrary, zipOf } from '../../../support/library.js';

const REFUSED = 'Database Error in model b (models/b.sql)\n  column "nope" does not exist';
const LINES = [
  ['info', 'Running with dbt=1.7.19'],
  ['debug', "running dbt with arguments {'invocation_command': 'dbt run'}"],
  ['info', 'Found 1 model, 2 operations, 401 macros'],
  ['debug', 'Writing injected SQL for node "operation.shop.shop-on-run-start-0"'],
  ['info', '1 of 1 START hook: shop.on-run-start.0 ..... [RUN]'],
  ['debug', 'On master: select absent'],
  ['info', 'Database error while running on-run-start'],
  ['debug', 'Began running node model.shop.b', 'Thread-1 ('],
  ['error', '1 of 1 ERROR creating sql view model main.b ..... [ERROR in 0.10s]', 'Thread-1 ('],
  ['debug', 'Finished running node model.shop.b', 'Thread-1 ('],
  ['info', 'Database error while running on-run-end'],
  ['info', 'Finished running 1 view model in 0.56s.'],
  ['error', `  ${REFUSED}`],
  ['error', '  on-run-start failed, error:\n column "absent" does not exist\nLINE 1: select absent\n  ^'],
  ['error', '  on-run-end failed, error:\n Not today'],
  ['debug', 'Command `dbt run` failed at 08:00:01.000000 after 1.00 seconds'],
];

const [ALONE, WITH_RESULTS] = [1, 2].map((last) => `00000000-0000-4000-8000-00000000000${last}`);
const logOf = (id) =>
  `\n\n${'='.repeat(30)} 08:00:00.000000 | ${id} ${'='.repeat(30)}\n${LINES.map(
    ([level, text, thread = 'MainThread'], at) =>
      `08:00:00.${100_000 + at} [${level.padEnd(5)}] [${thread}]: ${text}\n`,
  ).join('')}`;

const RESULTS = JSON.stringify({
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v5.json',
    ...{ dbt_version: '1.7.19', invocation_id: WITH_RESULTS, generated_at: '2026-01-01T08:00:00.5Z' },
  },
  args: { which: 'run' },
  results: [{ unique_id: 'model.shop.b', status: 'error', message: REFUSED }],
});

const library = emptyLibrary();
afterAll(library.close);
beforeAll(async () => {
  const zip = `${library.folder}.zip`;
  const log = logOf(ALONE) + logOf(WITH_RESULTS);
  writeFileSync(zip, zipOf({ 'logs/dbt.log': log, 'target/run_results.json': RESULTS }));
  await library.import(zip);
});

test.each([
  ['a log alone', ALONE],
  ['a log beside run_results.json', WITH_RESULTS],
])('%s gives each failed hook as a cause, next to a failed model', async (_, runId) => {
  const { explained } = await library.client.failures.incident({ runId, masked: false, most: 10 });
  expect(explained.map(({ cause }) => [cause.node, cause.gist])).toEqual([
    ['operation.shop.shop-on-run-start-0', 'column "absent" does not exist'],
    ['model.shop.b', 'column "nope" does not exist'],
    ['operation on-run-end', 'Not today'],
  ]);
  expect(explained[0]).toMatchObject({
    cause: { step: 'on-run-start', kind: { name: 'code' } },
    sent: { text: 'select absent', line: 1 },
  });
  expect(explained[2].cause.step).toBe('on-run-end');
});
