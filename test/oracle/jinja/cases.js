// Each case is a series of commands in one project. A step names only the files that it changes; null deletes one.

import fc from 'fast-check';
import { LabCommand } from '../../../shared/contract/jinja-lab.ts';
import { MACROS, PACKAGE_MACROS, SNIPPETS, STATIC_OR_NOT } from './snippets.js';

function series(...steps) {
  let files = {};
  return steps.map((step) => {
    files = Object.fromEntries(
      Object.entries({ ...files, ...step.files }).filter(([, text]) => text !== null),
    );
    return LabCommand.parse({ ...step, files });
  });
}

const say = (text) => `{{ log('${text} ' ~ execute, info=true) }}`;
const from = (...names) => `select 1 as id ${names.map((name) => `-- {{ ref('${name}') }}\n`).join('')}`;
const rentals = (rows) => `create schema if not exists raw;
  create or replace table raw.rentals as from (values ${rows}) as rentals(id, kind, fee)`;
const SOURCES = 'sources: [{name: raw, tables: [{name: rentals}, {name: renamed, identifier: Other}]}]';
const numbered = (codes) => codes.map((code, at) => [`models/s${String(at + 1).padStart(2, '0')}.sql`, code]);

const INCREMENTAL = `select * from {{ source('raw', 'rentals') }}
{{ log(this.name ~ ' incremental: ' ~ is_incremental(), true) }}
{% if is_incremental() %} where id >= (select max(id) from {{ this }}) {% endif %}`;

const MERGE = "incremental_strategy='merge', unique_key='id'";
const INCREMENTAL_CONFIGS = [
  MERGE,
  `${MERGE}, merge_update_columns=['x'], on_schema_change='append_new_columns'`,
  `${MERGE}, merge_exclude_columns=['X'], on_schema_change='sync_all_columns'`,
  "incremental_strategy='merge', on_schema_change='fail'",
];

const DESCRIBED = `{{ log([this | string, model.description, model.columns, model.tags, model.meta], true) }}
{{ log(config.get('materialized'), true) }} select 1 as id`;

const PROPERTIES = `version: 2
models:
  - name: a
    description: Rentals of {{ target.name }}
    meta: {b: "{{ project_name }}"}
    config:
      materialized: "{{ var('kind') }}"
      schema: high
      alias: from_yaml
      tags: [yaml]
      post_hook: "${say('hook')}"
    columns:
      - {name: id, description: "A {{ var('kind') }} key", data_type: int, config: {meta: {pii: false}, tags: key}}
      - {name: plain, own_key: 1, description: "{{ doc('plain') }}"}
  - {name: c, description: Plain}
  - {name: "off", config: {enabled: false}}
  - {name: late, description: Not there yet}`;

const TESTS = `sources:
  - name: raw
    schema: "{{ env_var('RUNBACK_UNSET', 'raw') }}"
    config: {tags: [landed], freshness: {warn_after: {count: 1, period: day}}}
    tables: [{name: rentals, columns: [{name: id, data_tests: [not_null]}]}]
models:
  - name: a
    columns:
      - name: id
        data_tests:
          - unique
          - relationships: {arguments: {to: "ref('b')", field: id}}
          - relationships: {arguments: {to: "ref('missing')", field: id}}
      - name: kind
        data_tests:
          - accepted_values: {arguments: {values: [city, cargo]}, config: {where: "id < 3"}}
          - accepted_values: {values: [city], name: only_city}
      - {name: fee, tests: [not_null: {config: {severity: warn}}]}
      - {name: nothing, tests: [not_null]}
  - {name: b, data_tests: [unique: {arguments: {column_name: id + 1}}]}
  - {name: c, columns: [{name: id, data_tests: [unique]}]}`;

const HOOKS_AND_LOOKUPS = [
  `{{ config(materialized='table',
    pre_hook=[in_transaction("${say('second')}"), before_begin("${say('first')}")],
    post_hook=[after_commit("${say('last')} update {{ this }} set id = id * 10"), '{"sql": "insert into {{ this }} values (2)"}']) }}
    select 1 as id /* {{ dbt.after_commit('é') }} {{ make_hook_config('a', true) }} */`,
  `{{ config(post_hook="{{ after_commit('select 1') }}") }} select 1 as id`,
  `{{ config(meta={'owner': 'me'}) }} select 1 as id
    -- {{ config.get('materialized', 'x', check) }} {{ config.get('unset', 'y', validator=check) }}
    -- {{ config.get('materialized', none, check) }} {{ config.get('unset', 1, none) }} {{ config.require('materialized', check) }}
    -- {{ config.meta_get('owner', 'z', check) }} {{ config.meta_require('owner', check) }}`,
  `select 1 as id -- {{ adapter.get_relation(none, 'raw', 'rentals') }} {{ adapter.get_relation('lab', 'raw', 'rentals') }}
    -- {{ load_relation(api.Relation.create(schema='raw', identifier='rentals')) }}
    -- {{ adapter.get_columns_in_relation(api.Relation.create(identifier='rentals')) | length }}`,
  `{{ config(post_hook=['/* a /* b */ ; word */', '/* a /* b */ ; word */ select 1', "select '; commit' -- ; use it"]) }}
    select {{ run_query("select $$;'$$; /* /* */ ; */ (select 2)")[0][0] if execute }} as id`,
  ...[
    "config.get('materialized', 'x', 'text')",
    "config.meta_require('unset')",
    "adapter.get_relation('lab', none, 'rentals')",
    "adapter.get_relation('LAB', 'main', 's01')",
    `adapter.get_relation('lab', 'raw', '"rentals"')`,
    "run_query('/* a /* b */ ; word */') | length",
  ].map((call) => `select 1 as id -- {{ ${call} }}`),
];

export const CASES = {
  'the language and the static parser': series({
    vars: '{cli: [1], n: 2}',
    files: {
      ...Object.fromEntries(numbered([...SNIPPETS, ...STATIC_OR_NOT])),
      'macros/all.sql': MACROS,
      'dbt_packages/kit/macros/tool.sql': PACKAGE_MACROS,
      'models/sources.yml': SOURCES,
      'data.sql': rentals("(1, 'city', 1.5), (2, 'cargo', 2), (3, 'city', 3)"),
      'dbt_project.yml': `name: lab
models: {+materialized: ephemeral}
vars: {n: 1, f: 1.0, "yes": yes, letter: n,  list: [a, 1e3], where: "{{ target.name }}", lab: {scoped: 1}}`,
    },
  }),

  'commands, selections and partial parsing': series(
    {
      command: 'compile',
      select: 'alone',
      files: {
        'models/alone.sql': from(),
        'models/base.sql': `${say('base')} select {{ inner() }} as id`,
        'models/marts/late.sql': `${say('late')} ${from('middle', 'base')} {% if execute %}{{ live() }}{% endif %}`,
        'models/middle.sql': `{{ config(tags='daily') }} ${say('middle')} ${from('base')}`,
        'models/zed.sql': `${say('zed')} select {{ outer() }} as id -- {{ source('raw', 'rentals') }}`,
        'models/sources.yml': SOURCES,
        'macros/inner.sql': `{% macro inner() %}${say('inner')}1{% endmacro %}`,
        'macros/outer.sql': '{% macro outer() %}{{ inner() }}{% endmacro %}',
        'macros/live.sql': '{% macro live() %}{% endmacro %}',
      },
    },
    { command: 'run' },
    {
      command: 'build',
      select: '+middle zed',
      files: { 'models/base.sql': `${say('base')} select {{ inner() }} + 1 as id` },
    },
    { command: 'parse', files: { 'macros/inner.sql': `{% macro inner() %}${say('new')}2{% endmacro %}` } },
    {
      command: 'compile',
      select: 'tag:daily+,marts',
      files: { 'macros/live.sql': '{% macro live() %} {% endmacro %}' },
    },
    {
      command: 'compile',
      select: 'nothing',
      files: { 'models/sources.yml': SOURCES.replace('Other', 'other'), 'models/added.sql': say('added') },
    },
    { command: 'parse', files: { 'models/base.sql': null } },
    { command: 'parse', files: { 'models/base.sql': `${say('back')} select 1 as id\n\n` } },
    { command: 'compile', select: 'source:raw+', vars: '{a: 1}' },
    { command: 'parse', vars: '{a: 1}', keepTarget: false },
  ),

  'incremental models, hooks, names and failures': series(
    {
      files: {
        'data.sql': rentals("(1, 'city', 1), (2, 'cargo', 2)"),
        'models/sources.yml': SOURCES,
        'models/appended.sql': `{{ config(materialized='incremental') }} ${INCREMENTAL}`,
        'models/keyed.sql': `{{ config(materialized='incremental', unique_key='id') }} ${INCREMENTAL}`,
        'models/paired.sql': `{{ config(materialized='incremental', unique_key=['id', 'kind'], full_refresh=false) }} ${INCREMENTAL}`,
        'models/hooked.sql': `{{ config(materialized='table', schema='marts', alias='other', pre_hook="${say('before')}",
          post_hook=[{'sql': "${say('last')}", 'transaction': false}, "${say('after')} insert into {{ this }} values (2)"]) }}
          {{ log(this ~ ' reads ' ~ ref('keyed'), true) }} select 1 as id`,
        'models/plain/quiet.sql': from('hooked'),
        'models/broken.sql': `${say('broken')} select nothing`,
        'models/below.sql': `${say('below')} ${from('broken')}`,
        'models/off.sql': `{{ config(enabled=false) }} ${say('off')} ${from('missing')}`,
        'models/empty.sql': '',
        'models/f1.sql': "{{ config(materialized='ephemeral') }} {{ 1 / 0 if execute }}",
        'models/f2.sql': from('f1'),
        'models/f3.sql': from('f2'),
        'models/e1.sql': `{{ config(materialized='ephemeral') }} ${say('e1')} select 1 as id`,
        'models/e2.sql': `{{ config(materialized='ephemeral') }} ${say('e2')} select * from {{ ref('e1') }}`,
        'models/uses.sql': `${say('uses')} -- note\nWITH x as (from {{ ref('e2') }}) from x, {{ ref('e1') }} y select y.id`,
        'dbt_project.yml': `name: lab\nmodels: {lab: {plain: {+materialized: table, +post-hook: "${say('project hook')}"}}}`,
      },
    },
    {
      select: 'appended keyed paired uses',
      files: { 'data.sql': rentals("(2, 'cargo', 20), (3, 'city', 3)") },
    },
    { select: 'keyed paired', fullRefresh: true },
    {
      command: 'compile',
      select: 'hooked keyed',
      files: {
        'macros/names.sql': `{% macro generate_schema_name(custom, node) %}{{ log('naming ' ~ node.name, true) }}
          {{ custom or target.schema }} {% endmacro %}`,
      },
    },
  ),

  'hooks around the transaction, validators, lookups and comments': series({
    files: {
      'data.sql': rentals("(1, 'city', 1)"),
      'macros/check.sql': "{% macro check(value) %}{{ log('checking ' ~ value, true) }}{% endmacro %}",
      ...Object.fromEntries(numbered(HOOKS_AND_LOOKUPS)),
    },
  }),

  'merges and changed columns': series(
    ...[
      "1 as id, 'a' as x, 'a' as y",
      "1 as id, 'b' as x, 'b' as y union all select 2, 'c', 'c'",
      "2 as id, 'd' as x, 1.5 as z",
    ].map((columns) => ({
      files: Object.fromEntries(
        numbered(
          INCREMENTAL_CONFIGS.map(
            (config) => `{{ config(materialized='incremental', ${config}) }} select ${columns}`,
          ),
        ),
      ),
    })),
  ),

  'Jinja in dbt_project.yml': series(
    {
      vars: '{cli: from_cli}',
      files: {
        'dbt_project.yml': `name: lab
model-paths: ["models"]
macro-paths: ["macros"]
vars: {own: from_file}
models:
  lab:
    +schema: "{{ 'marts' if target.name == 'prod' else var('cli') }}"
    +meta:
      own: "{{ var('own', 'unseen') }}"
      compared: "{{ target.name == 'dev' }}"
      constant: "{{ 1 + 1 }}"
      number: "{{ env_var('RUNBACK_UNSET', '7') | as_number }}"
      text: "{{ target.threads | as_text }}"
      list: "{{ [target.name] | as_native }}"
      two: "{{ target.threads }}{{ target.threads }}"
      branch: "{% if target.name == 'dev' %}{{ target.threads }}{% endif %}"
      day: 2026-01-02
    a: {+post-hook: "{{ log(this, true) }}", +materialized: "{{ env_var('RUNBACK_UNSET', 'table') }}"}
    b: {+enabled: "{{ (target.name == 'prod') | as_bool }}"}`,
        'models/a.sql': "{{ log(config.get('meta'), true) }} select '{{ this }}' as name",
        'models/b.sql': from(),
      },
    },
    ...[
      `+schema: "{{ var('own') }}"`,
      '+schema: "{{ my_macro() }}"',
      `+enabled: "{{ 'true' | as_bool }}"`,
      '+enabled: "{{ true }}"',
    ].map((setting) => ({
      command: 'parse',
      files: { 'dbt_project.yml': `name: lab\nvars: {own: x}\nmodels: {${setting}}` },
    })),
  ),

  "a model's properties": series(
    {
      files: {
        'dbt_project.yml':
          'name: lab\nvars: {kind: table}\nmodels: {+tags: all, +schema: low, +meta: {a: 1}}',
        'models/a.sql': `{{ config(alias='from_sql', tags='sql') }} ${DESCRIBED}`,
        'models/b.sql': `${say('b')} ${from('a')}`,
        'models/c.sql': `${say('c')} ${from()}`,
        'models/off.sql': from('nothing'),
        'models/schema.yml': PROPERTIES,
        'models/docs.md': '# Notes\n{% docs plain %}\nOne\nline\n{% enddocs %}',
        'macros/names.sql': `{% macro generate_schema_name(custom, node) %}{{ log('naming ' ~ node.name, true) }}{{ custom }}{% endmacro %}`,
      },
    },
    { select: 'tag:yaml', files: { 'models/schema.yml': PROPERTIES.replace('Rentals', 'Bikes') } },
    { select: 'a', files: { 'models/docs.md': '{% docs plain %}Other{% enddocs %}' } },
    { select: 'b', files: { 'models/more.yml': 'models: [{name: b, config: {alias: other}}]' } },
    {
      select: 'path:models/more.yml late',
      files: { 'models/late.sql': DESCRIBED, 'models/a.sql': DESCRIBED },
    },
    { command: 'parse', files: { 'models/more.yml': null, 'models/c.sql': null } },
    ...[
      '[{name: a}]',
      '[{name: b, materialized: table, config: {+materialized: table}}]',
      '[{name: b, config: {enabled: 1}}]',
      '[{name: b, description: 1}]',
      '[{name: b, meta: {}, config: {meta: {}}}]',
      `[{name: b, description: "{{ doc('b') }}"}]`,
      `[{name: b, config: {pre-hook: "{{ ref('a') }}"}}]`,
    ].map((models) => ({ command: 'parse', files: { 'models/more.yml': `models: ${models}` } })),
    {
      files: { 'models/schema.yml': 'models: [{name: a, config: {enabled: false}}]', 'models/off.sql': null },
    },
    { files: { 'models/more.yml': null } },
  ),

  'tests in a build': series(
    {
      command: 'build',
      files: {
        'data.sql': rentals("(1, 'city', 1), (1, 'cargo', null), (3, 'bus', null)"),
        'models/a.sql': `${say('a')} from {{ source('raw', 'rentals') }}`,
        'models/b.sql': `${say('b')} ${from()}`,
        'models/c.sql': `${say('c')} ${from('a')}`,
        'models/d.sql': `${say('d')} ${from('b')}`,
        'models/e.sql': `${say('e')} ${from('d')}`,
        'models/schema.yml': TESTS,
      },
    },
    { command: 'build', select: 'b+', files: { 'models/b.sql': `${say('new')} ${from()}` } },
    { command: 'build', select: 'tag:landed unique_a_id' },
    { command: 'run' },
  ),

  'what stops a command': series(
    {
      command: 'compile',
      files: {
        'models/a.sql': `${say('a')} {% if execute %}{{ ref('b') }}{% endif %}`,
        'models/b.sql': from(),
        'macros/m.sql': "{% macro first() %}{{ run_query('select 1').columns[0] }}{% endmacro %}",
      },
      select: 'a',
    },
    {
      command: 'compile',
      select: 'a',
      files: { 'models/a.sql': "-- depends_on: {{ ref('b') }}\n{% if execute %}{{ ref('b') }}{% endif %}" },
    },
    ...[
      '{{ first() }}',
      "{{ run_query('select 1').columns }}",
      '{% if true %}',
      '{{ 1 | nothing }}',
      "{{ ref('nothing') }}",
      "{{ source('no', 'thing') }}",
      '{{ nothing + 1 }}',
      "{{ config(enabled='no') }}",
      '{{ config(alias=nothing) }}',
      '{{ config(tags=none) }}',
      "{{ config(alias='b') }}",
      '{{ return(1) }}',
    ].map((code) => ({ command: 'parse', files: { 'models/a.sql': `${say('a')} ${code}` } })),
    { command: 'parse', files: { 'models/a.sql': from('b'), 'models/b.sql': from('a') } },
    { command: 'compile' },
    {
      command: 'compile',
      files: {
        'models/b.sql': from(),
        'macros/m.sql': `{% macro ref(name) %}${say('own ref')}{{ return(builtins.ref(name, version=kwargs.get('v')).include(database=false)) }}{% endmacro %}`,
      },
    },
  ),
};

const MODELS = ['d', 'a', 'sub/e', 'c', 'b'];
const MACRO_FILES = ['x', 'y', 'z'];

function randomFile(path, salt, picks) {
  const some = (items) => items.filter((_, at) => picks[at]);
  const name = /(\w+)\.sql$/.exec(path)[1];
  if (path.startsWith('macros/')) {
    const calls = some(MACRO_FILES.slice(0, MACRO_FILES.indexOf(name))).map((other) => `{{ ${other}1() }}`);
    return `{% macro ${name}1() %}${calls.join('')}{% endmacro %} {% macro ${name}2() %}{# ${salt} #}{% endmacro %}`;
  }
  const parents = some(
    MODELS.slice(
      0,
      MODELS.findIndex((model) => model.endsWith(name)),
    ),
  ).map((model) => model.at(-1));
  const kind = ['view', 'table', 'ephemeral'][salt % 3];
  const macro = `${MACRO_FILES[salt % 4] ?? 'x'}${picks[4] ? 1 : 2}`;
  return `{{ config(materialized='${kind}') }} ${salt % 5 ? `${say(name)} {{ ${macro}() }}` : ''} ${from(...parents)} -- ${salt}\n`;
}

/** A random project, and a series of random edits and commands. */
export function randomCase(seed) {
  const paths = [
    ...MODELS.map((model) => `models/${model}.sql`),
    ...MACRO_FILES.map((name) => `macros/${name}.sql`),
  ];
  const file = (path) =>
    fc
      .tuple(fc.nat(999), fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }))
      .map((given) => randomFile(path, ...given));
  const step = (files) =>
    fc.record({
      files: files.chain((some) => fc.record(Object.fromEntries(some.map((path) => [path, file(path)])))),
      command: fc.constantFrom('compile', 'run', 'build'),
      select: fc.constantFrom('', 'b', 'a b', 'a+', '+c', '@e', 'sub d+1', 'config.materialized:table'),
    });
  const edits = Array.from({ length: 5 }, () => step(fc.subarray(paths, { maxLength: 2 })));
  return series(
    ...fc.sample(fc.tuple(step(fc.constant(paths)), ...edits), { seed, numRuns: 1, unbiased: true })[0],
  );
}
