// The messages are those of Spark 4.3, some cut short.

import { expect, test } from 'vitest';
import { kindOf } from '../../../../electron/engine/runs/failures/kind.ts';
import { gistOf, withoutDiagnostics } from '../../../../electron/engine/runs/failures/message.ts';
import { offendingLine } from '../../../../electron/engine/runs/failures/offending-line.ts';
import { maskedMessage } from '../../../../electron/engine/secrets/mask-message.ts';
import { fileOf, libraryWith } from '../../../support/library.js';

const DUPLICATE_KEY =
  '[DUPLICATED_MAP_KEY] Duplicate map key Zed was found, please check the input data. SQLSTATE: 23505';
const UNGROUPED = `[MISSING_GROUP_BY] The query does not include a GROUP BY clause. SQLSTATE: 42803; line 16 pos 6;
    Aggregate [id#83L, sum(amount#86L) AS x#108L]
    +- Filter NOT (name#84 = Zed)
       +- SubqueryAlias spark_catalog.core.people`;
const IN_JAVA = `An error occurred while calling o37.sql.
  : org.apache.spark.SparkException: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] Malformed records are detected in record parsing: Zed.  SQLSTATE: 22023
  \tat org.apache.spark.sql.catalyst.util.FailureSafeParser.parse(FailureSafeParser.scala:83)`;
const shared = (message) => maskedMessage(withoutDiagnostics(message), { keepsNumbers: true });

test.each([
  ['data', DUPLICATE_KEY],
  ['data', IN_JAVA],
  ['data', '[CANNOT_DECODE_URL] The provided URL cannot be decoded: Zed%. SQLSTATE: 22546'],
  [
    'data',
    '[INVALID_FORMAT.MISMATCH_INPUT] The format is invalid: 999. The input "STRING" Zed does not match the format. SQLSTATE: 42601',
  ],
  ['data', '[INVALID_ARRAY_INDEX] The index 4711 is out of bounds. SQLSTATE: 22003'],
  ['code', UNGROUPED],
  ['unknown', '[USER_RAISED_EXCEPTION] Zed is not recognized SQLSTATE: P0001'],
])('%s, and no value is shared: %s', (kind, message) => {
  expect(kindOf('model', 'error', message).name).toBe(kind);
  expect(shared(message)).not.toMatch(/Zed|4711/);
  expect(shared(message)).toContain(/\[\S+\]/.exec(message)[0]);
});

test('an error about names is shared whole', () => {
  const message = '[FIELD_NOT_FOUND] No such struct field `b` in `a`. SQLSTATE: 42704';
  expect([kindOf('model', 'error', message).name, shared(message)]).toEqual(['code', message]);
});

test('the gist leaves out the query plan and the Java stack', () => {
  expect(gistOf(UNGROUPED)).toBe(UNGROUPED.split('\n')[0]);
  expect(gistOf(IN_JAVA)).toBe(IN_JAVA.split('\n')[1].trim());
});

test('an error while rows are read marks the line that it quotes', () => {
  const message = `[DIVIDE_BY_ZERO] Division by zero. SQLSTATE: 22012\n== SQL (line 3, position 3) ==\n  n / z as x\n  ^^^^^\n`;
  const sql = '/* c */\nselect\n  n / z as x\nfrom p';
  expect(offendingLine(message, sql, true).line).toBe(3);
  expect(offendingLine(message, sql.replace('n / z', 'n'), true).line).toBeUndefined();
});

test.each([DUPLICATE_KEY, 'Words that no reader knows'])(
  'a statement that gets a bare exception for an answer wrote nothing: %s',
  async (error) => {
    const runId = '00000000-0000-4000-8000-000000000001';
    const node = 'model.shop.keys';
    const lines = [
      `Began running node ${node}`,
      `Began executing node ${node}`,
      `On ${node}: drop table if exists core.keys`,
      'SQL status: OK in 0.020 seconds',
      `On ${node}: create table core.keys as select map(name, 1, name, 2) from core.people`,
      `On ${node}: ROLLBACK`,
      'Spark adapter: NotImplemented: rollback',
      `Unhandled error while executing target/run/shop/models/keys.sql\n${error}`,
      '1 of 1 ERROR creating sql table model core.keys .... [ERROR in 0.10s]',
      `Finished running node ${node}`,
    ];
    const log = [
      `${'='.repeat(30)} 10:00:00.000000 | ${runId} ${'='.repeat(30)}`,
      '10:00:00.000000 [info ] [MainThread]: Running with dbt=1.12.8',
      '10:00:00.000000 [info ] [MainThread]: Registered adapter: spark=1.11.1',
      ...lines.map((line) => `10:00:01.000000 [debug] [Thread-1 (]: ${line}`),
    ];
    const { client } = await libraryWith(fileOf('dbt.log', `${log.join('\n')}\n`));
    const { sent, wrote } = await client.failures.explain({ runId, node });
    expect(sent.text).toMatch(/^create table/);
    expect(wrote).toMatchObject([{ action: 'drop table if exists core.keys', endedBy: null }]);
  },
);
