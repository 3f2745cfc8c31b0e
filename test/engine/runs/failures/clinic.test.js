// Real dbt runs on PostgreSQL. fixtures/README.md lists them.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  copiedLibrary,
  fileOf,
  filesIn,
  folderOf,
  readJson,
  sharedLibrary,
  textOf,
} from '../../../support/library.js';
import { root } from '../../../support/reference.js';

const zip = join(root, 'fixtures/clinic/clinic.zip');
const runs = readJson(join(root, 'fixtures/clinic/expected.json'));
const OTHER_ID = '00000000-0000-4000-8000-000000000001';

const library = sharedLibrary(zip);

const incidentOf = (name, masked = false) => library.client.failures.incident({ runId: runs[name], masked });
const explained = (name, node) => library.client.failures.explain({ runId: runs[name], node });

/** The log alone of a run, as that of another run. */
async function withLogOf(name, edit = (text) => text) {
  const text = textOf(filesIn(zip)[`${name}/logs/dbt.log`]).replaceAll(runs[name], OTHER_ID);
  const own = await copiedLibrary(zip);
  await own.import(fileOf('dbt.log', edit(text)));
  return own.client.failures.incident({ runId: OTHER_ID, masked: false });
}

test('each failure gets its kind', async () => {
  const { causes } = await library.client.failures.overview({ runId: runs.broken });
  expect(Object.fromEntries(causes.map(({ name, kind }) => [name, kind.reason]))).toEqual({
    debts: 'A function or a block of SQL raised it, in words of its own.',
    doubles_fees: 'The model gave other rows than the unit test expects.',
    dropped: 'The connection to the warehouse was lost.',
    mixed: 'The warehouse could not compile the SQL.',
    pets: 'A value or a row did not fit.',
  });
});

test("a unit test's rows show without colour codes, and no row leaves in a report", async () => {
  const { message } = await explained('broken', 'unit_test.clinic.doubled.doubles_fees');
  expect(message).toBe('actual differs from expected:\n\n@@,owner,fee\n→ ,Zelda,14→21');
  expect(JSON.stringify(await incidentOf('broken', true))).not.toMatch(/Zelda|Marla|Biscuit|owes/);
});

test('a COMMIT that is refused is the failing statement, and commits nothing', async () => {
  const { sent, wrote } = await explained('broken', 'model.clinic.pets');
  expect(sent.text).toBe('COMMIT');
  expect(wrote.map(({ endedBy }) => endedBy)).toEqual(['rollback', 'rollback', 'rollback', 'rollback']);
});

test('a node whose session --fail-fast ends was cancelled', async () => {
  const expected = [
    { name: 'shares', status: 'error' },
    { name: 'waiting', status: 'cancelled' },
  ];
  expect((await incidentOf('fail-fast')).causes).toMatchObject(expected);
  expect((await withLogOf('fail-fast')).causes).toMatchObject(expected);
});

test('a statement that was logged, but found no connection, wrote nothing', async () => {
  const unreached = (text) => text.replaceAll('UNION types', 'could not connect to server:');
  const { explained } = await withLogOf('one-model', unreached);
  expect(explained).toMatchObject([{ sent: { text: null }, wrote: [] }]);
});

test("a project hook's error comes from the adapter where dbt stops before its summary", async () => {
  const [hook] = (await incidentOf('hook')).explained;
  expect(hook).toMatchObject({
    cause: { step: 'on-run-start', kind: { name: 'data' }, gist: expect.stringMatching(/^null value/) },
    sent: { text: expect.stringContaining('values (null)') },
    wrote: [],
  });
});

const statementsOf = async (name, node) =>
  (await library.client.timeline.statements({ runId: runs[name], node })).statements;

test("dbt's listing of dependencies is not the first hook's", async () => {
  const statements = await statementsOf('broken', 'operation.clinic.clinic-on-run-start-0');
  expect(statements.map(({ response }) => response)).toEqual(['CREATE TABLE']);
});

test("a seed's grant is not its main statement", async () => {
  const statements = await statementsOf('first', 'seed.clinic.visits');
  expect(statements.map(({ response, role }) => [response, role])).toEqual([
    ['CREATE TABLE', null],
    ['INSERT 0 3', null],
    ['GRANT', null],
    ['COMMENT', 'post-hook'],
  ]);
});

test("a look at a snapshot's grants is none at its columns", async () => {
  const uniqueId = 'snapshot.clinic.visits_history';
  const steps = await library.client.archivedSnapshots.steps({ runId: runs.broken, uniqueId });
  expect(steps.slice(-2)).toMatchObject([
    { kind: 'merge' },
    { kind: 'other', sql: expect.stringContaining('grantee') },
  ]);
});

test.each([
  ['retry', 'dbt run --select mixed --target prod'],
  ['inline', "dbt run-operation --sql '<sql>' --target prod"],
])('the rerun of %s is %s', async (name, dbt) =>
  expect((await library.client.failures.overview({ runId: runs[name] })).rerun.dbt).toBe(dbt),
);

/** The retry's results and the project's manifest, edited, as those of another run. */
async function withArtifacts(edit) {
  const files = filesIn(zip);
  const [manifest, results] = [
    ['broken', 'manifest'],
    ['retry', 'run_results'],
  ].map(([name, kind]) =>
    JSON.parse(textOf(files[`${name}/target/${kind}.json`]).replaceAll(runs[name], OTHER_ID)),
  );
  edit(manifest, results);
  const own = await copiedLibrary(zip);
  await own.import(
    folderOf({ 'manifest.json': JSON.stringify(manifest), 'run_results.json': JSON.stringify(results) }),
  );
  return own;
}

test('a retried compile is not offered as a command that builds', async () => {
  const { client } = await withArtifacts((_, { args }) => Object.assign(args, { which: 'compile' }));
  expect((await client.failures.overview({ runId: OTHER_ID })).rerun.dbt).toMatch(
    /^dbt compile --select mixed/,
  );
});

test("a node in a group belongs to the group's owner", async () => {
  const [runId, node] = [OTHER_ID, 'model.clinic.mixed'];
  const owner = { name: 'Front desk', email: ['desk@example.com', 'night@example.com'], slack: null };
  const { client } = await withArtifacts(({ nodes, groups }) => {
    nodes[node].config.group = 'desk';
    groups['group.clinic.desk'] = { name: 'desk', owner };
  });
  expect((await client.failures.explain({ runId, node })).affected.owner).toBe(
    'Front desk, desk@example.com, night@example.com (group desk)',
  );
  expect((await client.catalog.node({ runId, uniqueId: node })).facts.group_owner).toEqual(owner);
});
