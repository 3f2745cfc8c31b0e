// Archives as they really come: with parts missing, undated, or filed under no project.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scopeOf } from '../../../shared/audit/scope.ts';
import { WEEKDAYS } from '../../../shared/audit/time.ts';
import { tempFolder } from '../../support/folders.js';
import { filesIn, folderOf, libraryWith, textOf } from '../../support/library.js';
import { madeUpRuns } from '../catalog/made-up.js';

const idOf = (number) => `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`;
const queryOf = (number) => idOf(number).replace('-0000-', '-aaaa-');

/** One invocation's log, in the dated layout of dbt 1.0. */
function logOf(number, start, command, { fails = false, target = 'prod' } = {}) {
  const line = (text) => `${start.slice(11)}:00.000000 [info ] [MainThread]: ${text}\n`;
  return [
    `\n============================== ${start}:00.000000 | ${idOf(number)} ==============================\n`,
    line('Running with dbt=1.0.1'),
    line(
      `running dbt with arguments Namespace(which='${command}', target=${target ? `'${target}'` : 'None'})`,
    ),
    fails ? line('Encountered an error:\nRuntime Error').replace('info ', 'error') : '',
    line(
      `Command \`dbt ${command}\` ${fails ? 'failed' : 'succeeded'} at ${start.slice(11)}:00.000000 after 0.01 seconds`,
    ),
  ].join('');
}

function manifestOf(number, at, model = {}) {
  const orders = {
    unique_id: 'model.shop.orders',
    name: 'orders',
    resource_type: 'model',
    package_name: 'shop',
    ...model,
  };
  return JSON.stringify({
    metadata: {
      dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
      ...{ invocation_id: idOf(number), generated_at: at, project_name: 'shop', adapter_type: 'snowflake' },
    },
    nodes: { [orders.unique_id]: orders },
  });
}

const inQuery = (number, path) => `DB.DBT.SHOP/results/query_id_${queryOf(number)}/${path}`;
const logsOf = (runs) =>
  Object.fromEntries(runs.map((run, at) => [inQuery(at, 'logs/dbt.log'), logOf(at, ...run)]));

async function auditOf(files, rules = {}) {
  const { audit, compare } = (await libraryWith(folderOf(files))).client;
  const scope = scopeOf((await audit.projects())[0], {});
  return { audit, compare, scope: { ...scope, rules: { ...scope.rules, ...rules } } };
}

const figuresOf = async ({ audit, scope }) =>
  (await audit.answers({ scope, comparesFiles: true })).flatMap(({ figures }) =>
    figures.map(({ text }) => text),
  );

test('a job of several commands is on schedule as the clocks change; a repeat is not, nor is `deps` alone', async () => {
  const job = (hour) => ['deps', 'run', 'test'].map((command, at) => [`${hour}:0${at}`, command]);
  const schedule = {
    days: [...WEEKDAYS],
    times: ['06:00'],
    timeZone: 'America/New_York',
    graceMinutes: 30,
    command: null,
    holidays: [],
  };
  const runs = [
    ...job('2026-03-07 11'),
    ['2026-03-07 11:20', 'test'],
    ...job('2026-03-08 10'),
    ['2026-03-09 10:00', 'deps'],
  ];
  const { audit, scope } = await auditOf(logsOf(runs), { schedule });
  expect((await audit.controls({ scope })).findings).toMatchObject([
    { kind: 'off-schedule', runId: idOf(3) },
    { kind: 'off-schedule', runId: idOf(7) },
  ]);
  expect((await audit.completeness({ scope })).findings).toMatchObject([
    { kind: 'missed-time', at: '2026-03-09T10:00:00.000Z' },
  ]);
});

test('what dbt-state spared is no pass, capture, recovery or usual time', async () => {
  const [check, snapshot] = ['test.shop.unique_id.abc', 'snapshot.shop.history'];
  const resultsOf = (number, statuses, message) => {
    const metadata = {
      dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
      ...{ invocation_id: idOf(number), generated_at: `2026-03-0${number}T06:00:00Z` },
    };
    const results = [check, snapshot].map((unique_id, at) => ({
      unique_id,
      status: statuses[at],
      message,
      execution_time: number,
      timing: [{ name: 'execute', started_at: metadata.generated_at, completed_at: metadata.generated_at }],
    }));
    const args = { which: 'build', target: 'prod' };
    return {
      [`${number}/run_results.json`]: JSON.stringify({ metadata, results, args, elapsed_time: 9 }),
      [`${number}/manifest.json`]: manifestOf(number, metadata.generated_at),
    };
  };
  const { audit, archivedSnapshots, timeline } = (
    await libraryWith(
      folderOf({
        ...resultsOf(1, ['fail', 'error'], 'Broken'),
        ...resultsOf(2, ['pass', 'success'], 'NO-OP'),
        ...resultsOf(3, ['pass', 'success'], 'OK'),
      }),
    )
  ).client;
  const scope = scopeOf((await audit.projects())[0], {});
  const { tests, snapshots, findings } = await audit.controls({ scope });
  expect([...tests, ...snapshots].map(({ cells }) => cells)).toEqual(['FSP', 'FSP']);
  expect(findings[0].text).toContain('no successful run for 2 days');
  expect((await audit.incidents({ scope })).map(({ recovered }) => recovered.runId)).toEqual([
    idOf(3),
    idOf(3),
  ]);
  const history = await archivedSnapshots.history({ runId: idOf(3), uniqueId: snapshot });
  expect(history.map(({ status }) => status)).toEqual(['error', 'no-op', 'success']);
  const { tasks } = await timeline.get({ runId: idOf(1) });
  expect(tasks.map(({ usual }) => usual)).toEqual(Array(2).fill({ seconds: 3, runs: 1 }));
});

test('a command that names no target is put right by its next success', async () => {
  const { audit, scope } = await auditOf(
    logsOf([
      ['2026-03-02 06:00', 'deps', { fails: true, target: null }],
      ['2026-03-02 07:00', 'deps', { target: null }],
      ['2026-03-02 07:01', 'run'],
    ]),
  );
  expect(await audit.incidents({ scope })).toMatchObject([{ name: 'dbt deps', seconds: 3600 }]);
});

test('a run of unknown outcome is no failure, and a change to a masked credential is still a change', async () => {
  const withKey = (key) => ({
    raw_code: `copy into t credentials=(aws_secret_key='${key}')`,
    checksum: { name: 'sha256', checksum: `of ${key.length}` },
  });
  const found = await auditOf({
    [inQuery(1, 'target/manifest.json')]: manifestOf(1, '2026-03-02T06:00:00Z', withKey('first-secret')),
    [inQuery(2, 'target/manifest.json')]: manifestOf(2, '2026-03-03T06:00:00Z', withKey('second-secret')),
  });
  expect(await figuresOf(found)).toEqual(
    expect.arrayContaining(['0 runs failed', 'Outcome unknown: 2', '1 change']),
  );
});

test('runs that name no project are listed as perhaps its own', async () => {
  const { audit, scope } = await auditOf({
    ...logsOf([
      ['2026-03-02 06:00', 'run'],
      ['2026-03-03 06:00', 'run'],
    ]),
    'loose/logs/dbt.log': logOf(9, '2026-03-02 09:00', 'run', { fails: true }),
  });
  expect((await audit.completeness({ scope })).findings).toMatchObject([
    { kind: 'filed-elsewhere', runIds: [idOf(9)] },
  ]);
});

test.each([
  ['snowflake', "Not reconciled with Snowflake's history"],
  ['postgres', 'Not reconciled with an outside record of runs'],
])('a project on %s without a history is told so', async (adapter, text) => {
  const audited = await auditOf({
    'logs/dbt.log': logOf(0, '2026-03-02 06:00', 'run'),
    'target/manifest.json': manifestOf(0, '2026-03-02T06:00:00Z').replace('snowflake', adapter),
  });
  expect(await figuresOf(audited)).toContain(text);
});

test('a default that a newer dbt writes out is no change', async () => {
  const { audit, scope } = await auditOf({
    [inQuery(1, 'target/manifest.json')]: manifestOf(1, '2026-03-02T06:00:00Z', {
      config: {},
      type_params: { expr: 'x' },
    }),
    [inQuery(2, 'target/manifest.json')]: manifestOf(2, '2026-03-03T06:00:00Z', {
      config: { lookback: 1, snowflake: { quote_args: true } },
      type_params: { expr: 'x', join_to_timespine: false },
    }),
  });
  expect((await audit.changes({ scope })).changes).toEqual([]);
});

test('vars.yml is compared, and its change is that of the tables that read the var', async () => {
  const model = { raw_code: "select {{ var('rate') }}, {{ var('cap') }}" };
  const deploy = (number, vars) => ({
    [`${number}/logs/dbt.log`]: logOf(number, `2026-03-0${number} 06:00`, 'run'),
    [`${number}/target/manifest.json`]: manifestOf(number, `2026-03-0${number}T06:00:00Z`, model),
    [`${number}/dbt_project.yml`]: 'name: shop',
    ...(vars && { [`${number}/vars.yml`]: vars }),
  });
  const { audit, compare, scope } = await auditOf({
    ...deploy(1, 'vars: {cap: 9, shop: {rate: 1}}'),
    ...deploy(2),
    ...deploy(3, 'vars: {cap: 9, shop: {rate: 2}}'),
  });
  const { changes, limits } = await audit.changes({ scope });
  expect(changes).toMatchObject([{ name: 'vars.yml', runId: idOf(3), blind: [{ runId: idOf(2) }] }]);
  expect(limits).toContainEqual(
    expect.stringContaining('1 run came with dbt_project.yml but without vars.yml'),
  );
  const { feeds } = await audit.feeds({ scope, day: scope.to, node: 'model.shop.orders' });
  expect(feeds.filter(({ lastChange }) => lastChange).map(({ name }) => name)).toEqual(['rate']);
  const between = (base, run) => compare.summary({ base: idOf(base), run: idOf(run) });
  expect((await between(1, 3)).settings).toMatchObject([{ name: 'vars.yml' }]);
  expect((await between(1, 2)).gaps).toContain("vars.yml: only one run's archive holds it.");
});

test('an edit to the semantic layer is a change, unless it only describes', async () => {
  const edits = {
    'semantic_model.shop.sales': (at) => ({ dimensions: [{ name: 'big', expr: `total > ${at}` }] }),
    'semantic_model.shop.worded': (at) => ({ entities: [{ name: 'order', description: `Take ${at}` }] }),
    'saved_query.shop.daily': (at) => ({ query_params: { metrics: [`metric_${at}`] } }),
    'model.shop.days': (at) => ({ time_spine: { standard_granularity_column: `day_${at}` } }),
  };
  const manifestAt = (at) => {
    const nodes = Object.entries(edits).map(([id, of]) => [
      id,
      { resource_type: id.split('.')[0], ...of(at) },
    ]);
    const manifest = JSON.parse(manifestOf(at, `2026-03-0${at}T06:00:00Z`));
    return [
      inQuery(at, 'target/manifest.json'),
      JSON.stringify({ ...manifest, nodes: Object.fromEntries(nodes) }),
    ];
  };
  const { audit, scope } = await auditOf(Object.fromEntries([1, 2].map(manifestAt)));
  expect((await audit.changes({ scope })).changes.map(({ node }) => node)).toEqual([
    'model.shop.days',
    'saved_query.shop.daily',
    'semantic_model.shop.sales',
  ]);
});

test("an edit to a function's overload is a change to it, and a var that the overload reads feeds it", async () => {
  const TAX = 'function.shop.tax';
  const filesAt = (at) => {
    const overloads = [{ defined_in: 'tax_int', raw_body: `net * {{ var('rate') }} + ${at}` }];
    const tax = { resource_type: 'function', name: 'tax', raw_code: 'net', overloads };
    const manifest = JSON.parse(manifestOf(at, `2026-03-0${at}T06:00:00Z`));
    const added = { functions: { [TAX]: tax }, parent_map: { 'model.shop.orders': [TAX] } };
    return [
      [inQuery(at, 'target/manifest.json'), JSON.stringify({ ...manifest, ...added })],
      [inQuery(at, 'logs/dbt.log'), logOf(at, `2026-03-0${at} 06:00`, 'run')],
      [inQuery(at, 'dbt_project.yml'), `name: shop\nvars: {rate: ${at}, unread: ${at}}`],
    ];
  };
  const { audit, compare, scope } = await auditOf(Object.fromEntries([1, 2].flatMap(filesAt)));
  const { changes } = await audit.changes({ scope });
  expect(changes.filter(({ node }) => node)).toMatchObject([{ node: TAX, how: 'code' }]);
  const { feeds } = await audit.feeds({ scope, day: scope.to, node: 'model.shop.orders' });
  expect(
    feeds
      .filter(({ lastChange }) => lastChange)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['rate', 'tax']);
  const [edited] = (await compare.full({ base: idOf(1), run: idOf(2) })).nodes;
  expect(edited.diffs[0].hunks[0].slice(-3).map(({ sign, text }) => sign + text)).toEqual([
    ' -- tax_int',
    "-net * {{ var('rate') }} + 1",
    "+net * {{ var('rate') }} + 2",
  ]);
});

test('a changed function first runs when it is selected', async () => {
  const run = (day, code, ran) => ({
    ...{ runId: idOf(day), day, project: 'shop', results: { [ran]: ['success', 1] } },
    nodes: { 'function.shop.tax': { code }, 'model.shop.orders': {} },
  });
  const runs = [
    run(1, 'x', 'function.shop.tax'),
    run(2, 'y', 'model.shop.orders'),
    run(3, 'y', 'function.shop.tax'),
  ];
  const { audit } = (await libraryWith(madeUpRuns(runs))).client;
  const { changes } = await audit.changes({ scope: scopeOf((await audit.projects())[0], {}) });
  expect(changes).toMatchObject([{ runId: idOf(2), firstRan: { runId: idOf(3) } }]);
});

test('a history whose times have no zone is reconciled row by row, without its credentials', async () => {
  const rows = [0, 1].map(
    (number) =>
      `${queryOf(number)},2026-03-02 06:00:00,DB,DBT,SHOP,run,SUCCESS,--vars '{password: hunter2secret}'\n`,
  );
  const { audit, scope } = await auditOf({
    ...logsOf([['2026-03-02 06:00', 'run']]),
    'history.csv': `QUERY_ID,QUERY_START_TIME,DATABASE_NAME,SCHEMA_NAME,OBJECT_NAME,COMMAND,STATE,ARGS\n${rows.join('')}`,
  });
  const options = { folder: join(tempFolder(), 'pack'), originals: false, rowValues: false, pdf: false };
  expect((await audit.evidence({ scope, ...options })).counts).toMatchObject({ Reconciliation: 2 });
  expect((await audit.completeness({ scope })).history.executions[1].arguments).toMatch(/password: ••••••/);
});

test('a failure that only the history knows is counted beside the archived ones', async () => {
  const rows = ['SUCCESS', 'HANDLED_ERROR'].map(
    (state, at) => `${queryOf(at)},2026-03-02 0${6 + at}:00:00 +0000,DB,DBT,SHOP,run,${state}\n`,
  );
  const figures = await figuresOf(
    await auditOf({
      ...logsOf([['2026-03-02 06:00', 'run']]),
      'history.csv': `QUERY_ID,QUERY_START_TIME,DATABASE_NAME,SCHEMA_NAME,OBJECT_NAME,COMMAND,STATE\n${rows.join('')}`,
    }),
  );
  expect(figures).toContain('0 archived runs failed');
  expect(figures).toContain("Failed by Snowflake's history, and not archived: 1");
});

const CALL = '{{ test_unique(**_dbt_generic_test_kwargs) }}';

// The code and the twice-listed tag are as dbt 1.11 writes them.
test.each([
  ['severity="warn"', { config: { severity: 'warn' } }],
  ['where="id > 5"', { config: { severity: 'ERROR', where: 'id > 5' } }],
  ["tags=['x']", { config: { severity: 'ERROR', tags: ['x', 'x'] }, tags: ['x'] }],
])('a generic test that gets %s has changed once, in the audit and in a diff', async (setting, edited) => {
  const unique = { unique_id: 'test.shop.unique_id.f6a5f640da', name: 'unique_id', resource_type: 'test' };
  const { client } = await libraryWith(
    folderOf({
      ...logsOf([
        ['2026-03-02 06:00', 'build'],
        ['2026-03-03 06:00', 'build'],
      ]),
      [inQuery(0, 'target/manifest.json')]: manifestOf(0, '2026-03-02T06:00:00Z', {
        ...unique,
        raw_code: CALL,
        config: { severity: 'ERROR' },
      }),
      [inQuery(1, 'target/manifest.json')]: manifestOf(1, '2026-03-03T06:00:00Z', {
        ...unique,
        raw_code: `${CALL}{{ config(${setting}) }}`,
        ...edited,
      }),
    }),
  );
  const scope = scopeOf((await client.audit.projects())[0], {});
  expect((await client.audit.changes({ scope })).changes).toMatchObject([{ how: 'config' }]);
  expect((await client.compare.full({ base: idOf(0), run: idOf(1) })).nodes).toMatchObject([
    { aspects: ['config'] },
  ]);
});

test("another target's run is pointed out if it wrote to the table of a snapshot", async () => {
  const runs = [
    ['prod', 'snapshot', 'history', 'success'],
    ['dev', 'snapshot', 'HISTORY', 'success'],
    ['dev', 'snapshot', 'dev_history', 'success'],
    ['dev', 'snapshot', 'history', 'error'],
    ['dev', 'compile', 'history', 'success'],
    ['dev', 'build', 'history', 'success'],
  ];
  const node = 'snapshot.shop.prices';
  const files = logsOf(runs.map(([target, command], at) => [`2026-03-02 0${at}:00`, command, { target }]));
  for (const [at, [target, which, schema, status]] of runs.entries()) {
    const time = `2026-03-02T0${at}:00:00Z`;
    const table = { database: 'db', schema, alias: 'prices' };
    files[inQuery(at, 'target/manifest.json')] = manifestOf(at, time, {
      unique_id: node,
      resource_type: 'snapshot',
      ...table,
    });
    files[inQuery(at, 'target/run_results.json')] = JSON.stringify({
      metadata: {
        dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
        invocation_id: idOf(at),
        generated_at: time,
      },
      args: { which, target },
      results: [{ unique_id: node, status }],
    });
  }
  const { audit, scope } = await auditOf(files);
  const { findings } = await audit.controls({ scope });
  expect(findings.filter(({ kind }) => kind === 'other-target')).toMatchObject([
    { node: null, runIds: [1, 2, 3, 4, 5].map(idOf) },
    {
      node,
      runIds: [1, 5].map(idOf),
      text: expect.stringMatching(/^2 runs against "dev" wrote to db.history.prices,/),
    },
  ]);
});

async function packOf({ audit, scope }) {
  const options = { folder: join(tempFolder(), 'pack'), originals: false, rowValues: false, pdf: false };
  const { folder } = await audit.evidence({ scope, ...options });
  const files = filesIn(join(folder, 'evidence.xlsx'));
  const all = (xml, pattern) => [...xml.matchAll(pattern)].map(([, inner]) => inner);
  const texts = all(textOf(files['xl/sharedStrings.xml']), /<t[^>]*>(.*?)<\/t>/gs);
  const names = all(textOf(files['xl/workbook.xml']), /<sheet [^>]*name="(.*?)"/g);
  const cellsOf = (sheet) =>
    all(textOf(files[`xl/worksheets/sheet${names.indexOf(sheet) + 1}.xml`]), /t="s"><v>(.*?)<\/v>/g).map(
      (place) => texts[place],
    );
  return { report: readFileSync(join(folder, 'report.html'), 'utf8'), cellsOf };
}

const remarkOn = ({ audit, scope }, subject, reviewId, rest) =>
  audit.remark({ remarks: [{ reviewId, projectId: scope.projectId, subject, by: 'Reviewer', ...rest }] });

const changedModel = (name) =>
  auditOf({
    [inQuery(1, 'target/manifest.json')]: manifestOf(1, '2026-03-02T06:00:00Z', { name, raw_code: '1' }),
    [inQuery(2, 'target/manifest.json')]: manifestOf(2, '2026-03-03T06:00:00Z', { name, raw_code: '2' }),
  });

test.each([
  ['constructor', 'constructor'],
  ['fct_x2024_x2025_q1', 'fct_x005F_x2024_x005F_x2025_q1'],
])('a model named %s keeps its name in the workbook', async (name, written) => {
  expect((await packOf(await changedModel(name))).cellsOf('Changes')).toContain(written);
});

test("the workbook names the people of the ticket that decides a change's approval", async () => {
  const audited = await changedModel('orders');
  const [change] = (await audited.audit.changes({ scope: audited.scope })).changes;
  for (const [reference, approver] of Object.entries({ 'C-1': 'Jo', 'C-2': 'Max' })) {
    const ticket = { reference, approver, author: 'Jo', approvedAt: '2026-03-01', title: null, source: null };
    await remarkOn(audited, change, reference, { type: 'ticket-linked', ticket });
  }
  expect((await packOf(audited)).cellsOf('Changes').join()).toContain('approved by its author,Jo,Jo');
});

test("an incident's latest sign-off counts, in its sample too, after an earlier failure is imported", async () => {
  const failure = (number, start) =>
    folderOf({ [inQuery(number, 'logs/dbt.log')]: logOf(number, start, 'run', { fails: true }) });
  const library = await libraryWith(failure(2, '2026-03-02 07:00'));
  const { audit } = library.client;
  const scope = scopeOf((await audit.projects())[0], {});
  const signOff = async (conclusion) => {
    const [incident] = await audit.incidents({ scope });
    await remarkOn({ audit, scope }, incident, conclusion, { type: 'signed-off', conclusion, text: '' });
  };
  await audit.draw({ scope, of: 'incidents', size: 1, seed: 's', by: 'Reviewer' });
  await signOff('accepted');
  await library.import(failure(1, '2026-03-02 06:00'));
  await signOff('exception');
  const { cellsOf } = await packOf({ audit, scope });
  for (const sheet of ['Incidents', 'Sample']) expect(cellsOf(sheet)).toContain('exception');
});

test('a sampled run outside the period is not said to have had no failure', async () => {
  const { audit, scope } = await auditOf(
    logsOf([
      ['2026-03-02 06:00', 'run'],
      ['2026-03-03 06:00', 'run', { fails: true }],
    ]),
  );
  await audit.draw({ scope, of: 'runs', size: 2, seed: 's', by: 'Reviewer' });
  const { report } = await packOf({ audit, scope: { ...scope, to: '2026-03-02' } });
  expect(report.split('Failures, changes and exceptions</h3>').slice(1)).toEqual([
    expect.stringMatching(/^\s*<table class="pairs"><tr><th>Changes not visible/),
    expect.stringMatching(/^\s*<p>This run lies outside the period/),
  ]);
});
