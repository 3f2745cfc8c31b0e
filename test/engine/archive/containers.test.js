import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { tempFolder } from '../../support/folders.js';
import {
  fileOf,
  filesIn,
  folderOf,
  formatZip,
  libraryWith,
  openLibrary,
  sampleZip,
  sharedLibrary,
  under,
  zipOf,
} from '../../support/library.js';
import { zip64Of } from './zip64.js';

const QUERY_ID = '01b2c3d4-0000-1111-2222-333344445555';
const stage = filesIn(sampleZip);
const newestZip = Object.entries(stage)
  .filter(([name]) => name.endsWith('.zip'))
  .at(-1)[1];
const run = unzipSync(newestZip);
const records = ['logs/dbt.log', 'target/manifest.json', 'target/run_results.json'];

const mapped = (change) =>
  Object.fromEntries(Object.entries(run).map(([name, bytes]) => change(name, bytes)));

const everything = (library) =>
  Promise.all(
    [
      'select * exclude (query_id) from runs',
      'from nodes',
      'from edges',
      'from results',
      'from log_events',
      'from statements',
    ].map((query) => library.sql(`${query} order by all`)),
  );

const sample = sharedLibrary(sampleZip);
let clean;
beforeAll(async () => {
  const [runId] = await sample.values('select run_id from runs order by started_at desc nulls last limit 1');
  clean = (await everything(sample)).map((rows) => rows.filter((row) => row.run_id === runId));
});

test.each(
  Object.entries({
    'a dbt_artifacts.zip': () => [fileOf('dbt_artifacts.zip', newestZip)],
    'a zip without its extension': () => [fileOf('download', newestZip)],
    'a wrapping folder and __MACOSX': () => [
      fileOf('RUN.ZIP', zipOf({ ...under('My Run', run), '__MACOSX/My Run/target/._manifest.json': 'junk' })),
    ],
    backslashes: () => [fileOf('a.zip', zipOf(mapped((name, bytes) => [name.replaceAll('/', '\\'), bytes])))],
    'names that climb out': () => [fileOf('a.zip', zipOf(under('../..', run)))],
    zip64: () => [fileOf('a.zip', zip64Of(run))],
    'a zip in a zip in a zip': () => [fileOf('a.zip', zipOf({ 'b.zip': zipOf({ 'c/d.zip': newestZip }) }))],
    'a gzipped zip': () => [fileOf('dbt_artifacts.zip.gz', gzipSync(newestZip))],
    'a folder of gzipped files': () => [folderOf(mapped((name, bytes) => [`${name}.gz`, gzipSync(bytes)]))],
    'a whole project': () => [folderOf(run)],
    'custom target and log paths': () => [
      fileOf(
        'a.zip',
        zipOf(mapped((name, bytes) => [name.replace(/^target/, 'build/out').replace(/^logs/, 'var'), bytes])),
      ),
    ],
    'loose files': () => records.map((name) => join(folderOf(run), name)),
    'renamed loose files': () => [
      fileOf('monday.txt', run['logs/dbt.log']),
      fileOf('Manifest (1).JSON', run['target/manifest.json']),
      fileOf('results.json', run['target/run_results.json']),
    ],
    'a folder of renamed files among others': () => [
      folderOf({
        '2026-12-17.log': run['logs/dbt.log'],
        'project.json': run['target/manifest.json'],
        'results.json': run['target/run_results.json'],
        'package.json': '{}',
        'notes.txt': 'Running with scissors',
      }),
    ],
    'CRLF and reformatted JSON': () => [
      folderOf({
        'logs/dbt.log': Buffer.from(run['logs/dbt.log']).toString().replaceAll('\n', '\r\n'),
        ...Object.fromEntries(
          records
            .slice(1)
            .map((name) => [name, `\ufeff${JSON.stringify(JSON.parse(Buffer.from(run[name])), null, 2)}`]),
        ),
      }),
    ],
  }),
)('%s gives the same run', async (_, make) => {
  const library = await libraryWith(...make());
  expect(library.report.refused).toEqual([]);
  expect(await everything(library)).toEqual(clean);
});

test('files that arrive one by one, in any order and twice, join into one run', async () => {
  for (const order of [records, records.toReversed()]) {
    const library = openLibrary();
    for (const name of order) await library.import(fileOf(name, run[name]));
    await library.import(fileOf('all.zip', newestZip));
    expect(await everything(library)).toEqual(clean);
  }
});

test('an unpacked results stage gives one archive for each query, and its object', async () => {
  const library = await libraryWith(folderOf(under('DB.OPS.PEDALPOINT', stage)));
  expect(library.report.imported).toHaveLength(8);
  expect(
    await library.sql(
      'select object_name, project_id, count(distinct query_id) as queries from runs group by all',
    ),
  ).toEqual([{ object_name: 'DB.OPS.PEDALPOINT', project_id: 'DB.OPS.PEDALPOINT', queries: 8 }]);
});

test("a zip that is picked from a query's folder keeps the query id, even if it was imported without", async () => {
  const library = await libraryWith(fileOf('dbt_artifacts.zip', newestZip));
  await library.import(fileOf(`query_id_${QUERY_ID}/dbt_artifacts.zip`, newestZip));
  expect(await library.values('select query_id from runs')).toEqual([QUERY_ID]);
});

test("a query's id goes to the run in its log, not to leftover artifacts", async () => {
  const library = await libraryWith(folderOf(under(`query_id_${QUERY_ID}`, filesIn(formatZip('killed')))));
  expect(await library.pairs('select command, query_id from runs')).toEqual({ seed: null, run: QUERY_ID });
});

test('an inferred query id gives way once the log arrives', async () => {
  const { 'target/run_results.json': leftover, ...rest } = filesIn(formatZip('killed'));
  const library = await libraryWith(fileOf(`query_id_${QUERY_ID}/target/run_results.json`, leftover));
  expect(await library.pairs('select command, query_id from runs')).toEqual({ seed: QUERY_ID });
  await library.import(folderOf(under(`query_id_${QUERY_ID}`, rest)));
  expect(await library.pairs('select command, query_id from runs')).toEqual({ seed: null, run: QUERY_ID });
});

test("a dated folder is no Snowflake object, and another project's manifest names no log", async () => {
  const stray = {
    'downloads/manifest.json': run['target/manifest.json'],
    'downloads/dbt.log': filesIn(formatZip('twin-text'))['logs/dbt.log'],
  };
  const library = await libraryWith(
    folderOf({ ...stray, [`backup.2026.03/results/query_id_${QUERY_ID}/a.zip`]: newestZip }),
  );
  expect(await library.pairs('select project, object_name from runs')).toEqual({
    bakery: null,
    pedalpoint: null,
  });
});

test('a folder of many zips imports each by itself', async () => {
  const log = Buffer.from(filesIn(formatZip('twin-text'))['logs/dbt.log']).toString();
  const zips = Array.from({ length: 150 }, (_, n) => [
    `${n % 7}/run-${n}.zip`,
    zipOf({ 'logs/dbt.log': log.replace(/\| [0-9a-f]{8}-/, `| ${String(n).padStart(8, '0')}-`) }),
  ]);
  const library = await libraryWith(folderOf(Object.fromEntries(zips)));
  expect(library.report.imported).toHaveLength(150);
  expect(await library.values("select count(*) from runs where status = 'error' and failed = 1")).toEqual([
    150,
  ]);
});

test("from a folder, only dbt's files are taken", async () => {
  const secret = 'password: do-not-copy-me';
  const strangers = [
    'profiles.yml',
    '.env',
    'models/.env',
    '.git/config',
    'docker-compose.yml',
    'exports/people.csv',
    'dbt_packages/x/target/manifest.json',
  ];
  const folder = folderOf({ ...run, ...Object.fromEntries(strangers.map((name) => [name, secret])) });
  symlinkSync(fileOf('outside.sql', secret), join(folder, 'models/link.sql'));
  const home = join(tempFolder(), 'library');
  const library = openLibrary({ library: home });
  const { runToOpen } = await library.import(folder);

  const kept = readdirSync(join(home, 'originals'), { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  expect(
    kept.filter((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(secret)),
  ).toEqual([]);
  const { rows } = await library.client.files.list({ runId: runToOpen, limit: 1000 });
  const names = rows.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining([
      'dbt_project.yml',
      'seeds/raw_bikes.csv',
      'target/run/pedalpoint/models/staging/stg_bikes.sql',
    ]),
  );
});
