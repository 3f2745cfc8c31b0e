import { describe, expect, test } from 'vitest';
import { refusePaddedKey } from '../../../../../electron/engine/snapshots/archive/seeds/padded-keys.ts';
import { runOnSeeds } from '../../../../../electron/engine/snapshots/archive/seeds/run-query.ts';
import { DIALECTS } from '../../../../../electron/engine/snapshots/translate/constructs.ts';
import { actAsScratch } from '../../../../support/sandbox.js';
import {
  CASES,
  CSV,
  POSTGRES_NAMES,
  POSTGRES_PADDED,
  POSTGRES_UNPADDED,
} from '../../../../support/translation-cases.js';

function run(adapter, sql, seed = {}) {
  actAsScratch();
  const seeds = [
    { id: -1, name: 't', path: ['db', 's', 't'], csv: CSV, delimiter: ',', columnTypes: {}, ...seed },
  ];
  const queries = [sql]
    .flat()
    .map((each, id) => ({ id, name: 'model', path: ['s', `m${id}`], sql: each, reads: [-1, id - 1] }));
  return runOnSeeds({ adapter, seeds, queries }, '2026-03-04 05:06:07');
}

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

test.each(['jsonb', 'text[]', 'real'])(
  "a seed's column of type %s stops only what reads it",
  async (type) => {
    const reading = (column) =>
      run('postgres', `with s as (select * from db.s.t) select ${column} from s`, {
        columnTypes: { name: type },
      });
    expect((await reading('id')).rows).toEqual([{ id: '1' }, { id: '2' }]);
    expect((await reading('name')).problem).toBe(
      `\`model\` could not be rebuilt: it reads \`t.name\`, whose type ${type} Runback does not translate.`,
    );
  },
);

test.each([
  ['postgres', 'varchar'],
  ['snowflake', 'varchar'],
  ['duckdb', 'integer'],
])('on %s a column of bare NULLs is a %s', async (adapter, type) => {
  expect(await run(adapter, 'select null as note')).toMatchObject({
    columns: { note: type },
    rows: [{ note: null }],
  });
});

test("a column without an alias gets PostgreSQL's name", async () => {
  const named = Object.keys(POSTGRES_NAMES).map((sql) => `(select ${sql} from db.s.t limit 1)`);
  const { columns } = await run('postgres', `select * from ${named.join(', ')}`);
  // DuckDB numbers a name that repeats.
  expect(Object.keys(columns).map((name) => name.replace(/_\d+$/, ''))).toEqual(
    Object.values(POSTGRES_NAMES),
  );
});

test('on PostgreSQL a keyword names a column only in quotes or after its table', async () => {
  const reading = (list) =>
    run('postgres', `select ${list} from db.s.t`, { csv: 'user,current_date\nAda,x\n' });
  expect((await reading('"user" a, t.user b, "current_date" c')).rows).toEqual([
    { a: 'Ada', b: 'Ada', c: 'x' },
  ]);
  expect((await reading('user')).problem).toContain('uses USER,');
  expect((await reading('(Session_User)')).problem).toContain('uses SESSION_USER,');
});

test('on Snowflake, text that meets a number keeps its decimals', async () => {
  const expected = {
    "id = '1.4'": 'false',
    "id = '1.0'": 'true',
    "id < '1.4'": 'true',
    "id in ('0.6', 2)": 'false',
    "id between '1.2' and 3": 'false',
    "'1.4' in (select id from db.s.t)": 'false',
    "case id when '1.4' then 'a' else 'b' end": 'b',
    "nullif(id, '1.4')": '1',
    "coalesce(gone, '-1.6'::number(2,1))": '-1.6',
    "coalesce(gone, '1.6'::int)": '2',
    "(select max(n) from (select id::text n union select 'a' union select null))": 'a',
    "id || '.0' = id": 'true',
    "id || '.40' = '1.4'": 'false',
    "'1.4'::int": '1',
    "id + '1.5'::number(2,1) + '1'::int + '1'::float": '4.5',
  };
  const list = Object.keys(expected).map((sql) => `${sql} as "${sql}"`);
  const result = await run('snowflake', `select ${list} from db.s.t where id = 1`);
  expect(result.problem ?? result.rows[0]).toEqual(expected);
});

test('a comparison of text with a number can be grouped by', async () => {
  const sql = "select id = '1.4' as a, id::text = 3 as b from db.s.t group by id = '1.4', id::text = 3";
  expect(await run('snowflake', sql)).toMatchObject({ rows: [{ a: 'false', b: 'false' }] });
});

test("Snowflake's NUMBER holds 38 digits", async () => {
  const [whole, parted] = ['9'.repeat(38), `${'9'.repeat(36)}.99`];
  const sql = `select '${whole}'::number a, '${parted}'::number(38,2) b, 1.5::number c, c + 1 d`;
  expect(await run('snowflake', sql)).toMatchObject({ rows: [{ a: whole, b: parted, c: '2', d: '3' }] });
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
  ['postgres', 'select count(*) over (partition by trim(name) || id / 2 order by id::text) as n'],
  ['snowflake', 'select count(*) over (partition by trim(name) order by dateadd(day, 1, day)) as n'],
  ['snowflake', "select id || '' as own, own as n"],
])('on %s, a translated value serves a window or an alias: %s', async (adapter, select) => {
  expect(await run(adapter, `${select} from db.s.t where id = 1`)).toMatchObject({ rows: [{ n: '1' }] });
});

test('calls nest deeply, over aggregates and subqueries too', async () => {
  const nested = `${'trim(split_part('.repeat(3)}max(name) || (select ' L')${", ' ', 1))".repeat(3)}`;
  const { rows } = await run('postgres', `select ${nested} as name from db.s.t`);
  expect(rows).toEqual([{ name: 'Ada' }]);
  const later = `${'dateadd(month, 1, '.repeat(10)}day${')'.repeat(10)}`;
  expect((await run('snowflake', `select ${later} as day from db.s.t where id = 2`)).rows).toEqual([
    { day: '2026-12-01' },
  ]);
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
  ['select [1, 2] from db.s.t', 'an array'],
  ["select 'a\\tb'", 'a backslash'],
  ['select * from db.s.t, lateral flatten(input => name)', 'FLATTEN()'],
  ['select id::float::text from db.s.t', 'DOUBLE cast to text'],
  ['select coalesce(gone::number, 0.5) from db.s.t', 'more decimal places'],
  ['select id::number from db.s.t union all select 2.5', 'more decimal places'],
  ['select coalesce(gone::number, id::number(38,2)) from db.s.t', 'more decimal places'],
  ["select id || '.4' = id from db.s.t", 'the text 1.4 compared with a number'],
  ["select 1 from db.s.t join (select '1.4' id) u using (id)", 'text and a number by USING'],
  ["select coalesce(gone, '1.6') from db.s.t", 'text in one column with numbers'],
  ["select iff(id = 1, '1', id) from db.s.t", 'text in one column with numbers'],
  ["select id from db.s.t union select '1.6'", 'text and another type'],
  ['select * from (select name from db.s.t) union all select id from db.s.t', 'text and another type'],
  ["select id + '1' from db.s.t", 'arithmetic on text'],
  ["select id::number - '0.1' from db.s.t", 'arithmetic on text'],
  ['select id * name from db.s.t', 'arithmetic on text'],
  ["select -'1.5'", 'arithmetic on text'],
  ['select 1.50e1', 'the constant 1.50e1'],
  ['select seen - seen from db.s.t', 'subtracting timestamps'],
  ["select ('2026-01-02'::timestamp - '2026-01-01'::date) * 2", 'subtracting timestamps'],
  ['select current_user', 'CURRENT_USER'],
  ['select current_time', 'current_time()'],
  ['select * from other.s.t', 'other.s.t'],
  ['select top 1 id from db.s.t', 'syntax'],
  ['select 1; select 2', 'several statements'],
])('%s is refused by name', async (sql, construct) => {
  expect((await run('snowflake', sql)).problem).toContain(construct);
});

test.each([
  ['sum(id::bigint) / 2', 'a division of numerics'],
  ['sum(sum(id)) over () / 2', 'a division of numerics'],
  ["'é' || id::REAL", 'a cast to REAL'],
  ["real '0.1'", 'a cast to REAL'],
  ['id::float4', 'a cast to FLOAT4'],
  ['cast(id as float(24))', 'a cast to FLOAT(24)'],
  ["'2026-1-1' union select day", 'text and another type'],
  ["substring(name from '1')", 'SUBSTRING() with a pattern'],
  ['round(1.5, id)', 'this form of ROUND()'],
  ['extract(year from day) / 2', 'a division of numerics'],
  ['date_trunc(day, seen)', 'a field that is no constant'],
  ['date_part(day, seen)', 'a field that is no constant'],
  ['extract(epoch from seen)', 'this form of EXTRACT()'],
  ['extract(day from seen - seen)', 'a part of an interval'],
  ["date_part('year', 'infinity'::date)", 'of infinity'],
  ["day + interval '1.5 months'", 'a cast to INTERVAL'],
  ["interval '1 month' as gap", '`gap` holds the interval 1 mon,'],
  ['name::char', 'CHAR without a length'],
  ['md5(t::text)', 'a whole row cast to text'],
  ["0.1 + '0.2'", 'arithmetic on text'],
  ['id / 100.0', 'a division of numerics'],
  ["'2.50'::numeric::text", 'the text of a numeric without a scale'],
  ["md5(('2.50'::numeric * 1.5)::text)", 'the text of a numeric without a scale'],
  ['123456789.0000000000004::numeric', 'more than the 12 decimal places'],
  ['(id / 3::float)::numeric', 'more than the 12 decimal places'],
  ["'NaN'::numeric", 'a numeric that is NaN or infinite'],
  ["'-Infinity'::float::numeric(5,2)", 'a numeric that is NaN or infinite'],
  ["length('2.0'::numeric::text) + 1", 'the text of a numeric without a scale'],
  ["coalesce(gone::numeric, '2.0'::numeric)::text", 'the text of a numeric without a scale'],
  ['(id::numeric * 1.0)::text', 'the text of a numeric without a scale'],
  ['id::numeric(37,12)::text', 'numeric without a scale'],
  ['1e-13', 'more than the 12 decimal places'],
  ['lag(id, 1, 0.5) over ()', 'a default of LAG or LEAD'],
])('%s is refused for PostgreSQL', async (sql, cause) => {
  expect((await run('postgres', `select ${sql} from db.s.t`)).problem).toContain(cause);
});

describe('a number among those of more decimals on PostgreSQL', () => {
  const REFUSAL = 'the text of a number that shares a column';
  const mixing =
    'select 1.50 as plain, coalesce(gone, 0.5) as mixed, id::numeric + 1 as free, 1.5::numeric + 1 as fixed from db.s.t';

  test.each(Object.keys(POSTGRES_PADDED))('is refused as text: %s', async (sql) => {
    expect((await run('postgres', sql)).problem).toContain(REFUSAL);
  });

  test('serves as a number', async () => {
    const list = Object.keys(POSTGRES_UNPADDED).map((sql, at) => `(${sql}) as c${at}`);
    const { problem, rows } = await run('postgres', `select ${list}`);
    expect(problem ?? Object.values(rows[0])).toEqual(Object.values(POSTGRES_UNPADDED));
  });

  test('is followed through models and recursion', async () => {
    const reading = (column) =>
      run('postgres', [mixing, 'select * from s.m0', `select ${column}::text from s.m1`]);
    expect((await reading('plain')).rows[0]).toEqual({ plain: '1.50' });
    expect((await reading('mixed')).problem).toContain(REFUSAL);
    const recursive = `with recursive r (n, spelled) as (select 1.5, ''::text union all
      select least(n, 1), n::text from r where spelled <> '1.0') select * from r`;
    expect((await run('postgres', recursive)).problem).toContain(REFUSAL);
  });

  test('can be checked, but is no key', async () => {
    const { paddedColumns } = await run('postgres', mixing);
    const using = (config) => () => refusePaddedKey(config, paddedColumns);
    expect(using({ unique_key: 'plain', check_cols: ['mixed'] })).not.toThrow();
    expect(using({ unique_key: ['plain', 'Mixed'] })).toThrow(REFUSAL);
    for (const unique_key of ['free', 'fixed'])
      expect(using({ unique_key })).toThrow('the text of a numeric without a scale');
    expect(using({ unique_key: 'plain', check_cols: ['mixed::text'] })).toThrow(REFUSAL);
  });
});

test('on PostgreSQL a whole number cast to numeric can be the key', async () => {
  const sql = ['select id::numeric as id from db.s.t', 'select id from s.m0 where id = 1'];
  const { columns, rows, paddedColumns } = await run('postgres', sql);
  expect([columns, rows]).toEqual([{ id: 'numeric' }, [{ id: '1' }]]);
  expect(() => refusePaddedKey({ unique_key: ['id'] }, paddedColumns)).not.toThrow();
  expect(() => refusePaddedKey({ unique_key: 'id * 1.0' }, paddedColumns)).toThrow('without a scale');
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
    ['select {a: 1} as pair', '`pair` has the type STRUCT(a INTEGER), which a replay cannot hold'],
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

test.each([
  ['postgres', '-$5.50', '-5.5'],
  ['postgres', '2026_01', '202601'],
  ['postgres', 'NaN', 'nan'],
  ['postgres', '2026-01-01T10:00:00+02:00', '2026-01-01 08:00:00'],
  ['duckdb', '2026-01-01T10:00:00+02:00', '2026-01-01 10:00:00'],
])('on %s, dbt loads %s as %s', async (adapter, text, value) => {
  expect((await run(adapter, 'select a from db.s.t', { csv: `a\n${text}\n` })).rows).toEqual([{ a: value }]);
});
