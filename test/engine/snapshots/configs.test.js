// Configs as people write them, slips included. The outcomes are those of dbt 1.11 on PostgreSQL and DuckDB.

import { expect, test } from 'vitest';
import { assumptionsOf } from '../../../electron/engine/snapshots/explain/assumptions.ts';
import { essentialConfig, rulesOf } from '../../../shared/snapshots/config.ts';
import { BY_CHECK, BY_TIME, replayTables, scenarioOf, testReplayer } from '../../support/replay.js';

const SEEN = '2026-03-01 00:00:00';

/** Of three rows, one stays, one changes and one leaves. */
const twoRuns = (config, adapter = 'postgres') =>
  scenarioOf(
    { config: essentialConfig(config), adapter },
    [
      [1, 'Ada', SEEN],
      [2, 'Bo', SEEN],
      [3, 'Cy', SEEN],
    ],
    [
      [1, 'Ada', SEEN],
      [2, 'Bob', '2026-03-05 00:00:00'],
    ],
  );

const replayed = async (config, adapter) => replayTables(await testReplayer(), twoRuns(config, adapter));

async function closedKeys(config, adapter) {
  const [, { error, columns, rows }] = await replayed(config, adapter);
  expect(error).toBeUndefined();
  const end = columns.findIndex((name) => name.toLowerCase() === 'dbt_valid_to');
  return rows.filter((row) => row[end] !== null).map(([id]) => Number(id));
}

test.each(['True', 'false'])('invalidate_hard_deletes as the text %s closes deleted rows', async (text) => {
  expect(await closedKeys({ ...BY_CHECK, invalidate_hard_deletes: text })).toEqual([2, 3]);
});

test('a note says that the text false counts as true', async () => {
  const scenario = twoRuns({ ...BY_CHECK, invalidate_hard_deletes: 'False' });
  expect(assumptionsOf(scenario, await (await testReplayer()).stepAt(scenario, 0))).toEqual([
    expect.stringContaining('takes any text for true'),
  ]);
});

test('hard_deletes: true fails the run', async () => {
  const [first] = await replayed({ ...BY_CHECK, hard_deletes: true });
  expect(first.error).toContain('hard_deletes must be ignore, invalidate or new_record');
});

test.each([
  [['name, id'], [2]],
  [['*'], [2]],
  [['* exclude (updated_at)'], [2]],
  [
    ['name', 'NAME'],
    [1, 2],
  ],
])('check_cols %j closes the keys %j', async (check_cols, keys) => {
  expect(await closedKeys({ ...BY_CHECK, check_cols }, 'snowflake')).toEqual(keys);
});

test("check_cols ['all'] fails from the second run on", async () => {
  const [first, second] = await replayed({ ...BY_CHECK, check_cols: ['all'] });
  expect([first.status, second.error]).toEqual(['success', expect.stringContaining('without the brackets')]);
});

test.each([
  [{ unique_key: 'id, name' }, 'write a list: [id, name]'],
  [{ unique_key: ['id,name'] }, 'write a list: [id, name]'],
  [{ dbt_valid_to_current: '9999-12-31' }, `Write "cast('9999-12-31' as timestamp)"`],
  [{ dbt_valid_to_current: "to_date('9999-12-31')" }, 'PostgreSQL has no to_date without a format'],
])('%j fails the first run, with the remedy', async (slip, remedy) => {
  const [first] = await replayed({ ...BY_TIME, ...slip });
  expect(first.error).toContain(remedy);
});

test('a comma inside brackets or a string does not split a key', async () => {
  expect(await closedKeys({ ...BY_TIME, unique_key: "[id, 0][1] || ','" }, 'duckdb')).toEqual([2]);
});

test('a meta column in quotes is created without them, and then not found', async () => {
  const [first, second] = await replayed({
    ...BY_CHECK,
    snapshot_meta_column_names: { dbt_valid_to: '"Valid To"' },
  });
  expect(first.columns.at(-1)).toBe('Valid To');
  expect(second.error).toBe('The table is missing configured columns: "Valid To".');
});

test('a flag with capitals is said to fail in dbt 1 only', async () => {
  const renamed = { hard_deletes: 'new_record', snapshot_meta_column_names: { dbt_is_deleted: 'IS_GONE' } };
  const [, second] = await replayed({ ...BY_CHECK, ...renamed }, 'snowflake');
  expect(second.error).toContain('though dbt 2.0 can. Write is_gone.');
});

test('NULL for a marker is no marker', () => {
  const markerOf = (dbt_valid_to_current) => rulesOf({ ...BY_TIME, dbt_valid_to_current }).marker;
  expect(['NULL', "'9999-12-31'"].map(markerOf)).toEqual([undefined, "'9999-12-31'"]);
});

test('a marker that is not translated is refused with a remedy that suits a marker', async () => {
  const config = { ...BY_TIME, dbt_valid_to_current: "to_timestamp_ltz('9999-12-31')" };
  await expect(replayed(config, 'snowflake')).rejects.toThrow('Give its value alone, in quotes');
});
