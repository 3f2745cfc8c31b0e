import { expect, test } from 'vitest';
import { Masker } from '../../../../../electron/engine/secrets/mask.ts';
import { intrusionsAmong, lifeAround } from '../../../../../electron/engine/snapshots/archive/seeds/life.ts';
import { planRun } from '../../../../../electron/engine/snapshots/archive/seeds/plan.ts';
import { runOnSeeds } from '../../../../../electron/engine/snapshots/archive/seeds/run-query.ts';
import {
  changesIn,
  tablesBeneath,
} from '../../../../../electron/engine/snapshots/archive/seeds/stray-statements.ts';
import { groupBy } from '../../../../../shared/group-by.ts';
import { actAsScratch } from '../../../../support/sandbox.js';

const nodeOf = (name, own) => ({
  ...{ uniqueId: name, name, table: name, relationPath: ['s', name], parents: [], config: {} },
  ...own,
});
const seed = nodeOf('a', { resourceType: 'seed', path: 'a.csv', checksum: '0'.repeat(64) });
const reseeded = { ...seed, checksum: '1'.repeat(64) };
const snapshotOf = (parent, own) =>
  nodeOf('b', { parents: [parent.uniqueId], compiledCode: `select * from s.${parent.table}`, ...own });

/** Each run has a manifest, and builds some of its nodes, a minute apart. The last of all is the snapshot. */
async function planRuns(runs, find = async (_, checksum) => `id\n${checksum[0]}\n`) {
  const writes = runs
    .flatMap(({ nodes, builds = nodes, write, ...facts }) => {
      const manifest = new Map(nodes.map((node) => [node.uniqueId, node]));
      const run = { adapter: 'postgres', logs: [], manifest, ...facts };
      return builds.map((node) => ({ ...node, kind: 'build', run, node, ...write }));
    })
    .map((write, place) => ({ ...write, place, micros: (place + 1) * 60e6 }));
  const notes = new Set();
  const byTable = groupBy(writes, ({ table }) => table);
  return { plan: await planRun(writes.at(-1), byTable, { find }, notes), notes: [...notes] };
}

const planOf = (parent, { csv = 'id\n1\n', config = {} } = {}) =>
  planRuns([{ nodes: [parent, snapshotOf(parent, { config })] }], async () => csv ?? undefined);

/** A run that builds nothing but a snapshot of the last of `nodes`. */
function snapshotRun(...nodes) {
  const snapshot = snapshotOf(nodes.at(-1));
  return { nodes: [...nodes, snapshot], builds: [snapshot] };
}

async function rowsOf(runs, find) {
  actAsScratch();
  return (await runOnSeeds((await planRuns(runs, find)).plan, '2026-03-04 05:06:07')).rows;
}

test('a seed whose values are masked is pointed out', async () => {
  const csv = new Masker().text('id,link\n1,postgres://ann:hunter22@db/x\n');
  expect((await planOf(seed, { csv })).notes).toEqual([
    expect.stringMatching(/^Values in `a` .* are masked/),
  ]);
});

test("for a package's seed, the advice is a zip", async () => {
  await expect(planOf({ ...seed, package: 'kit', isInstalled: true }, { csv: null })).rejects.toThrow(
    /the package `kit`.* Import a zip/,
  );
});

test("hooks and headers are pointed out, the snapshot's own too", async () => {
  const config = { 'post-hook': [{ sql: 'delete from b' }], sql_header: "set timezone = 'Asia/Tokyo';" };
  expect((await planOf({ ...seed, config: { 'pre-hook': [{}] } }, { config })).notes).toEqual([
    'The pre-hooks of `a` were not run.',
    'The post-hooks of `b` were not run.',
    'The `sql_header` of `b` was not run.',
  ]);
});

test("a contract's scale rounds a table's numbers", async () => {
  actAsScratch();
  const { plan } = await planOf({
    ...nodeOf('a', { resourceType: 'model', materialized: 'table' }),
    compiledCode: 'select 1.256::numeric(10,3) as price',
    contract: { columns: [{ name: 'price', type: 'numeric(10,1)' }], columnFacts: null },
  });
  expect((await runOnSeeds(plan, '2026-03-04 05:06:07')).rows).toEqual([{ price: '1.3' }]);
});

const table = nodeOf('t', {
  ...{ resourceType: 'model', materialized: 'table', parents: ['a'] },
  compiledCode: 'select id, localtimestamp as built from s.a',
});

test.each([
  ['`a` was edited after its last load', [{ nodes: [seed] }, snapshotRun(reseeded)], { id: '0' }],
  [
    '`t` reads `a`, which changed after its last build',
    [{ nodes: [seed, table] }, { nodes: [reseeded] }, snapshotRun(reseeded, table)],
    { id: '0', built: '1970-01-01 00:02:00' },
  ],
])('where %s, only one log proves the rows', async (change, runs, row) => {
  await expect(planRuns(runs)).rejects.toThrow(`${change} in the library, and no log shows`);
  expect(await rowsOf(runs.map((run) => ({ ...run, logs: ['one'] })))).toEqual([row]);
});

test('a table is known by its name, whichever node wrote it', async () => {
  const namesake = { ...reseeded, uniqueId: 'old' };
  const runs = [{ nodes: [seed] }, { nodes: [namesake] }, snapshotRun(seed)];
  expect(await rowsOf(runs.map((run) => ({ ...run, logs: ['one'] })))).toEqual([{ id: '1' }]);
});

test.each([
  ['`dbt clone`', { write: { kind: 'clone' } }],
  ['a run against `twin`', { target: 'twin', isOtherTarget: true }],
])('a table that %s wrote is unknown until its next build', async (cause, run) => {
  const runs = [{ nodes: [seed] }, { nodes: [seed], ...run }];
  await expect(planRuns([...runs, snapshotRun(seed)])).rejects.toThrow(cause);
  expect((await planRuns([...runs, { nodes: [seed] }, snapshotRun(seed)])).plan.seeds).toHaveLength(1);
});

test('a table that is loaded while it is read is unknown', async () => {
  await expect(planRuns([{ nodes: [seed], write: { endMicros: 150e6 } }, snapshotRun(seed)])).rejects.toThrow(
    '`a` was being rebuilt while `b` read it.',
  );
});

test("a table's pre-hook that changes its parent makes it unknown", async () => {
  const runs = [
    { nodes: [seed] },
    { nodes: [seed, table], builds: [table], write: { endMicros: 200e6 } },
    { nodes: [seed], write: { kind: 'statement' } },
    snapshotRun(seed, table),
  ];
  await expect(planRuns(runs)).rejects.toThrow('`a` may have been changed by the SQL of a hook');
});

test("on PostgreSQL a seed's table keeps its columns, which a later file fills by name", async () => {
  const runs = [{ nodes: [seed] }, { nodes: [reseeded, snapshotOf(seed)] }];
  const find = async (_, checksum) => (checksum === seed.checksum ? 'id,x,y\n1,a,b\n' : 'y,id\nc,2\n');
  expect((await rowsOf(runs, find)).map(Object.values)).toEqual([['2', null, 'c']]);
});

test.each([
  ['delete from "db"."s"."A b" where id = 1; truncate table t', ['db.s.A b', 't']],
  ['create or replace transient table s.t as select 1', ['s.t']],
  ['alter table t rename column a to b', ['t']],
  ['alter table t add primary key (id)', []],
  ["insert into audit values ('update t') -- drop table t", ['audit']],
])('%j changes %j', (sql, tables) =>
  expect(changesIn(sql, 'postgres').map(({ path }) => path.join('.'))).toEqual(tables),
);

test('a change of rows reaches through views, as far as a table', () => {
  const view = (name, parent) => nodeOf(name, { materialized: 'view', parents: [parent] });
  const nodes = [seed, table, view('v', 't'), view('w', 'v')];
  expect(tablesBeneath([new Map(nodes.map((node) => [node.uniqueId, node]))])('w')).toEqual(['v', 't']);
});

test("a snapshot's table goes on when a new alias is undone", () => {
  const executions = ['old', 'new', 'old'].map((table, runId) => ({
    ...{ runId, table, status: 'success' },
    reading: { createsTable: runId < 2 },
  }));
  expect(lifeAround(executions, 2).map(({ runId }) => runId)).toEqual([0, 2]);
});

test('a run that wrote the table under an earlier name of the snapshot is unknown', () => {
  const writes = ['old', 'new'].map((uniqueId, place) => ({
    kind: 'build',
    table: 't',
    run: {},
    uniqueId,
    place,
  }));
  expect(intrusionsAmong([writes[1]], false, new Map([['t', writes]]))).toEqual([
    { run: writes[0].run, reason: "The snapshot's table was written under another name, `old`." },
  ]);
});
