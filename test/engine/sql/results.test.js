import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { parse } from '@polyglot-sql/sdk';
import { beforeAll, expect, test } from 'vitest';
import { SQL_EXAMPLES } from '../../../shared/sql-examples.ts';
import { tempFolder } from '../../support/folders.js';
import { sampleZip, sharedLibrary } from '../../support/library.js';
import { root } from '../../support/reference.js';

const library = sharedLibrary(sampleZip);
const { sql } = library.client;
let reader;
beforeAll(async () => {
  reader = await (await DuckDBInstance.create()).connect();
});

const read = async (query) => (await reader.runAndReadAll(query)).getRowsJson();

async function fileOf(choice) {
  const pieces = [];
  for await (const piece of await sql.file(choice)) pieces.push(Buffer.from(piece, 'base64'));
  return Buffer.concat(pieces);
}

test('pages and sorts a large result, whatever its columns are called', async () => {
  const { resultId, columns, total } = await sql.open({
    sql: 'select range as rowid, range % 3 as n, null as n from range(300000) order by 1 desc; -- all',
  });
  expect([total, columns.map(({ name }) => name)]).toEqual([300_000, ['rowid', 'n', 'n_1']]);
  const page = async (offset, order) => (await sql.page({ resultId, offset, limit: 2, order })).rows;
  expect(await page(299_999)).toEqual([['0', '0', null]]);
  expect(await page(99_999, { column: 1, descending: true })).toEqual([
    ['2', '2', null],
    ['299998', '1', null],
  ]);
});

test('cuts long cells, unless asked for the whole', async () => {
  const { resultId } = await sql.open({ sql: "select repeat('x', 5000)" });
  expect((await sql.page({ resultId })).rows[0][0]).toMatch(/^x{300}…$/);
  expect((await sql.page({ resultId, whole: true })).rows[0][0]).toHaveLength(5000);
});

test('exports all rows exactly, and no formula', async () => {
  const { resultId } = await sql.open({
    sql: `select 9007199254740993::hugeint + range as "big ""one""", '=1+1' as text from range(45000)`,
  });
  const lines = String(await fileOf({ resultId, format: 'csv' })).split('\n');
  expect([lines.length, lines[0], lines.at(-2)]).toEqual([
    45_002,
    '"big ""one""",text',
    "9007199254785992,'=1+1",
  ]);
  const path = join(tempFolder(), 'result.parquet');
  writeFileSync(path, await fileOf({ resultId, format: 'parquet', order: { column: 0, descending: true } }));
  expect(await read(`select count(*), first("big ""one"""), first(text) from '${path}'`)).toEqual([
    ['45000', '9007199254785992', '=1+1'],
  ]);
});

test('names the column whose number is too long for Parquet', async () => {
  const exported = async (digits) => {
    const { resultId } = await sql.open({
      sql: `select unnest([null, 1, '1${'0'.repeat(digits - 1)}'::hugeint]) as vast`,
    });
    return fileOf({ resultId, format: 'parquet' });
  };
  expect((await exported(38)).toString('latin1', 0, 4)).toBe('PAR1');
  await expect(exported(39)).rejects.toThrow(/The column vast holds a number of 39 digits.*as CSV\.$/);
});

test('points at the fault in a query, and keeps only the last few results', async () => {
  await expect(sql.open({ sql: 'select 1,\n  nope from runs' })).rejects.toThrow(/LINE 2: {3}nope from runs/);
  const { resultId } = await sql.open({ sql: 'from runs where false' });
  expect(await sql.page({ resultId })).toEqual({ total: 0, rows: [] });
  for (const query of ['show tables', 'describe runs', 'summarize edges'])
    expect((await sql.open({ sql: query })).total).toBeGreaterThan(2);
  await expect(sql.page({ resultId })).rejects.toThrow('Run the query again');
});

test('can be cancelled', async () => {
  const endless = { sql: 'select sum(a.range * b.range) from range(100000000) a, range(100000000) b' };
  await expect(sql.open(endless, { signal: AbortSignal.timeout(200) })).rejects.toThrow(/interrupt|abort/i);
});

test.each(Object.entries(SQL_EXAMPLES))('the example "%s" finds rows in the sample', async (title, query) => {
  const { total } = await sql.open({ sql: query });
  expect(total > 0).toBe(title !== 'Executions without files');
});

test('the manual lists every view and column', async () => {
  const manual = readFileSync(join(root, 'docs/views.md'), 'utf8');
  for (const { name, about, columns } of await sql.views()) {
    const section = manual.split('\n## ').find((text) => text.split('\n')[0].includes(`\`${name}\``));
    expect(about, name).not.toBe('');
    for (const column of columns) expect(section, name).toContain(`\`${column.name}\``);
  }
});

test('exports each view whole, with a script that loads each of its columns', async () => {
  const folder = join(tempFolder(), "it's new");
  const { views, script } = await sql.exportViews({ folder });
  const text = readFileSync(script, 'utf8');
  expect(views.map(({ view }) => view)).toEqual((await sql.views()).map(({ name }) => name));
  for (const { view, path, rows } of views) {
    const file = `'${path.replaceAll("'", "''")}'`;
    expect([[String(rows)]]).toEqual(await read(`select count(*) from ${file}`));
    expect([rows]).toEqual(await library.values(`select count(*) from ${view}`));
    const copy = text.split(';\n').find((statement) => statement.endsWith(`/${view}.parquet\n)`));
    const fields = [...copy.matchAll(/\$1:"(\w+)"/g)].map(([, name]) => name);
    expect(fields).toEqual((await read(`describe from ${file}`)).map(([name]) => name));
  }
  expect(parse(text, 'snowflake').error).toBeFalsy();

  await expect(sql.exportViews({ folder })).rejects.toThrow('--overwrite');
  await expect(sql.exportViews({ folder: script })).rejects.toThrow('cannot be written');
  expect(existsSync((await sql.exportViews({ folder, overwrite: true })).script)).toBe(true);
});
