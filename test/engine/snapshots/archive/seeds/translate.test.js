import { describe, expect, test } from 'vitest';
import { runOnSeeds } from '../../../../../electron/engine/snapshots/archive/seeds/run-query.ts';
import { DIALECTS } from '../../../../../electron/engine/snapshots/translate/constructs.ts';
import { actAsScratch } from '../../../../support/sandbox.js';

const CSV =
  'id,name,day,seen,gone\n1,Ada,2026-01-31,2026-01-31 23:59:58,\n2,,2026-02-01,2026-02-01 00:00:01,\n';

function run(adapter, sql, seed = {}) {
  actAsScratch();
  const seeds = [{ name: 't', path: ['db', 's', 't'], csv: CSV, delimiter: ',', columnTypes: {}, ...seed }];
  return runOnSeeds({ adapter, seeds, queries: [{ name: 'model', path: [], sql }] }, '2026-03-04 05:06:07');
}

// By construct: expressions on the first row, and their values as the warehouse's manual defines them.
const COMMON = {
  '+': { 'day + 1': '2026-02-01', '1.10 + id': '2.10' },
  '-': { '-id - 1': '-2' },
  '*': { '1.5 * 1.5': '2.25' },
  '~~': { "name like 'a%'": 'false', "name like 'A_a'": 'true' },
  '!~~': { "name not like 'a%'": 'true' },
  '~~*': { "name ilike 'a%'": 'true' },
  '!~~*': { "name not ilike 'a%'": 'false' },
  '||': { "name || '-' || id || '-' || day": 'Ada-1-2026-01-31', 'name || gone': null },
  nullif: { 'nullif(id, 1)': null },
  lower: { "lower('ÉA')": 'éa' },
  upper: { 'upper(name)': 'ADA' },
  length: { "length('é ')": '2' },
  abs: { 'abs(-1.50)': '1.50' },
  min: { 'min(name) over ()': 'Ada' },
  max: { 'max(id) over ()': '2' },
  sum: { 'sum(gone) over ()': null, 'sum(id) over ()': '3' },
  count: { 'count(name) over ()': '1' },
  count_star: { '(select count(*) from db.s.t)': '2' },
  row_number: { 'row_number() over (order by name desc)': '2', 'row_number() over (order by name)': '1' },
  rank: { 'rank() over (order by gone)': '1' },
  dense_rank: { 'dense_rank() over (order by id desc)': '2' },
  lag: { 'lag(id) over (order by id)': null },
  lead: { 'lead(id, 5, 0) over (order by id)': '0' },
  trim: { "trim(' \u00a0a ')": '\u00a0a', "trim('xax', 'x')": 'a' },
  ltrim: { "ltrim(' a ')": 'a ' },
  rtrim: { "rtrim(' a ')": ' a' },
  md5: { "md5('1')": 'c4ca4238a0b923820dcc509a6f75849b' },
  replace: { "replace(name, 'a', '')": 'Ad', "replace(name, '', 'x')": 'Ada' },
  '::text': { 'cast(1.50 as text)': '1.50', 'true::text': 'true' },
  '::float': { "'0.1234567891'::float": '0.1234567891' },
  '::double': { 'id::double precision': '1.0' },
  '::date': { 'seen::date': '2026-01-31' },
  '::timestamp': { 'day::timestamp': '2026-01-31 00:00:00' },
  '::boolean': { "'yes'::boolean": 'true' },
  '::bigint': { "'12'::bigint": '12' },
};

const CASES = {
  postgres: {
    ...COMMON,
    '::varchar': { 'seen::varchar': '2026-01-31 23:59:58', 'name::varchar(2)': 'Ad' },
    '::integer': { '2.5::int': '3', '2.5::float::int': '2' },
    '::decimal': { '1.005::numeric(10,2)': '1.01' },
  },
  snowflake: {
    ...COMMON,
    round: { 'round(2.5)': '3', 'round(-1.125, 2)': '-1.13' },
    floor: { 'floor(-1.5)': '-2' },
    ceil: { 'ceil(1.2)': '2' },
    year: { 'year(day)': '2026' },
    month: { 'month(seen)': '1' },
    day: { 'day(seen)': '31' },
    iff: { "iff(gone = 1, 'a', 'b')": 'b' },
    nvl: { 'nvl(gone, 5)': '5', 'ifnull(gone, 5)': '5' },
    nvl2: { 'nvl2(gone, 1, 2)': '2' },
    zeroifnull: { 'zeroifnull(gone)': '0' },
    greatest: { 'greatest(1, gone)': null, 'greatest(id, 3, 2)': '3' },
    least: { 'least(1, gone)': null, 'least(id, 3)': '1' },
    concat: { "concat('a', gone)": null, "concat(id, '|', seen)": '1|2026-01-31 23:59:58.000' },
    concat_ws: { "concat_ws('-', id, name)": '1-Ada', "concat_ws('-', id, gone)": null },
    left: { 'left(name, 2)': 'Ad', 'left(name, -1)': '' },
    right: { 'right(name, 2)': 'da', 'right(name, gone)': null },
    split_part: {
      "split_part('a.b', '.', 0)": 'a',
      "split_part('a.b', '.', -1)": 'b',
      "split_part('a', '.', 3)": '',
    },
    to_varchar: { 'to_varchar(seen)': '2026-01-31 23:59:58.000' },
    to_char: { 'to_char(day)': '2026-01-31' },
    to_date: { "to_date('2026-05-06 07:08:09')": '2026-05-06' },
    to_timestamp: { "to_timestamp('2026-05-06')": '2026-05-06 00:00:00' },
    to_timestamp_ntz: { 'to_timestamp_ntz(current_timestamp())': '2026-03-04 05:06:07' },
    datediff: { "datediff(day, seen, '2026-02-01 00:00:01')": '1', "datediff('months', day, day + 1)": '1' },
    dateadd: {
      'dateadd(month, 1, day)': '2026-02-28',
      'dateadd(hour, -1, day)': '2026-01-30 23:00:00',
      "dateadd('day', 1, seen)": '2026-02-01 23:59:58',
    },
    date_trunc: { "date_trunc('month', day)": '2026-01-01', 'date_trunc(hour, seen)': '2026-01-31 23:00:00' },
    '::varchar': { 'seen::varchar(50)': '2026-01-31 23:59:58.000' },
    '::string': { 'id::string': '1' },
    '::integer': { '2.5::float::int': '3', "'3000000000'::integer": '3000000000' },
    '::smallint': { '70000::smallint': '70000' },
    '::number': { '1.5::number': '2', '1.005::number(10,2)': '1.01' },
    '::decimal': { '1.5::numeric': '2' },
    '::timestamp_ntz': { 'day::timestamp_ntz': '2026-01-31 00:00:00' },
  },
};

describe.each(Object.keys(DIALECTS))('%s', (adapter) => {
  test('every construct that is translated has a case', () => {
    const { functions, casts } = DIALECTS[adapter];
    const constructs = [...Object.keys(functions), ...Object.keys(casts).map((type) => `::${type}`)];
    expect(Object.keys(CASES[adapter]).sort()).toEqual(constructs.sort());
  });

  test('each gives the documented value', async () => {
    const expected = Object.assign({}, ...Object.values(CASES[adapter]));
    const list = Object.keys(expected).map((sql) => `${sql} as "${sql}"`);
    const result = await run(adapter, `select ${list.join(', ')} from DB.s.T order by id limit 1`);
    expect(result.problem ?? result.rows[0]).toEqual(expected);
  });
});

test('joins, CTEs, set operations, QUALIFY and EXCLUDE keep their meaning', async () => {
  const { rows } = await run(
    'snowflake',
    `with both_ways as (select * exclude (day, seen, gone) from db.s.t union all select 3, 'Cy')
     select b.id, case when t.id is null then 'new' else coalesce(t.name, '?') end as name -- a: note
     from both_ways b left join db.s.t on t.id = b.id where b.id between 2 and 9 or b.id in (1)
     qualify row_number() over (order by b.id) > 1 order by 1`,
  );
  expect(rows).toEqual([
    { id: '2', name: '?' },
    { id: '3', name: 'new' },
  ]);
});

test('a long surrogate key stays small enough to run', async () => {
  const parts = Array(30).fill("coalesce(cast(id as TEXT), '_null_')");
  const { rows } = await run(
    'snowflake',
    `select length(cast(${parts.join(" || '-' || ")} as TEXT)) n from db.s.t`,
  );
  expect(rows[0]).toEqual({ n: '59' });
});

test.each([
  ['select id / 3 from db.s.t', 'the operator /'],
  ["select to_char(day, 'YYYY') from db.s.t", 'this form of TO_CHAR()'],
  ['select datediff(week, day, day) from db.s.t', 'this form of DATEDIFF()'],
  ['select try_to_number(name) from db.s.t', 'TRY_TO_NUMBER()'],
  ['select try_cast(name as date) from db.s.t', 'TRY_CAST'],
  ["select dateadd(day, 1, '2026-01-01')", 'DATEADD() on text'],
  ['select name::variant from db.s.t', 'a cast to VARIANT'],
  ['select name:id from db.s.t', 'semi-structured'],
  ["select 'a\\tb'", 'a backslash'],
  ['select * from db.s.t, lateral flatten(input => name)', 'FLATTEN()'],
  ['select id::float::text from db.s.t', 'DOUBLE cast to text'],
  ['select * from other.s.t', 'other.s.t'],
  ['select top 1 id from db.s.t', 'syntax'],
  ['select 1; select 2', 'several statements'],
])('%s is refused by name', async (sql, construct) => {
  expect((await run('snowflake', sql)).problem).toContain(construct);
});

describe('DuckDB', () => {
  test('runs as written, at the clock of the run', async () => {
    const result = await run('duckdb', 'select 7 // 2 as n, now()::timestamp as "at", current_date as day');
    expect(result).toMatchObject({
      rows: [{ n: '3', at: '2026-03-04 05:06:07', day: '2026-03-04' }],
      usesClock: true,
    });
  });

  test.each([
    ['select random()', 'random()'],
    ["from read_text('package.json')", 'disabled'],
    ['drop table x', 'syntax'],
  ])('%s does not run', async (sql, cause) => {
    expect((await run('duckdb', sql)).problem).toContain(cause);
  });

  test('seeds get the types and values that dbt gives them', async () => {
    const csv =
      '\ufeffa;b;c;d;e;f;g;h\n007;1.00;1.5;2026-01-02;2026-01-02T03:04:05;TRUE;007;" x"\n8;2;2;;2026-01-02T00:00:00;false;null;2026-01-02\n';
    const { columns, rows } = await run('duckdb', 'from db.s.t', {
      csv,
      delimiter: ';',
      columnTypes: { g: 'varchar(5)' },
    });
    expect(Object.values(columns).join()).toBe(
      'integer,integer,double,date,timestamp,boolean,varchar,varchar',
    );
    expect(rows.map(Object.values)).toEqual([
      ['7', '1', '1.5', '2026-01-02', '2026-01-02 03:04:05', 'true', '007', ' x'],
      ['8', '2', '2.0', null, '2026-01-02 00:00:00', 'false', null, '2026-01-02'],
    ]);
  });
});
