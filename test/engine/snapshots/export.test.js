import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { packProject } from '../../../electron/engine/snapshots/export/pack-project.ts';
import { BY_CHECK, scenarioOf, testReplayer } from '../../support/replay.js';

async function exported(adapter, columns, row) {
  const zip = await packProject(
    await testReplayer(),
    scenarioOf({ adapter, columns, config: BY_CHECK }, [row]),
  );
  return strFromU8(
    unzipSync(new Uint8Array(await zip.arrayBuffer()))['test_history/frames/1/test_history.sql'],
  );
}

test.each([
  ['duckdb', '"name"', String.raw`'it''s \{{ '\r' }}{{ '{' }}'`],
  ['redshift', '"name"', String.raw`'it''s \\{{ '\r' }}{{ '{' }}'`],
  ['databricks', '`name`', String.raw`'it\'s \\\r{{ '{' }}'`],
  ['bigquery', '`name`', String.raw`'it\'s \\\r{{ '{' }}'`],
])('names and values stay as they are in a project for %s', async (adapter, name, literal) => {
  const sql = await exported(adapter, { id: 'integer', name: 'varchar' }, [1, "it's \\\r{"]);
  expect(sql).toContain(` as ${name}\n`);
  expect(sql).toContain(`('1', ${literal})`);
});

test("DuckDB's names of types get PostgreSQL's", async () => {
  const sql = await exported('postgres', { id: 'hugeint', name: 'double' }, [1, 1.5]);
  expect(sql).toMatch(/c1 as numeric\(38,0\).*c2 as double precision/s);
});
