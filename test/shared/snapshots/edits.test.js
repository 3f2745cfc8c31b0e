import { expect, test } from 'vitest';
import { configProblem } from '../../../shared/snapshots/config.ts';
import { splitList, withStrategy } from '../../../shared/snapshots/config-edits.ts';
import {
  addFrame,
  momentOf,
  removeFrame,
  renameColumn,
  setColumns,
  setConfig,
  setOwn,
} from '../../../shared/snapshots/edits.ts';
import { asTables, suggestClocks } from '../../../shared/snapshots/given-tables.ts';
import { columnsAt, configAt } from '../../../shared/snapshots/scenario.ts';
import { BY_CHECK, BY_TIME, scenarioOf } from '../../support/replay.js';

const rows = [[1, 'Ada', '2026-03-01']];
const three = scenarioOf({}, rows, rows, rows);
const strategies = (scenario) => scenario.frames.map((_, index) => configAt(scenario, index).strategy);

test('a config changes for all frames that share it, or from the frame that has its own', () => {
  expect(strategies(setConfig(three, 1, BY_CHECK))).toEqual(['check', 'check', 'check']);
  const switched = setConfig(setOwn(three, 1, 'config', true), 2, BY_CHECK);
  expect(strategies(switched)).toEqual(['timestamp', 'check', 'check']);
  expect(strategies(removeFrame(switched, 1))).toEqual(['timestamp', 'check']);
  expect(strategies(setOwn(switched, 1, 'config', false))).toEqual(['timestamp', 'timestamp', 'timestamp']);
});

test('renaming or dropping a column takes its values along, only in the frames that share the columns', () => {
  const split = setOwn(three, 2, 'columns', true);
  const renamed = renameColumn(split, 0, 'name', 'title');
  expect(Object.keys(columnsAt(renamed, 1))).toEqual(['id', 'title', 'updated_at']);
  expect(renamed.frames.map(({ rows: [row] }) => row.title)).toEqual(['Ada', 'Ada', undefined]);
  expect(
    setColumns(split, 2, { id: 'integer' }).frames.map(({ rows: [row] }) => Object.keys(row).length),
  ).toEqual([3, 3, 1]);
});

test('a new frame runs between its neighbours, or a day after the last', () => {
  expect(addFrame(three, 0).frames[1].at).toBe('2026-03-10 18:00:00');
  expect(addFrame(three, 2).frames[3]).toEqual({ at: '2026-03-13 06:00:00', rows: three.frames[2].rows });
});

test.each([
  '2026-03-10 06:00',
  '2026-03-10T06:00:00.000Z',
  '2026-03-10 08:00:00+02',
  '2026-03-10 00:30:00 -0530',
])('%s is six in the morning in UTC', (at) => expect(momentOf(at)).toBe(Date.UTC(2026, 2, 10, 6)));

test('a typed list is split only at its own commas', () => {
  expect(splitList(`region, coalesce(a, ','), "x,y"`)).toEqual(['region', "coalesce(a, ',')", '"x,y"']);
});

test('switching the strategy gives a config that dbt accepts', () => {
  const columns = Object.entries({ ...three.columns, born: 'date' }).map(([name, type]) => ({ name, type }));
  const check = withStrategy(BY_TIME, 'check', columns);
  expect([check.check_cols, configProblem(check)]).toEqual([['name', 'born'], undefined]);
  expect(withStrategy(check, 'timestamp', columns.toReversed())).toEqual(BY_TIME);
});

test("an unload's parts are one table, and two unloads get two names", () => {
  const paths = [
    '/x/day10/data_0_0_0.csv.gz',
    '/x/day9/data_0_0_0.csv.gz',
    '/x/day9/data_0_1_0.csv.gz',
    '/x/day10/data_0_1_0.csv.gz',
  ];
  expect(asTables(paths, {})).toEqual([
    { name: 'data*.csv.gz', paths: paths.slice(1, 3) },
    { name: 'day10/data*.csv.gz', paths: [paths[0], paths[3]] },
  ]);
});

test.each([
  ['a_2026_03_01.csv', 'a_2026_03_10.csv'],
  ['a_1_3_2026.csv', 'a_8_3_2026.csv'],
  ['a_2026_10_11_23.csv', 'a_2026_10_12_23.csv'],
])('%s and %s are two exports, not the parts of one', (...names) => {
  expect(asTables(names, {}).map(({ name }) => name)).toEqual(names);
});

test.each([
  [
    ['a 05.03.2026.csv', 'a 01.02.2026.csv'],
    ['2026-03-05', '2026-02-01'],
  ],
  [
    ['a_3-5-2026.csv', 'a_2-28-2026.csv'],
    ['2026-03-05', '2026-02-28'],
  ],
  [
    ['a_2026_03_05.csv', 'a20260228.csv'],
    ['2026-03-05', '2026-02-28'],
  ],
  [
    ['a_03-05-2026.csv', 'b.csv'],
    ['2026-12-30', '2026-12-31'],
  ],
])('the files %j are taken to be of %j', (names, days) => {
  expect(suggestClocks(names, Date.parse('2026-12-31')).map((clock) => clock.slice(0, 10))).toEqual(days);
});

test('a change of strategy quotes a name with capitals for PostgreSQL', () => {
  const columns = [{ name: 'UpdatedAt', type: 'TIMESTAMP' }];
  const timeOn = (adapter) => withStrategy({ unique_key: 'id' }, 'timestamp', columns, adapter).updated_at;
  expect(['postgres', 'duckdb'].map(timeOn)).toEqual(['"UpdatedAt"', 'UpdatedAt']);
});
