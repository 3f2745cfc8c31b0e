import '../../support/short-pauses.js';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { pullLines } from '../../../shared/pull-words.ts';
import { tempFolder } from '../../support/folders.js';
import { folderOf, openLibrary, zipOf } from '../../support/library.js';
import { RUNS, SHOP, standInAndLibrary } from './connected.js';

const LIVE = {
  'dbt_project.yml': 'name: shop\n',
  'profiles.yml': 'password: hunter2\n',
  'seeds/customers.csv': 'id\n1\n',
  'models/a/schema.yml': 'version: 2 # a\n',
  'models/a/orders.sql': 'select 1',
  'models/logs/schema.yml': 'version: 2 # logs\n',
  "models/it's here.sql": 'select 2',
  'macros/one.sql': '{# 1 #}',
  'macros/two.sql': '{# 2 #}',
  'macros/three.sql.jinja2': '{# 3 #}',
  'functions/tax.js': 'return 1',
  'osi/sales.json': '{}',
  'package.json': '{ }',
  'dbt_packages/utils/macros/x.sql': '',
  'target/compiled/shop/models/orders.sql': 'select 1',
};

test('a pull keeps 14 days of runs, all history and the live files, and a second one adds nothing', async () => {
  const folder = tempFolder();
  const { snowflake, library, client, connect, pull } = await standInAndLibrary({}, { library: folder });
  snowflake.allows.listingResults = false;
  const shop = snowflake.addProject(SHOP, {
    live: LIVE,
    created_on: new Date(Date.now() - 2.5 * 86_400_000),
  });
  snowflake.addProject(['ANALYTICS', 'DBT', 'OLD'], {
    default_version: 'LAST',
    default_version_location_uri: 'snow://dbt/ANALYTICS.DBT.OLD/versions/version$3/',
    auto_compile: 'false',
    default_writeback: null,
    live: { 'dbt_project.yml': 'name: old\n' },
  });
  const running = shop.addRun({ daysAgo: 0, state: 'RUNNING' });
  const fresh = shop.addRun({ daysAgo: 0.01, files: RUNS[0], args: "--vars '{password: hunter2}'" });
  const cut = shop.addRun({
    daysAgo: 2,
    state: 'UNHANDLED ERROR',
    files: { 'logs/dbt.log': RUNS[3]['logs/dbt.log'] },
  });
  const empty = shop.addRun({ daysAgo: 3, replaced: true });
  const old = shop.addRun({ daysAgo: 13.5, user: 'GRACE', files: RUNS[6] });
  const gone = shop.addRun({ daysAgo: 40, files: RUNS[1] });
  shop.addRun({ type: 'WORKSPACE' });

  expect(await connect()).toMatchObject({ user: 'ADA', role: 'ANALYST', warehouse: 'DBT_WH' });
  expect(await client.snowflake.projects()).toMatchObject([
    { objectName: 'ANALYTICS.DBT.OLD', model: 'versioned', autoCompile: false, defaultWriteback: null },
    {
      objectName: 'ANALYTICS.DBT.SHOP',
      model: 'live',
      autoCompile: true,
      defaultWriteback: true,
      dbtVersion: '1.10.15',
    },
  ]);
  const listed = async () => (await client.snowflake.executions({ project: 'shop' })).rows;
  const before = await listed();
  expect(before.map(({ queryId, standing, daysLeft }) => [queryId, standing, Math.ceil(daysLeft)])).toEqual([
    [running.queryId, 'running', 14],
    [fresh.queryId, 'missing', 14],
    [cut.queryId, 'missing', 12],
    [empty.queryId, 'missing', 11],
    [old.queryId, 'missing', 1],
    [gone.queryId, 'expired', -26],
  ]);
  expect(before[1].args).not.toContain('hunter2');
  // Account Usage has yet to list the two newest.
  expect(before.map(({ mayBeCreator }) => mayBeCreator)).toEqual([true, true, false, false, false, false]);

  const report = await pull({ live: true });
  expect(report).toMatchObject({
    failures: [],
    blindSpots: [],
    notes: [expect.stringContaining(`${empty.queryId}: Snowflake has no files`)],
  });
  expect(report.sources).toMatchObject([
    { downloaded: 0, liveFiles: 'new' },
    { downloaded: 3, historyRows: 5, expired: 1, withoutFiles: 1, running: 1, liveFiles: 'new' },
  ]);
  expect((await listed()).map(({ standing }) => standing)).toEqual([
    'running',
    'kept',
    'kept',
    'no-files',
    'kept',
    'expired',
  ]);

  const journal = () => readFileSync(join(folder, 'journal.jsonl'), 'utf8');
  const written = journal();
  const stored = written
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).files ?? [])
    .map(({ path }) => path);
  expect(
    stored
      .filter((path) => path.includes('SHOP/versions/live/'))
      .map((path) => path.split('/live/')[1])
      .sort(),
  ).toEqual(
    Object.keys(LIVE)
      .filter((path) => !/^(profiles|package|dbt_packages|target)/.test(path))
      .sort(),
  );
  const originals = readdirSync(join(folder, 'originals'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
  expect(originals.filter((text) => text.includes('hunter2'))).toEqual([]);
  expect(snowflake.paths.filter((path) => /profiles|dbt_packages|compiled/.test(path))).toEqual([]);
  snowflake.statements.length = 0;
  expect((await pull({ live: true })).sources[1]).toMatchObject({
    downloaded: 0,
    alreadyKept: 3,
    historyRows: 0,
    liveFiles: 'kept',
  });
  expect(snowflake.statements.filter((sql) => /^GET.*results/.test(sql))).toEqual([]);
  expect(journal()).toBe(written);

  const single = await pull({
    queryIds: [`query_id_${gone.queryId.toUpperCase()}`, running.queryId, 'nothing'],
  });
  expect(single.failures).toEqual([
    expect.stringMatching(/has expired: Snowflake deletes a run's files after 14 days.*stage/),
    expect.stringContaining('has not ended'),
    expect.stringContaining('Run nothing: It is not in the history'),
  ]);

  await library.close();
  rmSync(join(folder, 'index.duckdb'));
  const rebuilt = await openLibrary({ library: folder }).sql(
    `select e.query_id, e.user_name, r.object_name, epoch_ms(e.started_at) as at
    from executions e left join runs r using (run_id) order by e.started_at`,
  );
  expect(rebuilt).toEqual(
    [gone, old, empty, cut, fresh].map((run) => ({
      query_id: run.queryId,
      user_name: run.user,
      object_name: run === gone || run === empty ? null : 'ANALYTICS.DBT.SHOP',
      at: run.startedAt,
    })),
  );
});

test('more runs than the history function gives at once, quoted names, and a role without Account Usage', async () => {
  const { snowflake, library, client, connect, pull } = await standInAndLibrary();
  const busy = snowflake.addProject(SHOP);
  for (let count = 0; count < 10_500; count++) busy.addRun({ daysAgo: ((count * 7919) % 10_500) / 1600 });
  const odd = snowflake.addProject(['ANALYTICS', 'DBT', `it's "my".shop`]);
  const old = odd.addRun({ daysAgo: 10, files: RUNS[3] });
  snowflake.allows.accountUsage = false;
  await connect({ role: 'READER' });

  expect(await client.snowflake.executions({ project: 'analytics.dbt.shop', limit: 1 })).toMatchObject({
    total: 10_500,
  });
  expect(snowflake.paths.some((path) => path.startsWith('/chunks/'))).toBe(true);

  busy.runs.length = 1;
  const projects = [`"it's ""my"".shop"`];
  snowflake.allows.listingResults = false;
  expect((await pull({ projects })).blindSpots).toEqual([
    expect.stringMatching(
      /older than 7 days cannot be found.*GRANT IMPORTED PRIVILEGES ON DATABASE SNOWFLAKE TO ROLE READER/,
    ),
  ]);
  expect((await pull({ projects, days: 7 })).blindSpots).toEqual([]);
  snowflake.allows.listingResults = true;
  expect(await pull({ projects })).toMatchObject({
    failures: [],
    blindSpots: [],
    sources: [{ downloaded: 1, historyRows: 0 }],
  });
  expect(await library.pairs('select query_id, object_name from runs')).toEqual({
    [old.queryId]: `ANALYTICS.DBT.${projects[0]}`,
  });

  const id = '01c01096-010c-0ccb-0000-a99506bd199e';
  snowflake.stages['ANALYTICS.DBT.KEEP'] = {
    [`dbt/query_id_${id}/dbt_artifacts.zip`]: RUNS[0]['dbt_artifacts.zip'],
    [`dbt/query_id_${id}/logs/dbt.log`]: RUNS[0]['logs/dbt.log'],
    'dbt/monday/target/run_results.json': RUNS[1]['target/run_results.json'],
    'dbt/tuesday/target/run_results.json': RUNS[2]['target/run_results.json'],
    'dbt/../../escape.zip': 'x',
    'dbt/payroll.csv': 'x',
    'dbt_other/dbt_artifacts.zip': RUNS[4]['dbt_artifacts.zip'],
  };
  const stages = ['analytics.dbt.keep/dbt', '@NO.SUCH.STAGE'];
  const copied = await pull({ projects: [], stages });
  expect(copied.sources[0]).toMatchObject({ source: '@analytics.dbt.keep/dbt/', downloaded: 3 });
  expect(copied.failures).toEqual([
    expect.stringContaining('GRANT READ ON STAGE NO.SUCH.STAGE TO ROLE READER'),
  ]);
  expect(await library.values('select query_id from runs where query_id is not null')).toContain(id);
  expect((await pull({ projects: [], stages })).sources[0]).toMatchObject({ downloaded: 0, alreadyKept: 3 });
  snowflake.stages['ANALYTICS.DBT.KEEP']['dbt_other/second.zip'] = 'not asked for';
  expect(
    await pull({ projects: [], stages: ['analytics.dbt.keep/dbt_other/dbt_artifacts.zip'] }),
  ).toMatchObject({
    failures: [],
    sources: [{ downloaded: 1 }],
  });
  expect(snowflake.paths.filter((path) => /payroll|escape|second/.test(path))).toEqual([]);
  expect(snowflake.statements.filter((sql) => !/^(SELECT|SHOW|LIST|GET) /.test(sql))).toEqual([]);
});

test('a stopped run may have nothing to keep, but one that succeeded must; a kept secret is reported', async () => {
  const { snowflake, client, connect, pull } = await standInAndLibrary();
  const shop = snowflake.addProject(SHOP);
  const stopped = (daysAgo, files) => shop.addRun({ daysAgo, state: 'UNHANDLED ERROR', files });
  stopped(1, { 'logs/dbt.log': '' });
  stopped(2, { 'dbt_artifacts.zip': zipOf({ 'logs/dbt.log': '', 'target/partial_parse.msgpack': 'x' }) });
  const unlisted = shop.addRun({ daysAgo: 3 });
  const withProfile = { ...unzipSync(RUNS[0]['dbt_artifacts.zip']), 'profiles.yml': 'password: hunter2' };
  const deploy = shop.addRun({
    daysAgo: 4,
    deploy: true,
    files: { 'dbt_artifacts.zip': zipOf(withProfile) },
  });
  shop.addRun({ daysAgo: 13.9 });
  await connect();

  const report = await pull();
  expect(report).toMatchObject({
    failures: [],
    blindSpots: [expect.stringContaining(`${unlisted.queryId}: It succeeded, yet Snowflake lists no files`)],
    sources: [{ downloaded: 1, withoutFiles: 3 }],
  });
  expect(report.notes).toContainEqual(expect.stringContaining(`${deploy.queryId} holds credentials`));
  expect(await client.snowflake.executions({ project: 'shop' })).toMatchObject({
    missing: 1,
    rows: [
      { standing: 'no-files' },
      { standing: 'no-files' },
      { standing: 'missing', deploy: false },
      { standing: 'kept', deploy: true },
      { standing: 'no-files' },
    ],
  });
  expect(await client.stages.expiring({ objectName: 'ANALYTICS.DBT.SHOP' })).toEqual(
    [4, 2, 1, 0].map((at) => shop.runs[at].queryId),
  );
});

test('a run that was imported from a damaged zip is downloaded again', async () => {
  const { snowflake, library, connect, pull } = await standInAndLibrary();
  const { queryId } = snowflake.addProject(SHOP).addRun({ files: RUNS[1] });
  const { 'logs/dbt.log': log, 'target/manifest.json': manifest } = unzipSync(RUNS[1]['dbt_artifacts.zip']);
  const cut = zipOf({ 'logs/dbt.log': log, 'target/manifest.json': manifest.subarray(0, 5000) });
  await library.import(folderOf({ [`query_id_${queryId}/dbt_artifacts.zip`]: cut }));
  await connect();
  expect((await pull()).sources).toMatchObject([{ downloaded: 1 }]);
  expect((await pull()).sources).toMatchObject([{ downloaded: 0, alreadyKept: 1 }]);
});

test('each failure says what to do, holds back no other run and leaves nothing half imported', async () => {
  const { snowflake, library, client, connect, pull } = await standInAndLibrary();
  const shop = snowflake.addProject(SHOP);
  const files = { 'dbt_artifacts.zip': RUNS[3]['dbt_artifacts.zip'] };
  const [missing, garbled] = [shop.addRun({ files }), shop.addRun({ files })];
  const runCount = async () => (await library.values('select count(*) from runs'))[0];

  snowflake.define({ default: { warehouse: null } });
  await connect();
  expect((await pull()).failures).toEqual([expect.stringMatching(/needs a warehouse.*Connect with one/)]);

  await connect({ warehouse: 'DBT_WH' });
  expect((await pull({ projects: ['other'] })).failures).toEqual([
    expect.stringMatching(/sees no project named other, only ANALYTICS.DBT.SHOP/),
  ]);
  snowflake.allows.files = false;
  expect(pullLines(await pull()).filter(({ tone }) => tone === 'refused')).toMatchObject([
    {
      text: expect.stringMatching(
        /GRANT USAGE, MONITOR ON DBT PROJECT ANALYTICS.DBT.SHOP TO ROLE ANALYST.*1 more run/,
      ),
    },
  ]);
  snowflake.allows.files = true;

  const flaky = shop.addRun({ files: RUNS[0] });
  let lapses = 6;
  snowflake.storageTrouble = (path) =>
    path.includes(flaky.queryId)
      ? lapses-- > 0 && 'missing'
      : path.includes(missing.queryId)
        ? 'missing'
        : 'garbled';
  snowflake.expireSessions({ renewable: true });
  const { failures } = await pull();
  expect(failures).toHaveLength(2);
  expect(failures.find((text) => text.includes(missing.queryId))).toMatch(
    /The download failed.*404.*Try again/,
  );
  expect(failures.find((text) => text.includes(garbled.queryId))).toMatch(
    /The download failed.*dbt_artifacts.zip/,
  );
  expect(await library.values('select query_id from runs')).toEqual([flaky.queryId]);

  shop.runs.splice(0, 1);
  snowflake.storageTrouble = () => 'stalled';
  expect((await pull({ deadlineMinutes: 0.005 })).failures).toEqual([
    expect.stringContaining('stopped at its deadline'),
  ]);
  const cancel = new AbortController();
  snowflake.storageTrouble = () => {
    cancel.abort();
    return 'stalled';
  };
  const cancelled = async () => {
    for await (const _ of await client.snowflake.pull({ live: false }, { signal: cancel.signal }));
  };
  await expect(cancelled()).rejects.toThrow();
  expect(await runCount()).toBe(1);

  // The driver's process has been killed twice, and the session lives on.
  snowflake.storageTrouble = () => undefined;
  expect(await pull()).toMatchObject({ failures: [], sources: [{ downloaded: 1 }] });
  expect(snowflake.logins).toHaveLength(2);

  snowflake.expireSessions({ renewable: false });
  expect((await pull()).failures).toEqual([expect.stringContaining('session has ended. Connect again')]);
  expect(await client.snowflake.session()).toBeNull();
});

test('a long query, a dropped connection, and downloads that the driver would retry for ever or crash on', async () => {
  const { snowflake, library, connect, pull } = await standInAndLibrary();
  snowflake.addProject(SHOP).addRun({ files: RUNS[3] });
  await connect({ timeoutSeconds: 0.8 });
  const troubles = ['expired-token', 'undecryptable'];
  let trouble;
  snowflake.statementTrouble = (sql) => {
    if (sql.startsWith('GET')) trouble = troubles.shift();
    // It takes longer than the timeout, but is never silent for so long.
    return sql.includes('ACCOUNT_USAGE') && 'slow';
  };
  snowflake.storageTrouble = (_, method) => (method === 'GET' ? trouble : undefined);
  expect(await pull()).toMatchObject({ failures: [], sources: [{ downloaded: 1 }] });

  snowflake.projects[0].addRun({ files: RUNS[0] });
  snowflake.statementTrouble = (sql) => sql.startsWith('GET') && 'dropped';
  expect((await pull()).failures).toEqual([
    expect.stringMatching(/connection to Snowflake was lost.*Check the network.*next pull carries on/),
  ]);
  expect(await library.values('select count(*) from runs')).toEqual([1]);
});

test('a copy whose path on the stage has a doubled slash is not passed over', async () => {
  const { snowflake, connect, pull } = await standInAndLibrary();
  snowflake.stages['ANALYTICS.DBT.KEEP'] = {
    'dbt/a/dbt_artifacts.zip': RUNS[0]['dbt_artifacts.zip'],
    'dbt/b//dbt_artifacts.zip': RUNS[1]['dbt_artifacts.zip'],
  };
  await connect();
  expect(await pull({ projects: [], stages: ['analytics.dbt.keep/dbt'] })).toMatchObject({
    sources: [{ downloaded: 2 }],
    failures: [],
  });
});
