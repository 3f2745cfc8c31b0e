import { beforeAll, expect, test } from 'vitest';
import { sharedLibrary } from '../../support/library.js';
import { catalogFixture } from '../lineage/answers.js';

const library = sharedLibrary(catalogFixture('dbt-1.11.zip'));
let runId;
const node = (uniqueId) => library.client.catalog.node({ runId, uniqueId });
const search = async (text) => (await library.client.catalog.search({ runId, text })).rows;
const names = (list) => list.map(({ name }) => name);

beforeAll(async () => {
  [runId] = await library.values("select run_id from runs where command = 'build'");
});

test("a model has its properties, and its documented columns joined to the table's in any case", async () => {
  const harvest = await node('model.orchard.harvest');
  expect(harvest).toMatchObject({
    table: 'orchard.main.harvest',
    materialized: 'table',
    tags: ['daily'],
    meta: { owner: 'barn', audited: true },
    facts: { group: 'growers', access: 'public' },
    warehouse: { type: 'BASE TABLE' },
    macros: [{ name: 'kilos' }],
  });
  expect(harvest.columns).toMatchObject([
    { name: 'id', type: 'INTEGER', description: 'The tree.' },
    { name: 'picker_id', tags: ['personal'], meta: { masked: true } },
    { name: 'weight', type: 'DOUBLE', description: null },
    { name: 'picked_on', type: 'DATE' },
    { name: 'ripeness', type: null, declaredType: 'integer', isMissing: true },
  ]);
  expect(harvest.tests.map(({ kind, column }) => [kind, column])).toEqual([
    ['not_null', 'id'],
    [null, null],
    ['relationships', 'picker_id'],
    ['unique', 'id'],
  ]);
  expect(await node('model.orchard.price.v1')).toMatchObject({
    name: 'price.v1',
    facts: { deprecation_date: expect.stringMatching(/^2099-01-31/), latest_version: 2 },
  });
});

test('a test of two tables belongs to the one that it was written for', async () => {
  const [ofSource] = (await node('source.orchard.farm.weather')).tests;
  expect(ofSource.column).toBe('tree_id');
  expect((await node(ofSource.uniqueId)).tested.name).toBe('farm.weather');
  expect((await node('seed.orchard.trees')).tests).toMatchObject([
    { uniqueId: ofSource.uniqueId, column: null },
  ]);
  const { text } = await library.client.catalog.compiled({ runId, uniqueId: 'test.orchard.nothing_picked' });
  expect(text).toContain('from "orchard"."main"."harvest"');
});

test('every other type has its page', async () => {
  const expected = {
    'source.orchard.farm.crew': {
      table: 'orchard.main.pickers',
      facts: { freshness: { warn_after: { count: 12, period: 'hour' } }, loader: 'tractor' },
    },
    'source.orchard.farm.weather': { facts: { external: { location: 's3://orchard/weather/' } } },
    'snapshot.orchard.trees_history': { config: { strategy: 'check' } },
    'analysis.orchard.yield_study': { table: null, parents: [{ name: 'harvest' }] },
    'exposure.orchard.board': { facts: { type: 'dashboard', owner: { name: 'Sales' } } },
    'semantic_model.orchard.pickings': { facts: { measures: [{ name: 'weight', agg: 'sum' }] } },
    'metric.orchard.tonnes': { facts: { type_params: { expr: 'total_weight / 1000' } } },
    'unit_test.orchard.stg_trees.keeps_varieties': {
      tags: ['quick'],
      facts: { expect: { rows: [{ id: 1 }] } },
    },
    'macro.orchard.kilos': { children: [{ name: 'harvest' }], rawCode: expect.stringContaining('/ 1000') },
    'model.orchard.retired': { enabled: false },
  };
  for (const [uniqueId, facts] of Object.entries(expected)) expect(await node(uniqueId)).toMatchObject(facts);
  expect(await node('model.orchard.absent')).toBeNull();
});

test('it is browsed by folder, database, tag and type', async () => {
  async function listing(by, ...path) {
    let folder = await library.client.catalog.tree({ runId, by });
    for (const step of path) folder = folder.folders.find(({ name }) => name === step);
    return [names(folder.folders), names(folder.nodes)];
  }
  expect((await listing('Project'))[0][0]).toBe('orchard');
  expect(await listing('Project', 'orchard', 'models', 'staging')).toEqual([
    ['crm'],
    ['farm.crew', 'farm.weather', 'stg_trees'],
  ]);
  const [, tables] = await listing('Database', 'orchard', 'main');
  expect(tables).toEqual(expect.arrayContaining(['pickers', 'price_v2']));
  expect(tables).not.toContain('standing');
  expect(await listing('Tag', 'staging')).toEqual([[], ['stg_pickers', 'stg_trees']]);
  expect(await listing('Type', 'Disabled')).toEqual([[], ['retired']]);
});

test("the tags' view has a unit test's, which are only in its config", async () => {
  expect(await library.values("select distinct unique_id from node_tags where tag = 'quick'")).toEqual([
    'unit_test.orchard.stg_trees.keeps_varieties',
  ]);
});

test('a search says where it found the words, and puts names first', async () => {
  expect((await search('HARVEST'))[0]).toMatchObject({ name: 'harvest', found: null });
  expect(await search('ripeness')).toMatchObject([{ name: 'harvest', column: 'ripeness' }]);
  expect(await search('variety')).toContainEqual(
    expect.objectContaining({ name: 'trees', column: 'variety' }),
  );
  expect(await search('unblemished picked')).toMatchObject([
    { name: 'harvest', found: { field: 'description' } },
  ]);
  expect(await search('"long ago"')).toMatchObject([
    { found: { field: 'column description', text: 'Dropped long ago.' } },
  ]);
  expect(await search('"ago long"')).toEqual([]);
  expect(await search('no_such_column')).toMatchObject([{ name: 'margin', found: { field: 'SQL' } }]);
  expect(names((await library.client.runs.search({ text: 'kilos' })).nodes)).toEqual(['kilos']);
  expect(names((await library.client.runs.search({ text: 'model price' })).nodes)).toEqual([
    'price.v1',
    'price.v10',
    'price.v2',
  ]);
});
