import { expect, test } from 'vitest';
import { tempFolder } from '../support/folders.js';
import { compareDay } from './days/compare-day.js';
import { recordDay } from './days/record-day.js';
import { workingDay } from './days/working-day.js';
import { hasPostgres, NO_POSTGRES, startPostgres } from './postgres-server.js';

const { ORACLE_SEED = 1, ORACLE_INVOCATIONS = 14 } = process.env;

async function compareWithDbt(server) {
  const folder = tempFolder();
  recordDay(folder, workingDay(Number(ORACLE_SEED), Number(ORACLE_INVOCATIONS)), server);
  for (const manner of ['runs', 'growing'])
    expect((await compareDay(folder, manner)).tables).toBeGreaterThan(0);
}

test(`the replay on seeds shows only what dbt saw on the working day of seed ${ORACLE_SEED}`, () =>
  compareWithDbt());

test('and so it does on PostgreSQL', ({ skip }) => {
  skip(!hasPostgres, NO_POSTGRES);
  return compareWithDbt(startPostgres());
});
