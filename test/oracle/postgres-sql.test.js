import { expect, test } from 'vitest';
import {
  CASES,
  CSV,
  POSTGRES_NAMES,
  POSTGRES_PADDED,
  POSTGRES_UNPADDED,
} from '../support/translation-cases.js';
import { hasPostgres, NO_POSTGRES, psql, startPostgres } from './postgres-server.js';

const CREATE_TABLE = 'create table t (id integer, name text, day date, seen timestamp, gone integer)';

test('PostgreSQL gives the values that its translations are tested against', ({ skip }) => {
  skip(!hasPostgres, NO_POSTGRES);
  const expected = Object.assign({}, ...Object.values(CASES.postgres));
  const expressions = Object.keys(expected);
  const list = expressions.map((sql) => `(${sql.replace('db.s.t', 't')})::text`);
  const statements = [
    CREATE_TABLE,
    'copy t from stdin (format csv, header)',
    `select to_json(array[${list}]) from t order by id limit 1`,
  ];
  const server = startPostgres();
  const values = JSON.parse(psql(server, statements, CSV));
  // The cases have DuckDB's spelling of a float.
  expect(Object.fromEntries(expressions.map((sql, at) => [sql, values[at]]))).toEqual({
    ...expected,
    'id::double precision': '1',
  });
  const scales = { ...POSTGRES_PADDED, ...POSTGRES_UNPADDED };
  const queries = Object.keys(scales).map((sql) => sql.replace('db.s.t', 't'));
  expect(psql(server, queries).trim().split('\n')).toEqual(Object.values(scales));
});

test('PostgreSQL gives the names that its translations are tested against', ({ skip }) => {
  skip(!hasPostgres, NO_POSTGRES);
  const names = Object.keys(POSTGRES_NAMES).map(
    (sql) =>
      `select json_object_keys(to_json(found)) from (select ${sql.replace('db.s.t', 't')} from t) found`,
  );
  const printed = psql(startPostgres(), [CREATE_TABLE, 'insert into t default values', ...names]);
  expect(printed.trim().split('\n')).toEqual(Object.values(POSTGRES_NAMES));
});
