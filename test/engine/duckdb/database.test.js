import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { Database } from '../../../electron/engine/duckdb/database.ts';
import { pageOf } from '../../../electron/engine/duckdb/paging.ts';

async function openDatabase() {
  const db = new Database(await DuckDBInstance.create());
  onTestFinished(() => db.close());
  await db.run('create schema store; create table store.items (id integer)');
  return db;
}

const countIn = async (db) => (await db.values(z.number(), 'select count(*) from store.items'))[0];

test('a parameter comes back as it was given, whether it is written in or bound', async () => {
  const db = await openDatabase();
  const pieces = fc.constantFrom("'", '"', '--', '$other', '$&', '\\', '\n', 'a', '.', '-', ';', 'é');
  const values = fc.oneof(fc.string({ unit: pieces }), fc.maxSafeInteger(), fc.boolean(), fc.constant(0.25));
  const echo = async (value) => {
    const sql = `select $value as value, '$value' as "$value" -- the user's $value\n, 1 -$other as other`;
    const row = await db.row(z.looseObject({}), sql, { value, other: -2 });
    expect(row).toEqual({ value, $value: '$value', other: 3 });
  };
  await fc.assert(fc.asyncProperty(values, echo), { seed: 1, numRuns: 200 });
});

test('a list comes back as it was given, and picks its items, at any length', async () => {
  const db = await openDatabase();
  const item = fc.constantFrom('a', 'b c', "it's", '$list', ']');
  const sql = `select $list::varchar[] as list, 'b c' in (select unnest($list::varchar[])) as has`;
  const echo = async (list) => {
    expect(await db.row(z.looseObject({}), sql, { list })).toEqual({ list, has: list.includes('b c') });
  };
  await fc.assert(fc.asyncProperty(fc.array(item, { maxLength: 3 }), echo), { seed: 1, numRuns: 60 });
  await echo(Array(30).fill('b c'));
});

test('an answer is kept until the database changes, in any way', async () => {
  const db = await openDatabase();
  const drawn = () => db.values(z.number(), 'select random()');
  expect(await drawn()).toEqual(await drawn());

  expect(await countIn(db)).toBe(0);
  await db.run('insert into store.items values (1)');
  expect(await countIn(db)).toBe(1);
  await db.append('items', [{ id: 2 }]);
  expect(await countIn(db)).toBe(2);
  await db.transaction(async (own) => {
    await own.append('items', [{ id: 3 }]);
    expect([await countIn(own), await countIn(db)]).toEqual([3, 2]);
  });
  expect(await countIn(db)).toBe(3);
});

test('a failure is not kept, and a caller cannot change what the next one gets', async () => {
  const db = await openDatabase();
  const ask = () => db.rows(z.object({ ids: z.array(z.number()) }), 'select list(id) as ids from later');
  await expect(ask()).rejects.toThrow(/later/);
  const { connection, release } = await db.connect();
  await connection.run('create table later as select 1 as id').finally(release);
  (await ask())[0].ids.push(2);
  expect(await ask()).toEqual([{ ids: [1] }]);
});

test.each([
  [0, [4, 3]],
  [4, [0]],
  [9, []],
])('the page from %i has the total', async (offset, ids) => {
  const Row = z.object({ id: z.number() });
  const page = await pageOf(await openDatabase(), Row, 'from range(5) t(id)', 'id desc', {
    offset,
    limit: 2,
  });
  expect(page).toEqual({ total: 5, rows: ids.map((id) => ({ id })) });
});
