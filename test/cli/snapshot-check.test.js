import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asCsv } from '../engine/snapshots/check/recorded-tables.js';
import { runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { root } from '../support/reference.js';

function check(csv, args, folder = tempFolder()) {
  writeFileSync(join(folder, 'table.csv'), csv);
  return runback(['snapshot', 'check', 'table.csv', ...args, '--library', join(folder, 'library')], {
    cwd: folder,
  });
}

test('a fault exits 1 with its keys and its fix, and needs no library', async () => {
  const folder = tempFolder();
  const csv = 'a,b,name,since,until\n007,\u001b[2J,x,2026-01-01,\n007,\u001b[2J,y,2026-01-02,\n';
  const args = ['--key', 'a', 'b', '--meta', 'dbt_valid_from=since', 'dbt_valid_to=until'];
  const { status, stdout } = await check(csv, args, folder);
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAULT: Duplicate source keys.*\(007, ␛\[2J\).*Fix +Test the key/s);
  expect(existsSync(join(folder, 'library'))).toBe(false);
});

test('a key spelled NULL is NULL where the file spells NULL so', async () => {
  const csv = 'id,v,dbt_valid_from,dbt_valid_to\nNULL,b,2026-01-01,NULL\nNULL,b,2026-01-02,NULL\n';
  const { stdout } = await check(csv, ['--key', 'id', '--json']);
  expect(JSON.parse(stdout).findings).toMatchObject([{ pitfall: 'null-key' }]);
});

test('a file after --key is told where to go', async () => {
  const { status, stderr } = await runback(['snapshot', 'check', '--key', 'id', 'table.csv']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('check FILE --key COLUMN')]);
});

test('a hint exits 0', async () => {
  const csv = 'id,name,dbt_valid_from,dbt_valid_to\n1,x,2026-01-01,2026-02-01\n2,y,2026-01-01,2026-02-01\n';
  const { status, stdout } = await check(csv, ['--key', 'id', '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { severity: 'hint', pitfall: 'empty-source', keys: [['1'], ['2']] },
  ]);
});

test('an ambiguous file exits 2 and names the option that settles it', async () => {
  const csv = '1,x,01/02/2026,\\N\n';
  const named = ['--key', 'id', '--columns', 'id,name,dbt_valid_from,dbt_valid_to'];
  expect(await check(csv, ['--key', 'id'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--columns'),
  });
  expect(await check(csv, named)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--date-order'),
  });
  expect(await check(csv, [...named, '--date-order', 'day-first'])).toMatchObject({ status: 0 });
});

test('the config comes from a snapshot in the library', async () => {
  const folder = tempFolder();
  await runback(['import', join(root, 'fixtures/sample/sample.zip'), '--library', join(folder, 'library')]);
  const runs = JSON.parse(readFileSync(join(root, 'fixtures/sample/expected.json'), 'utf8'));
  const csv = asCsv(runs.at(-1).snapshots['snapshot.pedalpoint.bikes_history']);
  const { status, stdout } = await check(csv, ['--snapshot', 'bikes_history', '--json'], folder);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ key_columns: ['bike_id'], findings: [], notes: [] });
  const unknown = await check(csv, ['--snapshot', 'bikes'], folder);
  expect(unknown).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('bikes_history, plans_history'),
  });
});

test('the key is the column of that very name, and names that fit nothing are noted', async () => {
  const csv = 'a_id,A__ID,dbt_valid_from,dbt_valid_to\n1,10,2026-01-01,\n1,11,2026-01-01,\n';
  const args = ['--key', 'a__id', '--updated-at', 'changed', '--meta', 'dbt_is_deleted=gone', '--json'];
  expect(JSON.parse((await check(csv, args)).stdout)).toMatchObject({
    key_columns: ['A__ID'],
    findings: [],
    notes: expect.arrayContaining([
      'The table has no gone, so it was checked as one without dbt_is_deleted.',
      'The table has no column of times called changed, so starts were not compared with it.',
    ]),
  });
});

test('nanoseconds beside a far marker are cut alike in every column', async () => {
  const [first, second] = ['2026-01-01 00:00:00.1234567', '2026-01-02 00:00:00.1234567'];
  const csv = `id,v,dbt_valid_from,dbt_valid_to\n1,a,${first},${second}\n1,b,${second},9999-12-31\n`;
  expect(JSON.parse((await check(csv, ['--key', 'id', '--json'])).stdout)).toMatchObject({
    open_versions: 1,
    findings: [],
    notes: expect.arrayContaining(['Times in dbt_valid_from, dbt_valid_to were cut to microseconds.']),
  });
});

test('an empty --library is refused', async () => {
  expect(await check('', ['--library', ''])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Name a folder'),
  });
});
