// Seeded random working days: edits and dbt commands in any order, so that the warehouse lags behind the project.

import { randomFrom } from '../random.js';
import { filesOf, firstProject, LOGIC, nameOf, nodesOf } from './project.js';

const toggle = (object, key, value) => {
  object[key] = object[key] === undefined ? value : undefined;
};

/** A brief edit breaks something, and is undone after a command or two. */
function editsOf(project, { pick, chance }, step) {
  const any = (nodes) => pick(Object.values(nodes));
  const [seed, model, snapshot] = [project.seeds, project.models, project.snapshots].map(any);
  const [key, node] = pick(Object.entries(nodesOf(project)));
  const updated_at = new Date(Date.UTC(2020, 0, 2 + step)).toISOString().replace(/T.*/, ' 00:00:00');
  const logic = pick(Object.keys(LOGIC).filter((name) => name !== 'broken'));
  const editRow = () => {
    const id = pick([1, 2, 3, 4, 5]);
    seed.rows = seed.rows.filter((row) => row.id !== id);
    if (chance(0.75) || seed.rows.length < 2)
      seed.rows.push({
        id,
        name: `N${step}`,
        amount: pick([step, step, step + 0.25]),
        note: 'n',
        updated_at,
      });
  };
  const earlier = Object.keys(nodesOf(project)).slice(0, Object.values(nodesOf(project)).indexOf(model));
  const lasting = [
    ...Array(6).fill(editRow),
    () => {
      const others = seed.columns.filter((name) => name !== 'note');
      seed.columns = others.length < seed.columns.length ? others : [...others, 'note'];
    },
    () => {
      seed.columns = seed.columns.with(1, seed.columns[2]).with(2, seed.columns[1]);
    },
    () => toggle(seed.config, 'column_types', { amount: pick(['numeric(8,1)', 'text']) }),
    () => Object.assign(model, { logic }),
    () => Object.assign(model, { from: pick(earlier) }),
    () => Object.assign(model.config, { materialized: pick(['view', 'table', 'ephemeral', undefined]) }),
    () => toggle(model.config, 'post_hook', 'delete from {{ this }} where id = 3'),
    () => Object.assign(project, { suffix: `!${step}` }),
    () => Object.assign(project.vars, { least: pick([0, 1, 2]) }),
    () => toggle(project.folderConfig, '+materialized', 'table'),
    () => Object.assign(snapshot, { logic }),
    () => Object.assign(snapshot.config, { hard_deletes: pick(['ignore', 'invalidate']) }),
    () =>
      snapshot.config.check_cols && Object.assign(snapshot.config, { check_cols: pick(['all', ['amount']]) }),
    () => toggle(node.config, 'alias', `${key}_aliased`),
    () => toggle(node.config, 'schema', 'aside'),
    () => toggle(node, 'name', `${key}_renamed`),
    () => {
      node.config.alias ??= nameOf(project, key);
      toggle(node, 'name', `${key}_renamed`);
    },
  ];
  const brief = [
    () => seed.rows.push({ id: 'nine', name: 'Bad', amount: 1, updated_at }),
    () => Object.assign(model, { logic: 'broken' }),
    () =>
      Object.assign(project.hooks, {
        [pick(['on-run-start', 'on-run-end'])]: `delete from {{ target.schema }}.${key} where id = 2`,
      }),
    () =>
      Object.assign(model.config, { pre_hook: 'update {{ target.schema }}.goats set id = 6 where id = 1' }),
    () => Object.assign(project, { testFails: true }),
    () => Object.assign(pick([snapshot, snapshot, node]).config, { enabled: false }),
    () => Object.assign(snapshot.config, { alias: `aside_${step}` }),
    () => {
      editRow();
      const failing = { sql: 'select missing', transaction: chance(0.5) && undefined };
      pick([seed, model, snapshot]).config['post-hook'] = failing;
    },
  ];
  return { lasting, brief };
}

function commandOf(project, { pick, chance }) {
  const name = (nodes) => nameOf(project, pick(Object.keys(nodes)));
  const command = pick([
    ...['snapshot', 'snapshot', 'snapshot', 'snapshot', 'snapshot', 'snapshot', 'seed', 'seed', 'seed'],
    ...['run', 'run', 'run', 'build', 'build', 'build', 'compile', 'retry', 'clone', 'run-operation'],
  ]);
  if (command === 'retry') return [command];
  if (command === 'run-operation')
    return [command, pick(['look', 'purge']), '--args', `{name: ${name(nodesOf(project))}}`];
  const nodes = { seed: project.seeds, run: project.models, snapshot: project.snapshots }[command];
  const options = [
    [command === 'clone' ? 0.8 : 0.25, '--select', pick(['', '+']) + name(nodes ?? nodesOf(project))],
    [command === 'snapshot' ? 0 : 0.3, '--full-refresh'],
    [0.15, '--vars', `{least: ${pick([1, 2])}}`],
    [0.1, '--fail-fast'],
    [['run', 'build'].includes(command) ? 0.06 : 0, '--empty'],
    [command === 'clone' ? 0 : 0.1, '--target', pick(['prod', 'prod', 'twin'])],
    [command === 'clone' ? 1 : 0.1, '--defer', '--state', 'state', ...(chance(0.5) ? ['--favor-state'] : [])],
  ];
  return [command, ...options.flatMap(([odds, ...words]) => (chance(odds) ? words : []))];
}

/** Each invocation has the project's files as they then are. The first gives `--state` its manifest. */
export function workingDay(seed, length) {
  const random = randomFrom(seed);
  let project = firstProject();
  const day = [['build', '--target', 'prod'], ['build']].map((args) => ({ args, files: filesOf(project) }));
  const versions = [];
  const invoke = (state) => day.push({ args: commandOf(state, random), files: filesOf(state) });
  for (let step = 0; day.length < length; step++) {
    versions.push(structuredClone(project));
    if (random.chance(0.08)) project = structuredClone(random.pick(versions.slice(-4)));
    while (random.chance(0.55)) random.pick(editsOf(project, random, step).lasting)();
    if (random.chance(0.15)) {
      const broken = structuredClone(project);
      random.pick(editsOf(broken, random, step).brief)();
      do invoke(broken);
      while (random.chance(0.4));
    }
    invoke(project);
  }
  return day;
}
