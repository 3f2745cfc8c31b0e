import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  fileOf,
  filesIn,
  formatFacts,
  formatZip,
  libraryWith,
  readJson,
  sampleZip,
  sharedLibrary,
  zipOf,
} from '../../support/library.js';
import { root } from '../../support/reference.js';

const MODEL = 'model.bakery.stg_loaves';
const [earlier, later] = formatFacts['daily-2.zip'].invocations.map(({ run_id }) => run_id);
const sample = sharedLibrary(sampleZip).client;
const newest = readJson(join(root, 'fixtures/sample/expected.json')).at(-1).run_id;

test("a node's three kinds of SQL each say where they come from", async () => {
  expect(await sample.runs.node({ runId: newest, node: 'model.pedalpoint.stg_bikes' })).toMatchObject({
    source: { text: expect.stringContaining('{{ ref('), from: 'manifest.json' },
    compiled: { text: expect.stringContaining('"raw_bikes"'), from: 'manifest.json' },
    runSql: {
      text: expect.stringContaining('create view'),
      from: 'target/run/pedalpoint/models/staging/stg_bikes.sql',
    },
    parents: ['seed.pedalpoint.raw_bikes'],
  });
});

test('a skipped node has no run SQL, whatever an earlier run left in target/', async () => {
  const [{ node }] = (await sample.runs.nodes({ runId: newest, group: 'skipped', search: 'model' })).rows;
  expect(await sample.runs.node({ runId: newest, node })).toMatchObject({
    compiled: { text: null },
    runSql: { text: null },
  });
});

test("a file in target/ that a later run wrote is not shown as an earlier run's", async () => {
  const written = {
    'target/run/bakery/models/stg_loaves.sql': 'later',
    'target/compiled/bakery/models/stg_loaves.sql': 'later',
  };
  const { client } = await libraryWith(
    fileOf('a.zip', zipOf({ ...filesIn(formatZip('daily-2')), ...written })),
  );
  expect(await client.runs.node({ runId: later, node: MODEL })).toMatchObject({ runSql: { text: 'later' } });
  expect(await client.runs.node({ runId: earlier, node: MODEL })).toMatchObject({
    source: { from: expect.stringContaining("not this run's") },
    compiled: { text: null },
    runSql: { text: expect.stringContaining('create view'), from: 'every statement in the log' },
  });
});

test('a run is found by its id, its query id or a prefix that only it has', async () => {
  const [{ runId, queryId }] = (await sample.runs.list({})).rows;
  for (const name of [runId.slice(0, 7), runId.toUpperCase(), queryId, `query_id_${queryId}`]) {
    expect(await sample.runs.get({ runId: name })).toMatchObject({ runId });
  }
  await expect(sample.runs.get({ runId: '' })).rejects.toThrow('fits several runs');
  await expect(sample.runs.get({ runId: 'zz' })).rejects.toThrow('has no run "zz"');
});

test('a run whose artifacts were left over points to the later run that failed', async () => {
  const { 'target/manifest.json': _, ...files } = filesIn(formatZip('killed'));
  const { client, report } = await libraryWith(fileOf('a.zip', zipOf(files)));
  expect(await client.runs.get({ runId: report.runToOpen })).toMatchObject({
    command: 'seed',
    laterFailure: { command: 'run' },
  });
});
