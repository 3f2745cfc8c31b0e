import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../support/folders.js';
import { testSandbox } from '../../support/sandbox.js';

test('data is loaded first, and the same file is out of reach afterwards', async () => {
  const file = join(tempFolder(), 'rows.csv');
  writeFileSync(file, 'name\nAda\n');
  const sandbox = await testSandbox((connection) =>
    connection.run('CREATE TABLE people AS FROM read_csv($1, header = true)', [file]),
  );
  expect(await sandbox.rows('FROM people')).toEqual([{ name: 'Ada' }]);
  for (const reader of ['read_csv', 'read_text', 'glob'])
    await expect(sandbox.rows(`FROM ${reader}($1)`, [file])).rejects.toThrow(/Permission/);
});

test('no file or database can be written or attached', async () => {
  const sandbox = await testSandbox();
  const target = join(tempFolder(), 'target');
  for (const sql of [`COPY (SELECT 1) TO '${target}'`, `ATTACH '${target}'`, `EXPORT DATABASE '${target}'`])
    await expect(sandbox.run(sql)).rejects.toThrow(/Permission/);
  expect(existsSync(target)).toBe(false);
});

test('neither a query nor an extension download reaches a server', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}`;
  const sandbox = await testSandbox();
  await expect(sandbox.rows(`FROM read_csv('${address}/a.csv')`)).rejects.toThrow();
  await expect(sandbox.run(`INSTALL httpfs FROM '${address}'`)).rejects.toThrow();
  await expect(sandbox.run('LOAD httpfs')).rejects.toThrow(/disabled/);
  expect(requests).toBe(0);
});

test('the lock cannot be undone', async () => {
  const sandbox = await testSandbox();
  for (const setting of [
    'enable_external_access = true',
    "memory_limit = '1TB'",
    'lock_configuration = false',
  ])
    await expect(sandbox.run(`SET ${setting}`)).rejects.toThrow(/locked/);
});

test('a second statement is refused before the first runs, and a semicolon in text is fine', async () => {
  const sandbox = await testSandbox();
  await expect(sandbox.run('CREATE TABLE t AS SELECT 1; SELECT 2')).rejects.toThrow(
    /more than one statement/,
  );
  expect(await sandbox.rows("SELECT ';' AS text FROM duckdb_tables()")).toEqual([]);
});

test('a result can be written into the private folder, in UTC', async () => {
  const sandbox = await testSandbox();
  const path = await sandbox.write("SELECT TIMESTAMPTZ '2026-01-01 02:00:00+02' AS moment", 'csv');
  expect(readFileSync(path, 'utf8')).toBe('moment\n2026-01-01 00:00:00+00\n');
});
