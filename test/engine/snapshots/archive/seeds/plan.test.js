import { expect, test } from 'vitest';
import { Masker } from '../../../../../electron/engine/secrets/mask.ts';
import { planRun } from '../../../../../electron/engine/snapshots/archive/seeds/plan.ts';

test('a seed whose values are masked is pointed out', async () => {
  const node = { config: {}, parents: [], relationPath: [], loads: {}, wasBuilt: true };
  const seed = { uniqueId: 'a', name: 'a', resourceType: 'seed', path: 'a.csv', checksum: '0'.repeat(64) };
  const snapshot = { ...node, uniqueId: 'b', parents: ['a'], compiledCode: 'select * from a' };
  const files = { find: async () => new Masker().text('id,link\n1,postgres://ann:hunter22@db/x\n') };
  const notes = new Set();
  await planRun([{ ...node, ...seed }, snapshot], files, { uniqueId: 'b', adapter: 'duckdb' }, notes);
  expect([...notes]).toEqual([expect.stringMatching(/^Values in `a` .* are masked/)]);
});
