// The expected values for PostgreSQL are what dbt 1.11 gave on a real server.

import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { BY_CHECK, BY_TIME, replayTables, scenarioOf, testReplayer } from '../../support/replay.js';

const md5 = (text) => createHash('md5').update(text).digest('hex');
const adapter = 'postgres';
const DAY = '2026-03-01';
const LOWER = { id: 'integer', name: 'varchar', updated_at: 'date' };
const MIXED = { id: 'integer', Name: 'varchar', updated_at: 'date' };

const replay = async (scenario) => replayTables(await testReplayer(), scenario);
const twice = (setting, row = [1, 'a', DAY]) =>
  scenarioOf({ adapter, columns: LOWER, ...setting }, [row], [row]);
const statuses = async (scenario) => (await replay(scenario)).map(({ status }) => status).join(' ');
const idsOf = ({ columns, rows }) => rows.map((row) => row[columns.indexOf('dbt_scd_id')]);

describe('the case of a name', () => {
  test.each([
    [{ unique_key: '"ID"' }, LOWER, 'error error'],
    [{ unique_key: 'id || "Name"' }, LOWER, 'error error'],
    [{ unique_key: 'Name' }, MIXED, 'error error'],
    [{ updated_at: '"Updated_At"' }, LOWER, 'error error'],
    [{ check_cols: ['"NAME"'] }, LOWER, 'success error'],
    [{ check_cols: ['Name'] }, MIXED, 'success error'],
    [{ check_cols: ['"Name"'] }, MIXED, 'success success'],
    [{ unique_key: 'ID', check_cols: ['NAME'] }, LOWER, 'success success'],
  ])('%j over %j gives %s', async (settings, columns, expected) => {
    expect(await statuses(twice({ config: { ...BY_CHECK, ...settings }, columns }))).toBe(expected);
  });

  test('the failure says what to write', async () => {
    const [, { error }] = await replay(twice({ config: BY_CHECK, columns: MIXED }));
    expect(error).toContain('Write "Name", with the quotes.');
  });

  test('does not count for rows from seeds, whose query DuckDB named', async () => {
    const scenario = { ...twice({ config: BY_CHECK, columns: MIXED }), origin: 'seeds' };
    expect(await statuses(scenario)).toBe('success success');
  });

  test.each([
    ['snowflake', '"NAME"', 'success success'],
    ['snowflake', '"Name"', 'success success'],
    ['snowflake', '"name"', 'error error'],
    ['duckdb', '"name"', 'success success'],
  ])('on %s the key %s over Name gives %s', async (adapter, unique_key, expected) => {
    const scenario = twice({ adapter, config: { ...BY_TIME, unique_key }, columns: MIXED });
    expect(await statuses(scenario)).toBe(expected);
  });
});

test.each([
  ['(id, name)', 'a', '(1,a)', 'error'],
  [['row(id, name)'], null, '(1,)', 'error'],
  ['(id, name)::text', 'a "b"', '(1,"a ""b""")', 'success'],
  ['md5(row(id, name, true)::text)', '', md5('(1,"",t)'), 'success'],
  ['(id) || (name)', 'a', '1a', 'success'],
])(
  'the key %j over %j is hashed as %s, and its second run is a %s',
  async (unique_key, name, text, status) => {
    const [first, second] = await replay(twice({ config: { ...BY_TIME, unique_key } }, [1, name, DAY]));
    expect(idsOf(first)).toEqual([md5(`${text}|${DAY}`)]);
    expect(second.status).toBe(status);
  },
);
