// Real dbt-snowflake against an emulator. fixtures/README.md lists the runs.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { endingWords } from '../../../../shared/failures/words.ts';
import { copiedLibrary, fileOf, filesIn, readJson, sharedLibrary, textOf } from '../../../support/library.js';
import { root } from '../../../support/reference.js';

const zip = join(root, 'fixtures/depot/depot.zip');
const { runs, statements: sentAs } = readJson(join(root, 'fixtures/depot/expected.json'));
const SPOILED = 'model.depot.spoiled';

const library = sharedLibrary(zip);

const statementsOf = async (name) =>
  (await library.client.timeline.statements({ runId: runs.second, node: `model.depot.${name}` })).statements;
const startOf = ({ sql }) => sql.split(/\s+/, 2).join(' ');

test("a result's query id goes to the statement that dbt's own events give it", async () => {
  const borrowers = {};
  for (const name of ['shelved', 'clustered', 'merged', 'replaced']) {
    const borrower = (await statementsOf(name)).find(({ queryIdIsInferred }) => queryIdIsInferred);
    expect(startOf(borrower)).toBe(sentAs[borrower.queryId]);
    borrowers[name] = startOf(borrower);
  }
  expect(borrowers).toMatchObject({ clustered: 'alter table', replaced: 'insert into' });
});

test("a BEGIN below a macro's comment is no statement, and the merge is the main one", async () => {
  expect((await statementsOf('merged')).filter(({ role }) => role === 'main').map(startOf)).toEqual([
    'merge into',
  ]);
});

test('a delete whose insert fails stands in an open transaction, and a query tag is no write', async () => {
  const { wrote } = await library.client.failures.explain({ runId: runs.second, node: SPOILED });
  expect(wrote.map((statement) => [statement.action, endingWords(statement)])).toEqual([
    ['create or replace temporary table analytics.depot.spoiled__dbt_tmp', 'SUCCESS 3'],
    ['delete from analytics.depot.spoiled', 'SUCCESS 2, in a transaction left open'],
  ]);
});

test('a row of status text counts as no row, and a merge counts its updates too', async () => {
  const written = await library.client.failures.written({ runId: runs.second });
  expect(Object.fromEntries(written.map(({ name, rowsAffected }) => [name, rowsAffected]))).toEqual({
    parcels: 3,
    arrived: null,
    clustered: null,
    shelved: 3,
    merged: 3,
    replaced: 3,
    history: 5,
  });
});

test("a snapshot's steps give the rows that were stored and staged, and its query tag is no column", async () => {
  const stepsIn = (run) =>
    library.client.archivedSnapshots.steps({ runId: runs[run], uniqueId: 'snapshot.depot.history' });
  const [first, second] = [await stepsIn('first'), await stepsIn('second')];
  expect(first.find(({ kind }) => kind === 'create').reported).toBe('2 rows stored');
  expect(second.find(({ kind }) => kind === 'stage').reported).toBe('5 rows staged');
  expect(second.find(({ sql }) => sql.startsWith('show parameters')).kind).toBe('other');
});

test("the connector's request ids stay out of the gist and of a report", async () => {
  const { causes, explained } = await library.client.failures.incident({ runId: runs.second, masked: true });
  expect(causes[0].gist).toMatch(/column KILOS$/);
  expect(explained[0].message).not.toMatch(/request_id|Zelda/);
});

test('without a log, the query id of a failure comes from its message', async () => {
  const runId = '00000000-0000-4000-8000-000000000001';
  const results = textOf(filesIn(zip)['second/target/run_results.json']).replaceAll(runs.second, runId);
  const own = await copiedLibrary(zip);
  await own.import(fileOf('run_results.json', results));
  const [logged, bare] = await Promise.all(
    [runs.second, runId].map((id) => own.client.failures.explain({ runId: id, node: SPOILED })),
  );
  expect(logged.queryId).toHaveLength(36);
  expect(bare.queryId).toBe(logged.queryId);
});

test('a statement that Snowflake gave no id has none', async () => {
  const runId = '00000000-0000-4000-8000-000000000002';
  const log = textOf(filesIn(zip)['second/logs/dbt.log']).replaceAll(runs.second, runId);
  const own = await copiedLibrary(zip);
  await own.import(fileOf('dbt.log', log.replace(/(?<=Snowflake query id: )\S+/, 'None')));
  expect(
    await own.values(`select query_id from statements where run_id = '${runId}' and response is null`),
  ).toEqual([null]);
});

test('a private key that cannot be read is the fault of the profile, and of no statement', async () => {
  const { cause, sent } = await library.client.failures.explain({ runId: runs['bad-key'], node: null });
  expect([cause.kind.name, sent.text]).toEqual(['code', null]);
});

test('a password of digits that dbt refuses is masked', async () => {
  expect(textOf(filesIn(zip)['numeric-password/logs/dbt.log'])).toContain('47114711');
  expect(await library.values("select message from log_events where message like '%47114711%'")).toEqual([]);
});
