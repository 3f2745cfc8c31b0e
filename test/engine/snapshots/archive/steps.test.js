import { expect, test } from 'vitest';
import { historyOf } from '../../../../electron/engine/snapshots/archive/history.ts';
import { stepsOf } from '../../../../electron/engine/snapshots/archive/steps.ts';

const stepOf = (sql, adapter) => stepsOf([{ sql, response: null }], adapter)[0];

test.each([
  ['snowflake', "select id // the shop's own\nfrom shops"],
  ['snowflake', "select $$ shop's ( $$ as id, 'https://shops' as link"],
  ['snowflake', String.raw`select 'shop\'s', '\\' as id`],
  ['bigquery', "select id # 1) the shop's own\nfrom shops"],
  ['databricks', String.raw`select 'shop\'s', "\"" as id`],
  ['redshift', String.raw`select 'shop\'s' as id`],
  ['postgres', String.raw`select '\', tags #>> '{0}' as id`],
  ['duckdb', 'select (id // 2) as id'],
])('on %s the staging query splits around %j', (adapter, query) => {
  const source = `snapshot_query as (\n${query}\n)`;
  const sql = `create table staged as (with ${source}, insertions as (select 'insert' as dbt_change_type) select 1)`;
  const { kind, parts } = stepOf(sql, adapter);
  expect(kind).toBe('stage');
  expect(parts).toMatchObject([{ sql: source }, { title: 'Compare: rows to insert' }]);
});

test.each([
  ['with stored as (select column_name from information_schema."columns") select * from stored', 'inspect'],
  ['select attname from pg_attribute', 'inspect'],
  ["set work_mem = '8MB'; create table shops_history as (select * from (select 1) sbq)", 'create'],
  ['declare n int64; create table t as (with snapshot_query as (select 1) select dbt_change_type)', 'stage'],
  ['select pg_advisory_xact_lock(7)', 'other'],
  ['alter iceberg table shops_history alter "TOWN" set data type varchar(40)', 'alter'],
])('%s is a step of the kind %s', (sql, kind) => expect(stepOf(sql).kind).toBe(kind));

test.each([
  ["SELECT  * FROM \"t\" WHERE plan = 'Pro A' -- it's", false],
  ["select * from t where plan = 'pro a' -- it's", true],
  ["select * from t where plan = 'ProA' -- it's", true],
])('without manifests, %s is a change of the query: %s', (query, isChanged) => {
  const runs = ["select * from t where plan = 'Pro A' -- it's", query].map((sql) => ({
    config: null,
    reading: { sql: `with snapshot_query as (${sql}\n)` },
  }));
  expect(historyOf(runs)[1].queryChanged).toBe(isChanged);
});
