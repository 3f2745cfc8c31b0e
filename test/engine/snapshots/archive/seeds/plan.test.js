import { expect, test } from 'vitest';
import { Masker } from '../../../../../electron/engine/secrets/mask.ts';
import { planRun } from '../../../../../electron/engine/snapshots/archive/seeds/plan.ts';
import { runOnSeeds } from '../../../../../electron/engine/snapshots/archive/seeds/run-query.ts';
import { actAsScratch } from '../../../../support/sandbox.js';

const node = { config: {}, parents: [], relationPath: [], history: { builds: [] }, wasBuilt: true };
const seed = { uniqueId: 'a', name: 'a', resourceType: 'seed', path: 'a.csv', checksum: '0'.repeat(64) };
const snapshot = { ...node, uniqueId: 'b', name: 'b', parents: ['a'], compiledCode: 'select * from s.a' };

async function planOf(parent, { csv = 'id\n1\n', config = {} } = {}) {
  const notes = new Set();
  const nodes = [
    { ...node, relationPath: ['s', 'a'], ...parent },
    { ...snapshot, relationPath: ['s', 'b'], config },
  ];
  const plan = await planRun(
    nodes,
    { find: async () => csv ?? undefined },
    { uniqueId: 'b', adapter: 'postgres' },
    notes,
  );
  return { plan, notes: [...notes] };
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
    ...{ uniqueId: 'a', name: 'a', resourceType: 'model', materialized: 'table' },
    compiledCode: 'select 1.256::numeric(10,3) as price',
    contract: { columns: [{ name: 'price', type: 'numeric(10,1)' }], columnFacts: null },
  });
  expect((await runOnSeeds(plan, '2026-03-04 05:06:07')).rows).toEqual([{ price: '1.3' }]);
});
