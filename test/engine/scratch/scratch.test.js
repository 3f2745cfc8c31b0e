import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { nodeHost } from '../../../electron/cli/node-host.ts';
import { DEFAULT_LIMITS } from '../../../electron/engine/scratch/limits.ts';
import { Spare, startProcess } from '../../../electron/engine/scratch/process.ts';
import { Scratch } from '../../../electron/engine/scratch/scratch.ts';
import { root } from '../../support/reference.js';
import { BY_TIME, scenarioOf } from '../../support/replay.js';

const ENDLESS = '(select max(hash(range)) from range(1000000000000000))';

function startScratch(limits) {
  const started = [];
  const host = nodeHost(root);
  const watched = { ...host, startScratch: async () => started[started.push(await host.startScratch()) - 1] };
  const scratch = new Scratch(() => startProcess(watched, { ...DEFAULT_LIMITS, ...limits }));
  onTestFinished(() => scratch.close());
  const withKey = (unique_key) => ({
    scenario: scenarioOf({ config: { ...BY_TIME, unique_key } }, [[1, 'Ada', '2026-03-01']]),
    files: {},
    frame: 0,
  });
  const replay = (key, options) =>
    scratch.run((client) => client.replay.versions({ ...withKey(key), filter: {}, offset: 0 }), options);
  const expectToRecover = async () => {
    expect((await replay('id')).rows).toHaveLength(1);
    expect(started).toHaveLength(2);
  };
  return { scratch, started, withKey, replay, expectToRecover };
}

test('SQL that runs too long is stopped, and the next work gets a new process', async () => {
  const { replay, expectToRecover } = startScratch();
  await expect(replay(ENDLESS, { seconds: 0.5 })).rejects.toThrow(/cap of 0.5 seconds/);
  await expectToRecover();
});

test('memory that DuckDB does not count is capped too', async () => {
  const { replay, expectToRecover } = startScratch({ memoryBytes: 2 ** 29 });
  await expect(replay('length(repeat(name, 400000000))')).rejects.toThrow(/cap of 0.5 GB of memory/);
  await expectToRecover();
});

test('work can be cancelled', async () => {
  const { replay, expectToRecover } = startScratch();
  await replay('id');
  await expect(replay(ENDLESS, { signal: AbortSignal.timeout(200) })).rejects.toThrow('Cancelled.');
  await expectToRecover();
});

test('a process that dies fails its work and is replaced', async () => {
  const { replay, started, expectToRecover } = startScratch();
  await replay('id');
  setTimeout(() => started[0].kill(), 200);
  await expect(replay(ENDLESS)).rejects.toThrow(/ended unexpectedly/);
  await expectToRecover();
});

test('what a process wrote goes with it', async () => {
  const { scratch, withKey } = startScratch();
  const path = await scratch.run((client) => client.replay.writeTable({ ...withKey('id'), format: 'csv' }));
  expect(existsSync(path)).toBe(true);
  await scratch.close();
  expect(existsSync(dirname(dirname(path)))).toBe(false);
});

test('a spare process is taken once, replaced, and passed over if it has died', async () => {
  const started = [];
  const host = nodeHost(root);
  const spare = new Spare({
    ...host,
    startScratch: async () => started[started.push(await host.startScratch()) - 1],
  });
  await Promise.all([spare.prepare(), spare.prepare()]);
  expect(started).toHaveLength(1);

  const first = await spare.take();
  await expect.poll(() => started.length, { timeout: 10_000 }).toBe(2);
  await new Promise((resolve) => {
    started[1].port.on('close', resolve);
    started[1].kill();
  });
  const second = await spare.take();
  await second.client.warmUp();
  await expect.poll(() => started.length, { timeout: 10_000 }).toBe(4);
  await Promise.all([spare.close(), ...[first, second].map(({ end }) => end(new Error('Done.')))]);
});
