// A small dbt project as plain data, which a working day edits, and the files that it stands for.

const row = (id, name, amount) => ({ id, name, amount, updated_at: '2020-01-01 00:00:00' });
const seed = (...rows) => ({ columns: Object.keys(rows[0]), rows, config: {} });
const model = (materialized, from, logic) => ({ from, logic, config: { materialized } });
const snapshot = (from, config) => ({ from, logic: 'plain', config: { unique_key: 'id', ...config } });
const BY_TIME = { strategy: 'timestamp', updated_at: 'updated_at' };

/** Nodes are keyed by their first names. Each reads only those before it. */
export const firstProject = () => ({
  vars: { least: 0 },
  suffix: '!',
  folderConfig: {},
  hooks: {},
  testFails: false,
  seeds: {
    cows: seed(row(1, 'Ada', 10), row(2, 'Bo', 20), row(3, 'Cy', 30)),
    goats: seed(row(1, 'Di', 5), row(2, 'Ed', 15), row(4, 'Flo', 25)),
  },
  models: {
    tagged: model('view', 'cows', 'macro'),
    heavy: model('ephemeral', 'goats', 'variable'),
    stored: model('table', 'tagged', 'variable'),
    paired: model(undefined, 'heavy', 'joined'),
  },
  snapshots: {
    of_seed: snapshot('cows', { ...BY_TIME, hard_deletes: 'invalidate' }),
    of_view: snapshot('tagged', { strategy: 'check', check_cols: 'all' }),
    of_table: snapshot('stored', { strategy: 'check', check_cols: ['name'], hard_deletes: 'new_record' }),
    of_join: snapshot('paired', { ...BY_TIME, hard_deletes: 'new_record' }),
  },
});

const columns = (name = 'a.name', amount = 'a.amount') =>
  `a.id, ${name} as name, ${amount} as amount, a.updated_at`;

export const LOGIC = {
  plain: (from) => `select * from ${from} a`,
  upper: (from) => `select ${columns('upper(a.name)')} from ${from} a`,
  odd: (from) => `select * from ${from} a where id <> 2`,
  macro: (from) => `select ${columns("{{ tag('a.name') }}")} from ${from} a`,
  variable: (from) => `select * from ${from} a where id > {{ var('least') }}`,
  target: (from) => `select ${columns("a.name || '{{ target.name }}'")} from ${from} a`,
  joined: (from, cows) =>
    `select ${columns('coalesce(b.name, a.name)')} from ${from} a left join ${cows} b on b.id = a.id`,
  stamped: (from) => `select ${columns()}, localtimestamp as built_at from ${from} a`,
  broken: (from) => `select missing from ${from} a`,
};

export const nodesOf = ({ seeds, models, snapshots }) => ({ ...seeds, ...models, ...snapshots });
export const nameOf = (project, key) => nodesOf(project)[key].name ?? key;

export function filesOf(project) {
  const ref = (key) => `{{ ref('${nameOf(project, key)}') }}`;
  const sqlOf = ({ config, logic, from }) =>
    `{{ config(**${JSON.stringify({ tags: [], ...config }).replaceAll(':false', ':False')}) }}\n${LOGIC[logic](ref(from), ref('cows'))}`;
  const each = (nodes, entry) =>
    Object.fromEntries(Object.entries(nodes).map(([key, node]) => entry(nameOf(project, key), node)));
  const csvOf = ({ columns, rows }) =>
    [columns, ...rows.map((row) => columns.map((name) => row[name] ?? ''))].join('\n');
  return {
    'dbt_project.yml': JSON.stringify({
      name: 'farm',
      profile: 'farm',
      vars: project.vars,
      ...project.hooks,
      models: { farm: project.folderConfig },
      seeds: { farm: each(project.seeds, (name, { config }) => [name, config]) },
    }),
    'macros/tag.sql': `{% macro tag(text) %}{{ text }} || '${project.suffix}'{% endmacro %}`,
    'macros/operations.sql': `{% macro look(name) %}{% do run_query('select * from ' ~ ref(name)) %}{% endmacro %}
      {% macro purge(name) %}{% do run_query('delete from ' ~ ref(name) ~ ' where id = 1; commit') %}{% endmacro %}`,
    'tests/gate.sql': `select * from ${ref('cows')} where ${project.testFails}`,
    ...each(project.seeds, (name, node) => [`seeds/${name}.csv`, `${csvOf(node)}\n`]),
    ...each(project.models, (name, node) => [`models/${name}.sql`, sqlOf(node)]),
    ...each(project.snapshots, (name, node) => [
      `snapshots/${name}.sql`,
      `{% snapshot ${name} %}${sqlOf(node)}{% endsnapshot %}`,
    ]),
  };
}
