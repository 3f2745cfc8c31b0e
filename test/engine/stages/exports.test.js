import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { objectNameIn } from '../../../electron/engine/stages/exports/object-name.ts';
import { TimeReader } from '../../../electron/engine/stages/exports/times.ts';
import { tempFolder } from '../../support/folders.js';
import {
  copiedLibrary,
  fileOf,
  folderOf,
  libraryAt,
  libraryWith,
  openLibrary,
  sampleZip,
  zipOf,
} from '../../support/library.js';
import {
  asCsv,
  asEnclosedUnload,
  asUnload,
  ERROR_TEXT,
  eventRows,
  historyRow,
  OBJECT,
  queryId,
  renamed,
  sampleRuns,
} from './exports.js';

const spoken = (name) => name.toLowerCase().replaceAll('_', ' ');
const SAVED_AS = {
  'snowsight.csv': (rows) => `\ufeff${asCsv(rows)}`,
  'data_0_0_0.csv.gz': (rows) => gzipSync(asUnload(rows)),
  data: asEnclosedUnload,
  'array.json': (rows) => JSON.stringify(rows, null, 2),
  'lines.jsonl': (rows) =>
    renamed(rows, (name) => name.toLowerCase())
      .map((row) => JSON.stringify(row))
      .join('\r\n'),
  'sheet.csv': (rows) =>
    `Runs, November;;\r\n;;\r\n${asCsv(renamed(rows, spoken), ';', '\r\n')};;\r\n2 rows;;\r\n`,
  'typed.csv': (rows) => asCsv(rows, '; '),
  'pasted.txt': (rows) => asCsv(rows, '\t'),
  'exports.zip': (rows) => zipOf({ 'november/rows.csv': asCsv(rows, '|') }),
};
const forms = Object.keys(SAVED_AS);
const savedEveryWay = (rowsOf) =>
  folderOf(Object.fromEntries(forms.map((name, at) => [name, SAVED_AS[name](rowsOf(queryId(at)))])));
const gapsOf = ({ imported }) => imported.flatMap(({ gaps }) => gaps).join('\n');

test.each([
  [['ANALYTICS', 'DBT', 'shop'], 'ANALYTICS.DBT."shop"'],
  [['analytics', 'dbt', 'shop'], 'ANALYTICS.DBT.SHOP'],
  [['analytics', 'dbt', 'my shop'], 'ANALYTICS.DBT."my shop"'],
  [[null, null, 'analytics.dbt."shop"'], 'ANALYTICS.DBT."shop"'],
  [[null, 'DBT', 'shop'], 'SHOP'],
])('the object %j is %s', (parts, name) => expect(objectNameIn(...parts)).toBe(name));

test('reads a history alike however it was saved', async () => {
  const failure = {
    STATE: 'UNHANDLED ERROR',
    ERROR_CODE: 210012,
    ERROR_MESSAGE: ERROR_TEXT,
    ARGS: '--select a,b',
  };
  const library = await libraryWith(
    savedEveryWay((id) => [
      historyRow(queryId(99)),
      historyRow(id, { ...failure, OBJECT_NAME: 'Pedalpoint' }),
    ]),
  );
  expect(library.report.refused).toEqual([]);
  expect(gapsOf(library.report)).toBe('');
  expect(
    await library.sql(
      `select count(*) as queries, * exclude (query_id, origin, path, archive_id, started_at, ended_at),
        started_at::varchar as started_at, ended_at::varchar as ended_at
      from executions where state <> 'SUCCESS' group by all`,
    ),
  ).toEqual([
    {
      queries: forms.length,
      run_id: null,
      object_name: OBJECT,
      object_type: 'DBT PROJECT',
      started_at: '2026-11-21 06:00:05.25+00',
      ended_at: '2026-11-21 06:01:00+00',
      start_as_written: null,
      user_name: 'SYSTEM',
      command: 'build',
      args: '--select a,b',
      state: 'UNHANDLED_ERROR',
      error_code: '210012',
      error_message: ERROR_TEXT,
      warehouse: 'NIGHTLY',
      dbt_version: '1.12.3',
      source: 'account_usage',
      conflicting: false,
      sample: false,
    },
  ]);
  expect(
    await library.sql("select args, error_code, conflicting from executions where state = 'SUCCESS'"),
  ).toEqual([{ args: null, error_code: null, conflicting: false }]);
});

test("reads dbt's rows of an event table alike however it was saved, and each row once", async () => {
  const library = await libraryWith(savedEveryWay((id) => [...eventRows(id), ...eventRows(queryId(99))]));
  expect(library.report.refused).toEqual([]);
  expect(gapsOf(library.report)).toBe('');
  const queries = forms.length + 1;
  expect(
    await library.sql(
      'select seq, logged_at::varchar as logged_at, level, message, count(*) as queries from event_logs group by all order by seq',
    ),
  ).toEqual([
    {
      seq: 0,
      logged_at: '2026-11-21 06:00:06+00',
      level: 'info',
      message: 'Running with dbt=1.12.3',
      queries,
    },
    { seq: 1, logged_at: '2026-11-21 06:00:09.5+00', level: 'error', message: ERROR_TEXT, queries },
  ]);
  expect(
    await library.sql(
      'select unique_id, status, duration_s, count(*) as queries from event_spans group by all',
    ),
  ).toEqual([{ unique_id: 'model.pedalpoint.fct_rides', status: 'error', duration_s: 1.75, queries }]);
});

describe('times', () => {
  const read = (text, zone, others = []) => {
    const instant = new TimeReader([text, ...others]).read(text, zone);
    return typeof instant === 'number' ? new Date(instant / 1000).toISOString() : instant;
  };

  test.each([
    ['2026-03-02T14:05:00Z'],
    ['2026-03-02 06:05:00.000 -0800'],
    ['2026/3/2 19:35 +05:30'],
    ['Mon, 02 Mar 2026 14:05:00 GMT'],
    ['March 2, 2026 2:05:00 PM UTC'],
    ['02-MAR-2026 15:05', 'Europe/Berlin'],
    ['1772460300.000'],
    ['1772460300000'],
    ['02.03.2026 14:05', 'UTC', ['13.03.2026 01:00']],
    ['3/2/2026 14:05', 'UTC', ['3/13/2026 01:00']],
  ])('reads %s', (...given) => expect(read(...given)).toBe('2026-03-02T14:05:00.000Z'));

  test.each([
    ['no zone', '2026-03-02 14:05:00'],
    ['no zone', '2026-03-02 14:05:00 IST'],
    ['no zone', '2026-10-25 02:30:00', 'Europe/Berlin'],
    ['day or month', '02/03/2026 14:05 UTC'],
    ['day or month', '02/03/2026 14:05', 'UTC', ['13/03/2026 01:00', '03/13/2026 01:00']],
    ['unreadable', '05:00.0'],
    ['unreadable', '46083.58681'],
    ['unreadable', '3/2/26 14:05 UTC'],
    ['unreadable', '2026-02-30 14:05 UTC'],
  ])('says "%s" of %s', (doubt, ...given) => expect(read(...given)).toBe(doubt));
});

test('keeps rows undated, and says so, until an export gives their zone', async () => {
  const rows = [historyRow(queryId(1), { QUERY_START_TIME: '2026-11-21 07:00:05', QUERY_END_TIME: null })];
  const library = await libraryWith(fileOf('local.csv', asCsv(rows)));
  const start = 'select started_at::varchar as started_at, start_as_written from executions';
  expect(gapsOf(library.report)).toMatch(/"2026-11-21 07:00:05" \(line 2\) does not say its offset from UTC/);
  expect(await library.sql(start)).toEqual([{ started_at: null, start_as_written: '2026-11-21 07:00:05' }]);

  const zoned = renamed(rows, (name) => name.replace(/TIME$/, 'TIME (Europe/Berlin)'));
  expect(gapsOf(await library.import(fileOf('zoned.csv', asCsv(zoned))))).toBe('');
  expect(await library.sql(start)).toEqual([
    { started_at: '2026-11-21 06:00:05+00', start_as_written: null },
  ]);
});

test('names what is wrong with an export, and takes the rest', async () => {
  const rows = [historyRow(queryId(1)), historyRow(queryId(2), { ARGS: "--vars password='hunter2hunter2'" })];
  const library = await libraryWith(
    folderOf({
      'a-headless.csv': asUnload(rows).replace(/.*\n/, ''),
      'b-cut.json': JSON.stringify(rows).slice(0, -20),
      'c-empty.csv': asCsv(rows).split('\n')[0],
      'd-no-id.csv': 'TIMESTAMP,PROJECT_NAME,SEVERITY,MESSAGE\n2026-11-21 06:00:06,PEDALPOINT,INFO,Done\n',
      'e-latin.csv': Buffer.from(asCsv([historyRow(queryId(3), { USER_NAME: 'ZOË' })]), 'latin1'),
      'f-cut.csv': asCsv([...rows, historyRow(queryId(4))]).slice(0, -30),
      'unrelated.csv': 'query_id,rows\n1,2\n',
    }),
  );
  expect(library.report.refused.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('HEADER = TRUE'),
    expect.stringContaining('cut short'),
    expect.stringContaining('holds no executions'),
    expect.stringContaining('RESOURCE_ATTRIBUTES'),
    expect.stringContaining('CSV UTF-8'),
  ]);
  expect(gapsOf(library.report)).toMatch(/^1 row of f-cut.csv: line 4 has 9 fields where the header has 15/);
  const args = await library.values('select args from executions order by query_id');
  expect(args).toEqual([null, expect.not.stringContaining('hunter2')]);
});

test('merges the rows of one query: the finished one, and the user that ACCOUNT_USAGE names', async () => {
  const fromFunction = (rows) =>
    JSON.stringify(renamed(rows, (name) => name.replace('WAREHOUSE_NAME', 'WAREHOUSE')));
  const library = await libraryWith(
    folderOf({
      'a.json': JSON.stringify([historyRow(queryId(1)), historyRow(queryId(2))]),
      'b.json': fromFunction([
        historyRow(queryId(1), { USER_NAME: 'CREATOR', STATE: null, QUERY_END_TIME: null }),
        historyRow(queryId(2), { STATE: 'HANDLED_ERROR' }),
      ]),
    }),
  );
  expect(
    await library.sql('select user_name, state, path, conflicting from executions order by query_id'),
  ).toEqual([
    { user_name: 'SYSTEM', state: 'SUCCESS', path: 'a.json', conflicting: false },
    { user_name: 'SYSTEM', state: 'SUCCESS', path: 'a.json', conflicting: true },
  ]);
});

test('joins runs by query id in either order, after a rebuild, and until the export is removed', async () => {
  const [, first, second] = sampleRuns;
  const folder = tempFolder();
  const before = libraryAt({ library: folder });
  await before.import(fileOf('history.csv', asCsv([historyRow(first.query_id.toUpperCase())])));
  await before.import(sampleZip);
  await before.import(fileOf('events.csv', asCsv(eventRows(second.query_id, 'DBT'))));
  const told =
    'select run_id, object_name, user_name, deploy from runs where user_name is not null order by started_at';
  const wanted = [
    { run_id: first.run_id, object_name: OBJECT, user_name: 'SYSTEM', deploy: false },
    { run_id: second.run_id, object_name: OBJECT, user_name: 'SCHEDULER', deploy: true },
  ];
  expect(await before.sql(told)).toEqual(wanted);
  // A history that covers only some runs does not tear their project in two.
  expect(await before.client.projects.list()).toMatchObject([{ runs: sampleRuns.length }]);
  await before.close();

  rmSync(join(folder, 'index.duckdb'));
  const library = openLibrary({ library: folder });
  expect(await library.sql(told)).toEqual(wanted);
  expect(await library.values('select run_id from executions')).toEqual([first.run_id]);
  expect(await library.values('select distinct run_id from event_logs')).toEqual([second.run_id]);

  const other = await library.import(
    fileOf('dev.csv', asCsv([historyRow(sampleRuns[3].query_id, { SCHEMA_NAME: 'DEV' })])),
  );
  expect(await library.values('select count(distinct project_id) from runs')).toEqual([3]);
  await library.client.library.remove({ archiveId: other.imported[0].archiveId });
  expect(await library.sql(told)).toEqual(wanted);
  expect(await library.values('select count(distinct project_id) from runs')).toEqual([1]);
});

test('dates a run that left only a dateless log, where its query allows one date and zone', async () => {
  const { query_id, run_id } = sampleRuns.find(({ results }) => Object.keys(results).length === 0);
  const library = await copiedLibrary(sampleZip);
  const start = async () => (await library.client.runs.get({ runId: run_id })).startedAt;
  const during = (name, QUERY_END_TIME) =>
    library.import(
      fileOf(
        name,
        asCsv([historyRow(query_id, { QUERY_START_TIME: '2026-12-15 08:41:00 Z', QUERY_END_TIME })]),
      ),
    );
  await during('an-hour.csv', '2026-12-15 09:41:59 Z');
  expect(await start()).toBe(null);
  await during('a-minute.csv', '2026-12-15 08:41:59 Z');
  expect(await start()).toMatch(/^2026-12-15T08:41:/);
});
