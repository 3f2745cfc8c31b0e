import '../../support/short-pauses.js';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gather } from '../../../electron/engine/archive/gather.ts';
import { looksUnfinished } from '../../../electron/engine/watch/unfinished.ts';
import { tempFolder } from '../../support/folders.js';
import { folderOf, openLibrary, textOf } from '../../support/library.js';
import { sampleRuns } from '../../support/snowflake/stand-in.js';

const RUNS = sampleRuns();
const failing = RUNS.find((files) => /Command `[^`]+` failed/.test(textOf(files['logs/dbt.log'])));

/** Gives a way to wait for a state. */
async function follow({ client }) {
  const states = (await client.watch.follow())[Symbol.asyncIterator]();
  return async (holds) => {
    for (;;) {
      const { value } = await states.next();
      if (holds(value)) return value;
    }
  };
}

test('a watched folder imports what is complete, tells of a failed run once, and is remembered', async () => {
  const [home, folder] = [tempFolder(), join(tempFolder(), 'in')];
  const library = openLibrary({ library: home });
  await expect(library.client.watch.set({ folder })).rejects.toThrow('is not a folder');
  await expect(library.client.watch.set({ folder: home })).rejects.toThrow('part of the library');
  mkdirSync(folder);
  const zip = failing['dbt_artifacts.zip'];
  writeFileSync(join(folder, 'late.zip'), zip.subarray(0, zip.length - 50));
  writeFileSync(join(folder, 'first.zip'), RUNS[0]['dbt_artifacts.zip']);
  await library.client.watch.set({ folder });
  const until = await follow(library);

  expect(await until(({ arrivals }) => arrivals.length > 0)).toMatchObject({
    waiting: [join(folder, 'late.zip')],
    arrivals: [{ name: 'first.zip', lines: [{ text: 'Imported first.zip: 1 run.' }] }],
    failed: [],
  });
  writeFileSync(join(folder, 'late.zip'), zip);
  expect((await until(({ arrivals }) => arrivals.length === 2)).failed).toMatchObject([{ status: 'error' }]);

  const { archiveId } = (await library.client.library.archives()).find(({ name }) => name === 'first.zip');
  await library.client.library.remove({ archiveId });
  await library.close();
  writeFileSync(join(folder, 'dbt.log'), failing['logs/dbt.log']);
  renameSync(folder, `${folder}-unmounted`);
  const untilLater = await follow(openLibrary({ library: home }));
  expect((await untilLater(({ problem }) => problem)).problem).toContain(`${folder} does not exist`);
  renameSync(`${folder}-unmounted`, folder);
  expect(await untilLater(({ arrivals }) => arrivals.length > 0)).toMatchObject({
    problem: null,
    arrivals: [{ name: 'dbt.log' }],
    failed: [],
  });
});

test('what the library failed to take is tried at the next start, whatever arrived since', async () => {
  const [home, folder] = [tempFolder(), folderOf({ 'first.zip': RUNS[0]['dbt_artifacts.zip'] })];
  const library = openLibrary({ library: home });
  await library.client.library.archives();
  rmSync(join(home, 'incoming'), { recursive: true });
  await library.client.watch.set({ folder });
  const until = await follow(library);
  expect((await until(({ arrivals }) => arrivals.length > 0)).arrivals[0].runs).toEqual([]);
  mkdirSync(join(home, 'incoming'));
  writeFileSync(join(folder, 'second.zip'), failing['dbt_artifacts.zip']);
  await until(({ arrivals }) => arrivals.length === 2);
  await library.close();

  const untilLater = await follow(openLibrary({ library: home }));
  expect((await untilLater(({ arrivals }) => arrivals.length > 0)).arrivals).toMatchObject([
    { lines: [{ text: 'Imported first.zip: 1 run.' }] },
  ]);
});

const [log, results] = ['logs/dbt.log', 'target/run_results.json'].map((path) => textOf(RUNS[0][path]));
const hollow = Buffer.from(RUNS[3]['dbt_artifacts.zip']).fill(0, 200, 300);

test.each([
  ['a finished run', { 'logs/dbt.log': log, 'target/run_results.json': results }, false],
  ['a run in a long model', { 'logs/dbt.log': log.slice(0, log.length / 2) }, true],
  ['a second run in the same log', { 'logs/dbt.log': log + log.slice(0, 1000) }, true],
  ['half an artifact', { 'target/run_results.json': results.slice(0, results.lastIndexOf('"')) }, true],
  ['a zip whose middle has yet to come', { 'run.zip': hollow }, true],
])('%s', async (_, files, isUnfinished) => {
  const { inputs } = await gather([folderOf(files)], '');
  expect(await looksUnfinished(inputs[0])).toBe(isUnfinished);
});
