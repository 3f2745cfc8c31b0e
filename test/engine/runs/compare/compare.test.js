import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { runback } from '../../../support/cli.js';
import { tempFolder } from '../../../support/folders.js';
import { fileOf, formatZip, libraryWith, sampleZip, sharedLibrary } from '../../../support/library.js';
import { root } from '../../../support/reference.js';
import { madeUpRuns } from '../../catalog/made-up.js';

const library = sharedLibrary(sampleZip);
const { compare } = library.client;
/** The sample's runs, oldest first: a compile, a good build, two failed ones, a good one, docs and a failed one. */
let runs;
beforeAll(async () => {
  runs = await library.values('select run_id from runs where results > 0 order by started_at');
});

const namesIn = async (pair, group) => (await compare.nodes({ ...pair, group })).rows.map(({ name }) => name);
const signed = ({ hunks }) =>
  hunks.flat().flatMap(({ sign, text }) => (sign === ' ' ? [] : sign + text.trim()));

test('starts from the newest run and the last one of its command', async () => {
  const chosen = async (input) => Object.values(await compare.choose(input)).map((run) => run?.runId);
  expect(await chosen({})).toEqual([runs[6], runs[4]]);
  expect(await chosen({ run: runs[5] })).toEqual([runs[5], runs[4]]);
  expect(await chosen({ run: runs[1].slice(0, 8) })).toEqual([runs[1], runs[0]]);
  expect(await chosen({ run: runs[0] })).toEqual([runs[0], undefined]);
  await expect(compare.summary({ base: 'nothing', run: runs[0] })).rejects.toThrow('no run "nothing"');
});

test('ties a failure to the edit, and to what lies below it', async () => {
  const pair = { base: runs[1], run: runs[3] };
  expect(await namesIn(pair, 'nodes')).toEqual(['station_traffic', 'raw_bikes', 'raw_plans', 'raw_rides']);
  expect(await namesIn(pair, 'status')).toEqual([
    'station_traffic',
    'morning_operations',
    'rebalancing_plan',
  ]);
  expect(await namesIn(pair, 'compiled')).toContain('fct_rides');
  const edited = await compare.node({ ...pair, node: 'model.pedalpoint.station_traffic' });
  expect(edited).toMatchObject({ how: 'changed', before: { status: 'success' }, after: { status: 'error' } });
  expect(signed(edited.diffs[0])).toContain('+round(avg(rides.ride_minutes), 1) as average_minutes');
  expect(edited.downstream).toContain('exposure.pedalpoint.morning_operations');
  const below = await compare.node({ ...pair, node: 'model.pedalpoint.stg_bikes' });
  expect(below).toMatchObject({ groups: ['downstream'], changedUpstream: ['seed.pedalpoint.raw_bikes'] });
  const seed = await compare.node({ ...pair, node: 'seed.pedalpoint.raw_plans' });
  expect(signed(seed.diffs[0]).length).toBeGreaterThan(0);
});

test('finds nothing between a run and itself, and takes no compiled node for one that ran', async () => {
  expect(await compare.full({ base: runs[1], run: runs[1] })).toMatchObject({ nodes: [], settings: [] });
  const { counts, gaps, settings } = await compare.summary({ base: runs[0], run: runs[1] });
  expect(counts).toMatchObject({ nodes: 0, status: null });
  expect(gaps.join()).toContain('runs no node');
  expect(settings.flatMap(signed)).toEqual(expect.arrayContaining(['-command: compile', '+command: build']));
});

test('says that it cannot tell, where a run has no manifest', async () => {
  const [run] = await library.values('select run_id from runs where results = 0');
  const { counts, gaps } = await compare.summary({ base: runs[1], run });
  expect(counts).toMatchObject({ nodes: null, downstream: null });
  expect(gaps.join()).toContain('no manifest');
});

test("takes a new version's defaults for no change", async () => {
  const zips = ['1.11', '1.12'].map((version) => join(root, `fixtures/catalog/dbt-${version}.zip`));
  const { client, values } = await libraryWith(...zips);
  const [base, run] = await values("select run_id from runs where command = 'build' order by started_at");
  const { counts, nodes } = await client.compare.full({ base, run });
  expect(counts.nodes).toBe(0);
  expect(nodes.filter(({ aspects }) => aspects.includes('config'))).toEqual([]);
});

test("matches the labels in a console's output to the other run's nodes", async () => {
  const { client, values } = await libraryWith(formatZip('console-info'), formatZip('json-1.4'));
  const [base, run] = await values('select run_id from runs order by started_at');
  const { rows } = await client.compare.nodes({ base, run, group: 'selection' });
  expect(rows.map(({ resourceType }) => resourceType)).toEqual(['operation']);
});

test('takes no node that dbt show compiled for one that ran', async () => {
  const nodes = { 'model.shop.orders': { table: 'db.main.orders' } };
  const results = { 'model.shop.orders': ['success', 1] };
  const { client } = await libraryWith(
    madeUpRuns([
      { runId: 'built', day: 1, project: 'shop', nodes, results },
      { runId: 'shown', day: 2, project: 'shop', nodes, results, args: { which: 'show' } },
    ]),
  );
  expect((await client.compare.summary({ base: 'built', run: 'shown' })).counts.status).toBeNull();
});

test("counts a revoked grant, but neither a snapshot's place in another target nor dbt show's limit", async () => {
  const run = (runId, day, { grants = {}, schema = 'a', sql = 'select 1', ...args }) => ({
    ...{ runId, day, project: 'shop', args },
    nodes: {
      'model.shop.orders': { config: { grants }, compiled_code: sql },
      'snapshot.shop.history': { config: { target_schema: schema }, relation_name: `db.${schema}.history` },
    },
  });
  const { client } = await libraryWith(
    madeUpRuns([
      run('base', 1, {}),
      run('revoked', 2, { grants: { select: [] } }),
      run('elsewhere', 3, { target: 'dev', schema: 'b' }),
      run('moved', 4, { schema: 'b' }),
      run('shown', 5, { which: 'show', sql: 'select 1 limit 5' }),
    ]),
  );
  const edits = async (run) =>
    (await client.compare.full({ base: 'base', run })).nodes.flatMap(({ diffs }) => diffs.flatMap(signed));
  expect(await edits('revoked')).toEqual(['+grants.select: []']);
  expect(await edits('elsewhere')).toEqual([]);
  expect(await edits('moved')).toContain('+target_schema: b');
  expect(await edits('shown')).toEqual([]);
});

function artifactsOf(id, target, version, code) {
  const metadata = (kind) => ({
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}.json`,
    ...{ invocation_id: id, dbt_version: version, project_name: 'shop', adapter_type: 'duckdb' },
  });
  const model = (name, raw_code) => ({ name, raw_code, relation_name: `"${target}"."main"."${name}"` });
  const nodes = { 'model.shop.same': model('same', 'select 1'), 'model.shop.other': model('other', code) };
  const results = [{ unique_id: 'model.shop.same', status: 'success', execution_time: code.length }];
  const args = { which: 'run', write_json: true, target, vars: { region: target } };
  return [
    fileOf('manifest.json', JSON.stringify({ metadata: metadata('manifest/v12'), nodes })),
    fileOf('run_results.json', JSON.stringify({ metadata: metadata('run-results/v6'), results, args })),
  ];
}

test('runback diff reports versions, vars and durations, but not where another target puts a table', async () => {
  const cli = (...args) => runback(['--library', folder, ...args]);
  const folder = tempFolder();
  await cli(
    'import',
    ...artifactsOf('one', 'dev', '1.9.4', 'select 2'),
    ...artifactsOf('two', 'prod', '1.10.3', 'select 2, 3, 4'),
  );
  const { status, stdout } = await cli('diff', 'one', 'two', '--exit-code');
  expect(status).toBe(1);
  expect(stdout).toMatch(/- 1\.9\.4\n.*\+ 1\.10\.3/);
  expect(stdout).toContain('+ region: prod');
  expect(stdout).toContain('Nodes (1)\n  model.shop.other: code changed');
  expect(stdout).toContain('model.shop.same: 8.0 s → 14.0 s, slower');
  const json = await cli('diff', 'one', 'two', '--json');
  expect([json.status, JSON.parse(json.stdout).counts]).toMatchObject([0, { nodes: 1, duration: 1 }]);
});
