import { expect, test } from 'vitest';
import { fileOf, libraryWith } from '../../../support/library.js';

async function rerunAfter(...messages) {
  const skips = messages.filter((message) => message.endsWith('[SKIP]')).length;
  const lines = ['Running with dbt=1.9.4', ...messages, `Done. PASS=0 WARN=0 ERROR=1 SKIP=${skips} TOTAL=2`];
  const library = await libraryWith(fileOf('job.log', lines.map((line) => `10:00:00  ${line}\n`).join('')));
  const [runId] = await library.values('select run_id from runs');
  return (await library.client.failures.overview({ runId })).rerun;
}

const FAILED = '1 of 2 ERROR creating sql table model main.orders ... [ERROR in 0.02s]';

test.each([
  ['dbt run --select orders totals', FAILED, '2 of 2 SKIP relation main.totals ... [SKIP]'],
  ['dbt build --select orders', FAILED, '2 of 2 PASS unique_shops_id ... [PASS in 0.01s]'],
  ['dbt test --select unique_shops_id', '1 of 1 FAIL 2 unique_shops_id ... [FAIL 2 in 0.01s]'],
])('a console names no command, so its rerun is the narrowest: %s', async (dbt, ...messages) => {
  const rerun = await rerunAfter(...messages);
  expect(rerun.dbt).toBe(dbt);
  expect(rerun.notes[0]).toMatch(/^The archive does not name the command/);
});

test('stale sources are checked again, and nothing is built', async () => {
  const { dbt } = await rerunAfter('1 of 1 ERROR STALE freshness of shop.orders ... [ERROR STALE in 0.10s]');
  expect(dbt).toBe('dbt source freshness --select source:shop.orders');
});

test('without a command or a node there is no rerun', async () => {
  expect(await rerunAfter()).toBeNull();
});
