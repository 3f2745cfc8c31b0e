import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { cliPath, runback } from '../../support/cli.js';
import { tempFolder } from '../../support/folders.js';
import { formatZip, libraryAt, openLibrary, sampleZip } from '../../support/library.js';

const isPosix = process.platform !== 'win32';
const archives = ['daily-2', 'rotated', 'midnight', 'fusion-text', 'microbatch'].map(formatZip);
const SIZES = 'select run_id, count(*) from log_events group by all';
const newLibrary = () => join(tempFolder(), 'library');

let whole;
beforeAll(async () => {
  const library = libraryAt();
  await library.import(...archives);
  whole = await library.pairs(SIZES);
  await library.close();
});

function start(...args) {
  const child = spawn(process.execPath, [cliPath, ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => child.kill('SIGKILL'));
  return Object.assign(child, { exited: once(child, 'exit') });
}

/** A process that has the library open and stays. */
async function startHolder(folder) {
  const holder = start('web', '--library', folder, formatZip('killed'));
  await once(createInterface(holder.stdout), 'line');
  return holder;
}

/** Each archive that the library lists is there whole, and importing again completes the rest. */
async function expectWhole(folder) {
  const library = libraryAt({ library: folder });
  const listed = await library.client.library.archives();
  const sizes = await library.pairs(SIZES);
  expect(whole).toMatchObject(sizes);
  expect(Object.keys(sizes)).toHaveLength(listed.reduce((sum, { runs }) => sum + runs, 0));
  const report = await library.import(...archives);
  expect(report.skipped).toHaveLength(listed.length);
  expect(await library.pairs(SIZES)).toEqual(whole);
  await library.close();
}

test('a kill at any moment of an import leaves each archive in or out', async () => {
  const lines = (folder) => readFileSync(join(folder, 'journal.jsonl'), 'utf8').split('\n').length;
  const exists = (name) => (folder) => existsSync(join(folder, name));
  const recorded = (folder) => exists('journal.jsonl')(folder) && lines(folder) > 2;
  // Landmarks rather than times, so that the kills spread over the import on any machine.
  const moments = [
    [exists('lock.duckdb'), 0],
    [exists('index.duckdb'), 0],
    [exists('index.duckdb'), 120],
    [exists('index.duckdb'), 300],
    [exists('originals'), 0],
    [recorded, 0],
    [recorded, 25],
    [recorded, 70],
  ];
  for (const [isReached, delay] of moments) {
    const folder = newLibrary();
    const child = start('import', '--library', folder, ...archives);
    while (!isReached(folder) && child.exitCode === null) await setTimeout(1);
    await setTimeout(delay);
    child.kill('SIGKILL');
    await child.exited;
    await expectWhole(folder);
  }
}, 180_000);

test.runIf(isPosix).each([1, 50, 300, 700])(
  'with room for only %i KB a file, the library stays whole',
  async (kilobytes) => {
    const folder = newLibrary();
    // A limit on file size fails writes as a full disk does, and needs no privilege.
    const limited = ['-c', `trap '' XFSZ; ulimit -f ${kilobytes}; exec "$@"`, '-', process.execPath, cliPath];
    const { error, stderr } = await new Promise((resolve) => {
      execFile('bash', [...limited, 'import', '--library', folder, ...archives], (error, _, stderr) =>
        resolve({ error, stderr }),
      );
    });
    if (kilobytes < 700 || error)
      expect([error.code, stderr]).toEqual([2, expect.stringContaining('disk is full')]);
    await expectWhole(folder);
  },
);

test('three imports at once lose and repeat nothing', async () => {
  const folder = newLibrary();
  const batches = [archives.slice(0, 3), archives.slice(2), archives];
  const outcomes = await Promise.all(
    batches.map((paths) => runback(['import', '--library', folder, ...paths])),
  );
  expect(outcomes.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(await openLibrary({ library: folder }).pairs(SIZES)).toEqual(whole);
  expect(readFileSync(join(folder, 'journal.jsonl'), 'utf8').match(/"imported"/g)).toHaveLength(
    archives.length,
  );
});

test('a later process works through the holder, and takes over when that is killed', async () => {
  const folder = newLibrary();
  const holder = await startHolder(folder);
  const client = openLibrary({ library: folder });
  const holderPid = () => JSON.parse(readFileSync(join(folder, 'holder.json'), 'utf8')).pid;
  expect(await client.values('select count(*) from runs')).toEqual([2]);
  expect(holderPid()).toBe(holder.pid);

  let report;
  for await (const event of await client.client.library.import({ paths: [sampleZip] })) {
    holder.kill('SIGKILL');
    report = event.report;
  }
  expect(report.refused).toEqual([]);
  expect(await client.values('select count(*) from runs')).toEqual([10]);
  expect(holderPid()).toBe(process.pid);
});

test("the holder's socket is private, needs its token, and refuses another version", async () => {
  const folder = newLibrary();
  await startHolder(folder);
  const addressFile = join(folder, 'holder.json');
  const address = JSON.parse(readFileSync(addressFile, 'utf8'));
  if (isPosix) expect(statSync(dirname(address.socket)).mode & 0o077).toBe(0);
  const stranger = new WebSocket('ws://holder/wrong', { createConnection: () => connect(address.socket) });
  await expect(once(stranger, 'open')).rejects.toThrow('hang up');
  writeFileSync(addressFile, JSON.stringify({ ...address, contract: 'older' }));
  expect(await runback(['runs', '--library', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Another version'),
  });
});
