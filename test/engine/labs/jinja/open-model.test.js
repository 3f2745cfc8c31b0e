// The SQL expected here is what dbt 1.12 compiles for such a project on DuckDB.

import { expect, test } from 'vitest';
import { LabCommand } from '../../../../shared/contract/jinja-lab.ts';
import { openLab } from '../../../support/jinja-lab.js';
import { fileOf, libraryWith } from '../../../support/library.js';

const runId = '00000000-0000-4000-8000-000000000000';
const idOf = (name) => (name.includes('.') ? `source.shop.${name}` : `model.shop.${name}`);
const model = (name, raw_code, materialized = 'view') => [
  idOf(name),
  {
    ...{ resource_type: 'model', name, package_name: 'shop', raw_code, config: { materialized } },
    ...{ original_file_path: `models/${name}.sql`, database: 'w', schema: 'main', alias: name },
    relation_name: materialized === 'ephemeral' ? null : `w."main".${name}`,
  },
];
const source = (name, relation_name, quoting) => [
  idOf(`r.${name}`),
  {
    ...{ resource_type: 'source', source_name: 'r', name, package_name: 'shop', relation_name, quoting },
    ...{ database: 'w', schema: 'raw', identifier: name },
  },
];
const macro = (inPackage, name, body) => [
  `macro.${inPackage}.${name}`,
  {
    ...{ name, package_name: inPackage, original_file_path: 'macros/m.sql' },
    macro_sql: `{% macro ${name}() %}${body}{% endmacro %}`,
  },
];
const parents = { e1: ['a'], e2: ['e1'], b: ['e2'], a: ['r.t'], named: ['a', 'r.t', 'r.u'], odd: ['r.x'] };
const manifest = {
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
    ...{ invocation_id: runId, project_name: 'shop', adapter_type: 'duckdb' },
  },
  nodes: Object.fromEntries([
    model('a', "select * from {{ source('r', 't') }}"),
    model('e1', "select {{ kit.one() }} from {{ ref('a') }}", 'ephemeral'),
    model('e2', "select * from {{ ref('e1') }}", 'ephemeral'),
    model('b', "select * from {{ ref('e2') }}"),
    model(
      'named',
      "{{ ref('a') }} {{ source('r', 't') }} {{ source('r', 'u') }} {{ this.incorporate(path={'identifier': 'n'}) }} {{ api.Relation.create('d', 's', 'i') }}",
    ),
    model('odd', "{{ source('r', 'x') }} {{ invocation_id }} {{ kit.one() }}"),
  ]),
  // A source's relation_name follows the project's quoting, and source() does not.
  sources: Object.fromEntries([
    source('t', 'w.raw.t', { database: null, schema: false }),
    source('u', 'w.raw.u', { schema: false, identifier: false }),
    source('x', "'x.csv'", {}),
  ]),
  macros: Object.fromEntries([
    macro('kit', 'one', "{{ adapter.dispatch('one', 'kit')() }}"),
    macro('kit', 'default__one', '1'),
    macro('duck_kit', 'duckdb__one', '1.0'),
  ]),
  parent_map: Object.fromEntries(Object.entries(parents).map(([name, own]) => [idOf(name), own.map(idOf)])),
};

test('an opened model has its ephemeral ancestors and its quoting, and notes on what it lacks', async () => {
  const { client } = await libraryWith(fileOf('manifest.json', JSON.stringify(manifest)));
  const open = async (name) => {
    const { lab, notes } = await client.jinjaLab.open({ runId, uniqueId: idOf(name) });
    const { models } = await openLab(lab.target).run(lab);
    return { lab, notes: notes.join('\n'), sql: models.find((own) => own.name === name).execute.sql };
  };
  const b = await open('b');
  expect(b.sql).toBe(
    'with __dbt__cte__e1 as (\nselect 1 from w."main".a\n),  __dbt__cte__e2 as (\nselect * from __dbt__cte__e1\n) select * from __dbt__cte__e2',
  );
  expect(b.lab.files['models/a.sql']).toContain('Stands in');
  expect(b.lab.files).not.toHaveProperty(['models/sources.yml']);

  const named = await open('named');
  expect(named.sql).toBe('w."main".a "w".raw."t" "w".raw.u w."main".n d."s".i');
  expect(named.notes).not.toMatch(/dbt wrote|clock|dispatch/);
  expect((await open('odd')).notes).toMatch(/`duck_kit`.*`x` as `'x.csv'`.*`invocation_id`/s);
});

test.each([
  [{ 'models/Orders.sql': 'select 1 as id' }, 'the name Orders in the warehouse without quotes'],
  [
    { 'models/a.sql': 'select 1 as id', 'models/b.sql': "select 1 -- {{ load_relation(ref('a')) }}" },
    'looking up a relation',
  ],
])('without quotes, the lab refuses %j', async (models, what) => {
  const files = { ...models, 'dbt_project.yml': 'quoting: {identifier: false}' };
  const { problem } = await openLab().run(LabCommand.parse({ files }));
  expect(problem).toMatchObject({ kind: 'refused', message: expect.stringContaining(what) });
});

test('numeric_type has a size only with both of its parts', async () => {
  const code =
    "{{ api.Column.numeric_type('numeric', 28, 6) }} {{ api.Column.numeric_type('numeric', none, 2) }}";
  const { models } = await openLab().run(
    LabCommand.parse({ files: { 'models/a.sql': code }, command: 'compile' }),
  );
  expect(models[0].execute.sql).toBe('numeric(28,6) numeric');
});
