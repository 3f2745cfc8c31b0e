import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cliPath, runback } from '../support/cli.js';
import { fileOf } from '../support/library.js';

function runsInto(path, flags) {
  const file = openSync(path, flags);
  const stdio = ['ignore', file, 'ignore'];
  const { status } = spawnSync(process.execPath, [cliPath, 'runs', '--json', '--temporary'], { stdio });
  closeSync(file);
  return status;
}

test('a file that does not take the output exits 2', () => {
  const path = fileOf('runs.json', '');
  expect(runsInto(path, 'r')).toBe(2);
  expect(runsInto(path, 'w')).toBe(0);
  expect(readFileSync(path, 'utf8')).toBe('[]\n');
});

test('one long cell does not widen the other rows', async () => {
  const sql = "from (values (repeat('x', 201), 1), ('a  b' || chr(10) || '  c', 2)) as t(text, n)";
  const { stdout } = await runback(['sql', sql, '--temporary']);
  expect(stdout).toBe(`text    n\n${'x'.repeat(201)}  1\na  b c  2\n`);
});
