import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOf, filesIn, libraryWith, zipOf } from '../../../../support/library.js';
import { root } from '../../../../support/reference.js';
import { replayTables, testReplayer } from '../../../../support/replay.js';

const fixture = (name) => join(root, 'fixtures/reseeded', name);

async function replayOf(zip) {
  const library = await libraryWith(zip);
  const [runId] = await library.values("select run_id from runs where command = 'snapshot'");
  return library.client.archivedSnapshots.onSeeds({ runId, uniqueId: 'snapshot.herd.cows_history' });
}

test("a replay reads what dbt loaded into the seed's table, and gives dbt's own snapshot", async () => {
  const { input, leftOut, notes } = await replayOf(fixture('reseeded.zip'));
  expect([input.scenario.frames.length, leftOut]).toEqual([3, []]);
  expect(notes).toContainEqual(expect.stringContaining('edited but not loaded'));
  expect(notes.join()).not.toMatch(/full refresh/);

  const { columns, rows } = (await replayTables(await testReplayer({ input }), input.scenario)).at(-1);
  const replayed = rows.map((row) => [...row.slice(0, 3), row[columns.indexOf('dbt_valid_to')] === null]);
  expect(replayed).toEqual(JSON.parse(readFileSync(fixture('expected.json'), 'utf8')));
});

test('the word null stays text where the macro is that of an earlier dbt-duckdb', async () => {
  const files = Object.entries(filesIn(fixture('reseeded.zip'))).map(([path, bytes]) => [
    path,
    Buffer.from(bytes)
      .toString()
      .replace(/, NULLSTR \[.*?\]/g, ''),
  ]);
  const { input } = await replayOf(fileOf('earlier.zip', zipOf(Object.fromEntries(files))));
  expect(input.scenario.frames.map(({ rows }) => rows[1].breed)).toEqual(['null', null, null]);
});

test('without the logs, a type that a missing full refresh would change is pointed out', async () => {
  const files = Object.entries(filesIn(fixture('reseeded.zip'))).filter(([path]) => !path.endsWith('.log'));
  const { notes } = await replayOf(fileOf('no-logs.zip', zipOf(Object.fromEntries(files))));
  expect(notes).toContainEqual(expect.stringMatching(/^`cows\.\w+` keeps the type/));
});

test('a run of another target that wrote to a table of the same name is unknown', async () => {
  const files = filesIn(fixture('reseeded.zip'));
  const [, second] = new Set(
    Object.keys(files)
      .sort()
      .map((path) => path.split('/')[0]),
  );
  const retargeted = (text) =>
    text.replace(/target='\w+'/g, "target='other'").replace(/"target": "\w+"/g, '"target": "other"');
  const edited = Object.entries(files).map(([path, bytes]) => [
    path,
    path.startsWith(`${second}/`) ? retargeted(Buffer.from(bytes).toString()) : bytes,
  ]);
  const { leftOut } = await replayOf(fileOf('shared.zip', zipOf(Object.fromEntries(edited))));
  expect(leftOut[0].reason).toMatch(/^The snapshot's table may have been changed by a run against `other`/);
});
