// Runs whose logs print no result for some of their nodes. The lines are worded as dbt 1.12 logs them.

import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { emptyLibrary, zipOf } from '../../../support/library.js';

const MAIN = 'MainThread';
const [ONE, TWO] = ['Thread-1 (', 'Thread-2 ('];
const refused = (name) =>
  `Database Error in model ${name} (models/${name}.sql)\n  column "nope" does not exist`;
const began = (thread, name, ...steps) =>
  ['running', ...steps].map((step) => [thread, `Began ${step} node model.shop.${name}`]);
const executing = (thread, name) => began(thread, name, 'compiling', 'executing');
const finished = (thread, name) => [thread, `Finished running node model.shop.${name}`];
const wrote = (thread, name) => [thread, `Writing runtime sql for node "model.shop.${name}"`];
const fatal = (text) => [MAIN, `[ERROR]: Encountered an error:\n${text}`, 'error'];

const WRITES = [
  'create or replace iceberg table a.b',
  'create interactive table a.b',
  'create global temporary view b',
  'insert overwrite table a.b',
  'insert overwrite into a.b',
  'insert into table a.b',
];

const RUNS = {
  'run --select b': [
    ...executing(ONE, 'b'),
    ...WRITES.flatMap((sql) => [
      [ONE, `On model.shop.b: ${sql} (x) select 1`],
      [ONE, 'SQL status: OK in 0.010 seconds'],
    ]),
    [ONE, 'On model.shop.b: select nope'],
    [ONE, refused('b')],
    [ONE, '1 of 1 ERROR creating sql table model main.b ..... [ERROR in 0.10s]', 'error'],
    finished(ONE, 'b'),
  ],
  compile: [
    ...executing(ONE, 'a'),
    finished(ONE, 'a'),
    ...began(ONE, 'ephemeral', 'compiling'),
    finished(ONE, 'ephemeral'),
    ...began(TWO, 'cut', 'compiling'),
    ...began(ONE, 'b', 'compiling'),
    [ONE, refused('b')],
    finished(ONE, 'b'),
    [MAIN, "Connection 'master' was properly closed."],
    fatal(`Runtime Error\n  ${refused('b')}`),
  ],
  clone: [
    ...executing(ONE, 'found'),
    finished(ONE, 'found'),
    ...executing(ONE, 'made'),
    [ONE, 'On "model.shop.made": cache miss for schema "dbt.prod", this is inefficient'],
    wrote(ONE, 'made'),
    finished(ONE, 'made'),
    ...executing(ONE, 'b'),
    [ONE, refused('b')],
    finished(ONE, 'b'),
  ],
  'run --fail-fast': [
    ...executing(ONE, 'b'),
    [ONE, refused('b')],
    [ONE, '1 of 3 ERROR creating sql view model main.b ..... [ERROR in 0.10s]', 'error'],
    finished(ONE, 'b'),
    [MAIN, 'Done. PASS=0 WARN=0 ERROR=1 SKIP=2 NO-OP=0 REUSED=0 TOTAL=3', 'info'],
  ],
  build: [
    ...executing(ONE, 'b'),
    [ONE, 'On model.shop.b: BEGIN'],
    [ONE, 'On model.shop.b: create table b as select 1'],
    [ONE, 'SQL status: SELECT 1 in 0.010 seconds'],
    [ONE, 'On model.shop.b: COMMIT'],
    [ONE, 'On model.shop.b: COMMIT'],
    [ONE, 'Postgres adapter: Postgres error: server closed the connection unexpectedly'],
    [ONE, 'On model.shop.b: ROLLBACK'],
    [ONE, 'Database Error in model b (models/b.sql)\n  server closed the connection unexpectedly'],
    [ONE, '1 of 1 ERROR creating sql table model main.b ..... [ERROR in 0.10s]', 'error'],
    finished(ONE, 'b'),
  ],
  'run --select days': [
    ...executing(ONE, 'days'),
    [ONE, 'Batch 2 of 3 ERROR creating batch 2026-01-02 of main.days ..... [ERROR in 0.06s]', 'error'],
    [ONE, '1 of 1 OK created sql microbatch model main.days ..... [SUCCESS in 1.72s]', 'info'],
    finished(ONE, 'days'),
  ],
  'run --select weeks': [
    ...executing(ONE, 'weeks'),
    [ONE, 'Batch 1 of 1 ERROR creating batch 2026-01-05 of main.weeks ..... [ERROR in 0.06s]', 'error'],
    [ONE, '1 of 1 ERROR creating sql microbatch model main.weeks ..... [ERROR in 0.10s]', 'error'],
    finished(ONE, 'weeks'),
  ],
  run: [
    ...executing(ONE, 'days'),
    ...executing(ONE, 'days'),
    [ONE, refused('days')],
    finished(ONE, 'days'),
    ...began(ONE, 'days'),
    [ONE, 'Batch 2 of 2 SKIP batch 2026-01-02 of main.days ..... [SKIPPED in 0.00s]', 'info'],
    finished(ONE, 'days'),
    [ONE, '1 of 1 ERROR creating sql microbatch model main.days ..... [ERROR in 0.10s]', 'error'],
    finished(ONE, 'days'),
  ],
};

const idOf = (command) => `00000000-0000-4000-8000-00000000000${Object.keys(RUNS).indexOf(command)}`;

const logOf = (command) =>
  `\n\n${'='.repeat(30)} 08:00:00.000000 | ${idOf(command)} ${'='.repeat(30)}\n${[
    [MAIN, 'Running with dbt=1.12.0', 'info'],
    [MAIN, `running dbt with arguments {'invocation_command': 'dbt ${command}'}`],
    [MAIN, 'Found 4 models, 481 macros', 'info'],
    ...RUNS[command],
    [MAIN, `Command \`dbt ${command.split(' ')[0]}\` failed at 08:00:01.000000 after 1.00 seconds`],
  ]
    .map(
      ([thread, text, level = 'debug'], at) =>
        `08:00:00.${100_000 + at} [${level.padEnd(5)}] [${thread}]: ${text}\n`,
    )
    .join('')}`;

const CLONE_CONSOLE = [
  'Running with dbt=1.12.0',
  'Found 4 models, 481 macros',
  'Completed with 1 error, 0 partial successes, and 0 warnings:',
  '[ERROR]: in model b (models/b.sql)',
  `  ${refused('b')}`,
  'Done. PASS=3 WARN=0 ERROR=1 SKIP=0 NO-OP=0 REUSED=0 TOTAL=4',
]
  .map((text) => `09:00:00  ${text}\n`)
  .join('');

const ALONE = '00000000-0000-4000-8000-0000000000aa';
const SKIPS_ALONE = JSON.stringify({
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
    ...{ dbt_version: '1.11.7', invocation_id: ALONE, generated_at: '2026-01-01T06:00:00Z' },
  },
  args: { which: 'run' },
  results: [
    {
      ...{ unique_id: 'model.shop.b', status: 'skipped' },
      message:
        'Compilation Error in model.shop.b, caused by compilation error in referenced ephemeral model model.shop.a',
    },
  ],
});

const library = emptyLibrary();
afterAll(library.close);
const incident = (runId) => library.client.failures.incident({ runId, masked: false, most: 1 });
const causesIn = ({ causes }) => causes.map(({ name, status, phase }) => [name, status, phase]);

beforeAll(async () => {
  const files = {
    'logs/dbt.log': Object.keys(RUNS).map(logOf).join(''),
    'clone.txt': CLONE_CONSOLE,
    'alone/run_results.json': SKIPS_ALONE,
  };
  const zip = `${library.folder}.zip`;
  writeFileSync(zip, zipOf(files));
  await library.import(zip);
});

test('a failed batch is named where dbt calls its model a success, or its error is unknown', async () => {
  const { run } = await incident(idOf('run --select days'));
  expect(run.notices).toContainEqual({
    tone: 'warning',
    text: expect.stringContaining('batch 2026-01-02 of main.days failed'),
  });
  expect((await incident(idOf('run --select weeks'))).causes[0].batches).toEqual(['2026-01-05']);
});

test('a compile that stops blames its node first, and is run again whole', async () => {
  const found = await incident(idOf('compile'));
  expect(await library.pairs(`select node, status from results where run_id = '${idOf('compile')}'`)).toEqual(
    {
      'model.shop.a': 'success',
      'model.shop.b': 'error',
    },
  );
  expect(causesIn(found)).toEqual([
    ['b', 'error', 'compile'],
    ['cut', null, 'compile'],
  ]);
  expect(found.rerun).toMatchObject({ dbt: 'dbt compile', isPartial: false });
});

test("a clone's log tells what it made, and a cache miss is no statement", async () => {
  const found = await incident(idOf('clone'));
  expect(causesIn(found)).toEqual([['b', 'error', 'run']]);
  expect(found.written.map(({ name }) => name)).toEqual(['made']);
  expect(found.rerun.dbt).toBe('dbt clone --select b');
  expect(await library.values(`select sql from statements where run_id = '${idOf('clone')}'`)).toEqual([]);
});

test("a clone's console gives its summary's error", async () => {
  const [runId] = await library.values('select run_id from runs where command is null');
  expect((await incident(runId)).explained[0].message).toBe(
    `[ERROR]: in model b (models/b.sql)\n  ${refused('b')}`,
  );
});

test('the rerun leaves out none of the nodes that --fail-fast held back', async () => {
  const { rerun } = await incident(idOf('run --fail-fast'));
  expect(rerun).toMatchObject({ dbt: 'dbt run --fail-fast', isPartial: false });
});

test('a COMMIT whose connection was lost is not said to be undone', async () => {
  const [{ wrote }] = (await incident(idOf('build'))).explained;
  expect(wrote).toMatchObject([{ action: 'create table b', endedBy: null, isLeftOpen: false }]);
});

test('batches that were skipped do not move the failure into the compile phase', async () => {
  expect(causesIn(await incident(idOf('run')))).toEqual([['days', 'error', 'run']]);
});

test('a write is named with its table, of whatever kind that is', async () => {
  const [{ wrote }] = (await incident(idOf('run --select b'))).explained;
  expect(wrote.map(({ action }) => action)).toEqual(WRITES);
});

test('results that hold only skips are of a failed run', async () => {
  const found = await incident(ALONE);
  expect([found.run.status, causesIn(found)]).toEqual(['error', [['a', 'error', 'compile']]]);
});
