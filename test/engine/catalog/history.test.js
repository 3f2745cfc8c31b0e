import { expect, test } from 'vitest';
import { slowdownOf } from '../../../electron/engine/catalog/trends.ts';
import { copiedLibrary, formatZip, libraryWith, sampleZip } from '../../support/library.js';
import { madeUpRuns } from './made-up.js';

test('the sample, as of each of its runs', async () => {
  const { client, values } = await copiedLibrary(sampleZip);
  const runs = await values('select run_id from runs where started_at is not null order by started_at');
  expect(await client.catalog.projects()).toMatchObject([{ runId: runs[6] }]);
  const history = (at, uniqueId) => client.catalog.history({ runId: runs[at], uniqueId });

  const traffic = await history(3, 'model.pedalpoint.station_traffic');
  const executions = JSON.parse(traffic.executions);
  expect(executions.map(({ status, when }) => `${when} ${status}`)).toEqual([
    'before compiled',
    'before success',
    'before skipped',
    'this error',
    'after success',
    'after compiled',
    'after success',
  ]);
  expect(traffic).toMatchObject({ last: { runId: runs[3], hasLog: true }, lastSuccess: { runId: runs[1] } });
  expect(executions.flatMap(({ changedSince }) => changedSince ?? [])).toEqual([runs[2], runs[3]]);

  // The first run only compiled, and docs generate does not hide what the build before it found.
  const check = 'test.pedalpoint.rides_end_in_time';
  expect(await history(0, check)).toMatchObject({ last: { status: 'compiled' }, lastSuccess: null });
  expect((await history(5, check)).last).toMatchObject({ runId: runs[4], status: 'pass' });
  const statusAt = async (at) => (await client.catalog.statuses({ runId: runs[at] }))[check];
  expect([await statusAt(0), await statusAt(5), await statusAt(6)]).toEqual(['compiled', 'pass', 'warn']);

  const skipped = await client.catalog.compiled({
    runId: runs[2],
    uniqueId: 'model.pedalpoint.station_traffic',
  });
  expect(skipped.from).toContain(`run ${runs[1].slice(0, 8)}`);
});

test('only a lasting slowdown and repeated flips are called out, within one target', async () => {
  const seconds = {
    slower: [10, 11, 9, 10, 30, 31, 32],
    spike: [10, 11, 9, 10, 10, 10, 90],
    tiny: [0.1, 0.1, 0.1, 0.1, 0.5, 0.5, 0.5],
  };
  const verdicts = {
    flaky: ['pass', 'fail', 'pass', 'skipped', 'pass', 'warn', 'pass'],
    broken: ['pass', 'error', 'pass', 'skipped', 'pass', 'fail', 'fail'],
  };
  const run = (day, results, args) => ({
    ...{ runId: `run-${day}`, day, project: 'p', results, args },
    nodes: Object.fromEntries(Object.keys(results).map((id) => [id, {}])),
  });
  const resultsOn = (at, factor = 1) =>
    Object.fromEntries([
      ...Object.entries(seconds).map(([name, own]) => [`model.p.${name}`, ['success', own[at] * factor]]),
      ...Object.entries(verdicts).map(([name, own]) => [
        `test.p.${name}`,
        [factor > 1 ? 'skipped' : own[at], 0],
      ]),
    ]);
  const { client } = await libraryWith(
    madeUpRuns([
      ...seconds.slower.map((_, at) => run(at + 1, resultsOn(at))),
      ...[8, 9, 10].map((day) => run(day, resultsOn(0, 50), { target: 'dev' })),
      ...[11, 12, 13].map((day) => run(day, resultsOn(0, 50), { full_refresh: true })),
    ]),
  );
  const slowdown = { recent: 31, usual: 10, recentRuns: 3, usualRuns: 4 };
  const flips = { flips: 4, runs: 6 };
  expect(await client.catalog.overview({ runId: 'run-13' })).toMatchObject({
    slower: [{ name: 'slower', ...slowdown }],
    flipping: [{ name: 'flaky', ...flips }],
  });
  expect(await client.catalog.history({ runId: 'run-13', uniqueId: 'model.p.slower' })).toMatchObject({
    slowdown,
  });
  expect(await client.catalog.history({ runId: 'run-13', uniqueId: 'test.p.flaky' })).toMatchObject({
    flips,
  });
  expect(await client.catalog.overview({ runId: 'run-2' })).toMatchObject({
    slower: [],
    flipping: [],
    troubled: [{ name: 'broken' }, { name: 'flaky' }],
  });
});

test("a source's history has the age of its data", async () => {
  const { client, sql } = await libraryWith(formatZip('freshness'));
  const [{ run_id: runId, unique_id: uniqueId }] = await sql(
    "from results where origin = 'sources' and status = 'warn'",
  );
  const { last } = await client.catalog.history({ runId, uniqueId });
  expect(last.status).toBe('warn');
  expect((Date.parse(last.nodeEndedAt) - Date.parse(last.loadedAt)) / 1000).toBeCloseTo(last.ageSeconds, -1);
});

test('a streak that noise explains is no slowdown, and a long one still is', () => {
  const noisy = [1, 1, 3, 1, 1, 3, 1, 1, 3, 1, 1, 1, 1, 1];
  expect(slowdownOf([3, 3, 3, ...noisy])).toBeNull();
  expect(slowdownOf([3, 3, 3, 3, 3, 3, ...noisy])).toMatchObject({ recent: 3, usual: 1 });
});
