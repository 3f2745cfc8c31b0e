// Failures as dbt 2.0 and its previews log them, cut down to the lines that matter.

import { expect, test } from 'vitest';
import { libraryOf, logOf, runId, summaryOf } from '../../../support/fusion-log.js';
import { read } from '../../../support/log-reader.js';

const UNIT_TEST = 'unit_test.clinic.doubled.doubles';

const log = logOf(
  [
    '[debug]: Started rendering model main.pivoted',
    '[debug]: Query executed on node model.clinic.pivoted:\nselect distinct species from visits',
    '[info ]: Started running unit test main.doubles',
    `[debug]: Query executed on node ${UNIT_TEST}:\nselect 1`,
    '[info ]: Finished running [  0.03s] unit test main.doubles [fail]',
    '[info ]:     Failed [  0.09s] unit_test main_dbt_test__audit.doubles (models/schema.yml:9:11)',
    '[info ]: Test failed: doubles\n+-------+--------------+\n| Zelda | 14.0 -> 21.0 |\n1 row(s) differ.',
    '[info ]: Started running model main.owners',
    "[error]: [JinjaError (dbt1501)]: Error executing materialization macro 'dbt_duckdb.materialization_table_duckdb' for model model.clinic.owners: This model has an enforced contract that failed.",
    '[info ]: Finished running [  0.20s] model main.owners [error]',
    '[info ]:     Failed [  0.20s] model main.owners (table)',
    '[error]: [DbDriverFailed (dbt1308)]: Binder Error: Referenced column "species" not found in FROM clause!\n  --> models/pivoted.sql:1:28',
    '[debug]: Finished rendering [  1.03s] model main.pivoted [error]',
    '[info ]: Started running model main.pivoted',
    '[info ]: Finished running [  0.00s] model main.pivoted [skipped]',
    '[info ]:     Failed [  1.03s] model main.pivoted (view)',
  ],
  summaryOf('build', 'with 3 errors'),
  '[info ]: dbt-core 2.0.0-alpha.4',
);

const results = {
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
    dbt_version: '2.0.0-alpha.4',
    invocation_id: runId,
  },
  results: [
    { unique_id: UNIT_TEST, status: 'error', message: 'Error' },
    {
      unique_id: 'model.clinic.owners',
      status: 'error',
      message: 'This model has an enforced contract that failed.',
    },
    {
      unique_id: 'model.clinic.pivoted',
      status: 'error',
      message: 'Binder Error: Referenced column "species"',
    },
  ],
};

test("each error is its node's alone, and a unit test's rows come from the log", async () => {
  const files = {
    'logs/dbt.log': log,
    'target/run_results.json': JSON.stringify(results),
  };
  const { client } = await libraryOf(files);
  const { causes, explained, rerun } = await client.failures.incident({ runId, masked: false });
  expect(causes).toMatchObject([
    { name: 'doubles', kind: { name: 'code' }, gist: expect.stringContaining('14.0 -> 21.0') },
    { name: 'pivoted', phase: 'compile' },
    { name: 'owners', kind: { reason: expect.stringContaining('contract') } },
  ]);
  expect(rerun.isPartial).toBe(true);
  expect(JSON.stringify(await client.failures.incident({ runId, masked: true }))).not.toMatch(/Zelda|21\.0 /);
  expect(explained[1].sent.text).toContain('distinct species');
});

function resultsIn(lines, opening) {
  const [{ results, nodeNames }] = read(logOf(lines, undefined, opening));
  return results.map(({ slot, status, durationSeconds }) => [nodeNames[slot], status, durationSeconds]);
}

test('the released dbt 2.0 gives a duration at the end of a result, or none', () => {
  expect(
    resultsIn(
      [
        '[info ]:  Succeeded model DEV.piers (view) [1 of 5 in 5m 1s]',
        '[info ]:     Failed model DEV.trips (table) [2 of 5 in 1.66s]',
        '[info ]:    Skipped test  unique_trips_id [3 of 5]',
        '[info ]:     Passed test  unique_piers_id (Statically checked)',
        '[info ]:      Stale source port.tides (last updated 2days 3h ago) [0.25s]',
        '[info ]: Skipped model fares',
      ],
      '[info ]: dbt-oss 2.0.5',
    ),
  ).toEqual([
    ['model DEV.piers', 'success', 301],
    ['model DEV.trips', 'error', 1.66],
    ['test unique_trips_id', 'skipped', null],
    ['test unique_piers_id', 'pass', null],
    ['source port.tides', 'error', 0.25],
  ]);
});

test('a test that found rows has failed, though its result is logged first', () => {
  expect(
    resultsIn([
      '[info ]:     Failed [  0.39s] test  DEV_dbt_test__audit.unique_trips_id',
      '[debug]: Finished running [  0.35s] test DEV_dbt_test__audit.unique_trips_id [fail]',
    ]),
  ).toEqual([['test DEV_dbt_test__audit.unique_trips_id', 'fail', 0.39]]);
});

async function incidentIn(lines, files = {}) {
  const { client } = await libraryOf({ 'logs/dbt.log': logOf(lines), ...files });
  return client.failures.incident({ runId, masked: false });
}

const BROKEN = 'test.ferry.no_free_trips';
const brokenTest = [
  '[info ]: Started running model DEV.piers',
  '[info ]: Started running test DEV_dbt_test__audit.no_free_trips',
  `[debug]: Query executed on node ${BROKEN}:\nselect\n  fair\nfrom trips`,
  `[error]: Error materializing test ${BROKEN} (target/run/ferry/tests/no_free_trips.sql)\n  [Snowflake] 000904 (42000): SQL compilation error: error line 2 at position 2\n  invalid identifier 'FAIR'\n  (in run/ferry/tests/no_free_trips.sql:1:1). Treating as failing test.`,
  '[info ]: Finished running [  1.01s] test DEV_dbt_test__audit.no_free_trips [fail]',
  '[info ]:     Failed test  no_free_trips (tests/no_free_trips.sql) [1 of 2 in 1.01s]',
  '[info ]: Test failed (1 failed row(s)): no_free_trips',
  '[info ]:  Succeeded model DEV.piers (view) [2 of 2 in 1.20s]',
];
const brokenResult = { unique_id: BROKEN, status: 'fail', message: 'Error', failures: 1 };

test.each([
  ['alone', {}],
  ['with results', { 'target/run_results.json': JSON.stringify({ ...results, results: [brokenResult] }) }],
])('a test whose SQL was refused found no rows, by its log %s', async (_, files) => {
  expect((await incidentIn(brokenTest, files)).explained).toMatchObject([
    { cause: { node: BROKEN, kind: { name: 'code' } }, sent: { line: 2 } },
  ]);
});

test("the errors of dbt's own analysis belong to the node whose file they name", async () => {
  const { explained } = await incidentIn([
    '[debug]: Started analyzing model DEV.trips',
    '[error]: [UnresolvedIdentifier (dbt0227)]: No column FAIR found. Available are FARE\n  --> models/trips.sql:2:3',
    '[error]: [UnresolvedIdentifier (dbt0227)]: No column PEER found. Available are FARE\n  --> models/trips.sql:3:3',
    '[debug]: Finished analyzing [  0.08s] model DEV.trips [error]',
    '[info ]:     Failed model DEV.trips (view) [1 of 1 in 0.10s]',
  ]);
  expect(explained).toMatchObject([
    { cause: { name: 'trips', phase: 'compile' }, message: expect.stringMatching(/FAIR.*PEER/s) },
  ]);
});

const rendering = (alias) => `[debug]: Started rendering model DEV.${alias}`;
const compiled = (name) =>
  `[debug]: Compiled SQL for node model.ferry.${name} at target/compiled/${name}.sql`;
const rendered = (alias) => `[debug]: Finished rendering [  0.01s] model DEV.${alias} [success]`;
const failed = (alias) => `[info ]:     Failed model DEV.${alias} (table) [1.03s]`;

test('a model with an alias is one node, under its own name', async () => {
  const { explained, rerun } = await incidentIn([
    ...[rendering('crossings'), rendering('piers'), compiled('trips'), rendered('crossings')],
    '[info ]: Started running model DEV.crossings',
    '[debug]: Query executed on node model.ferry.trips:\ncreate table crossings as select 1 / 0',
    '[error]: [DbDriverFailed (dbt1308)]: Database Error in model crossings (target/run/crossings.sql)\n  Division by zero',
    failed('crossings'),
  ]);
  expect(explained).toMatchObject([
    { cause: { node: 'model.ferry.trips' }, sent: { text: expect.stringContaining('1 / 0') } },
  ]);
  expect(JSON.stringify(rerun)).toContain('--select trips');
});

test('two aliases that are rendered at once get no id', () => {
  const lines = [compiled('trips'), compiled('piers'), rendered('docks'), rendered('crossings')];
  expect(resultsIn([...lines, failed('docks')])).toEqual([['model DEV.docks', 'error', 1.03]]);
});
