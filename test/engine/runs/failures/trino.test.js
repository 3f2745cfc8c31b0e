// The messages are those of Trino 434 through dbt-trino 1.11.

import { expect, test } from 'vitest';
import { kindOf } from '../../../../electron/engine/runs/failures/kind.ts';
import { queryIdIn } from '../../../../electron/engine/runs/failures/message.ts';
import { offendingLine } from '../../../../electron/engine/runs/failures/offending-line.ts';
import { failingStatement } from '../../../../electron/engine/runs/failures/statements.ts';
import { maskedMessage } from '../../../../electron/engine/secrets/mask-message.ts';
import { stepsOf } from '../../../../electron/engine/snapshots/archive/steps.ts';

const QUERY_ID = '20270108_172144_00013_cb6yw';
const refused = (name, text) =>
  `Database Error in model a (a.sql)\n  TrinoUserError(type=USER_ERROR, name=${name}, message="${text}", query_id=${QUERY_ID})`;

test.each([
  ['code', 'COLUMN_NOT_FOUND', "line 12:3: Column 'nope' cannot be resolved"],
  ['code', 'TYPE_MISMATCH', 'line 12:8: Cannot apply operator: varchar + integer'],
  ['data', 'INVALID_CAST_ARGUMENT', 'Value cannot be cast to date: Zed'],
  ['unknown', 'GENERIC_USER_ERROR', 'Zed is not recognized'],
])('%s: %s', (kind, name, text) => expect(kindOf('model', 'error', refused(name, text)).name).toBe(kind));

test('a line is marked if it has what the message quotes', () => {
  const message = refused('COLUMN_NOT_FOUND', "line 3:3: Column 'nope' cannot be resolved");
  expect(offendingLine(message, '/* c */\nselect\n  nope\nfrom t', true).line).toBe(3);
  const inSeed = refused('INVALID_LITERAL', "line 2:12: 'Zed' is not a valid INTEGER literal");
  expect(offendingLine(inSeed, 'insert into t values\n          (INTEGER ?, ?)', true).line).toBeUndefined();
});

test('the query id is read, and stays whole where the value is masked', () => {
  const message = refused('INVALID_CAST_ARGUMENT', 'Value cannot be cast to date: Zed');
  expect(queryIdIn(message)).toBe(QUERY_ID);
  expect(maskedMessage(message, { keepsNumbers: false })).toBe(refused('INVALID_CAST_ARGUMENT', '••••••'));
});

test('a server that is down blames no statement', () => {
  const message = 'Database Error\n  failed to execute: Failed to establish a new connection: [Errno 111]';
  expect(kindOf(null, 'error', message).name).toBe('warehouse');
  expect(
    failingStatement({ status: 'error', message }, [{ sql: 'select 1', response: null }]),
  ).toBeUndefined();
});

test("a snapshot's first load gives its count", () => {
  const sql = 'create table s as (select * from (select 1) sbq)';
  expect(stepsOf([{ sql, response: 'CREATE TABLE (2 rows)' }])[0].reported).toBe('2 rows stored');
});
