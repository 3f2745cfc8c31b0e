import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSettingsOf } from '../../../../shared/snapshots/check-settings.ts';
import { BY_CHECK, BY_TIME, replayTables, scenarioOf, testReplayer } from '../../../support/replay.js';
import { asCsv, checkCsv } from './recorded-tables.js';

const ABSENT = 'absent';

/** Each key's value at each run. Whenever one appears or changes, its `updated_at` moves to that morning. */
const lives = fc.array(fc.array(fc.constantFrom(ABSENT, 'a', 'b', null), { minLength: 5, maxLength: 5 }), {
  minLength: 1,
  maxLength: 5,
});

function framesOf(keys, type) {
  return [0, 1, 2, 3, 4].map((run) =>
    keys.flatMap((values, id) => {
      const since = values.slice(0, run).findLastIndex((value) => value !== values[run]) + 1;
      const time = `2026-03-${10 + since}${type === 'date' ? '' : ' 05:00:07'}`;
      return values[run] === ABSENT ? [] : [[id, values[run], time]];
    }),
  );
}

const setups = fc.record({
  adapter: fc.constantFrom('duckdb', 'snowflake'),
  type: fc.constantFrom('timestamp', 'date'),
  strategy: fc.constantFrom(BY_TIME, BY_CHECK, { ...BY_CHECK, updated_at: 'updated_at' }),
  hard_deletes: fc.constantFrom('ignore', 'invalidate', 'new_record'),
  dbt_valid_to_current: fc.constantFrom(undefined, "cast('9999-12-31' as date)"),
  knowsConfig: fc.boolean(),
});

test('a history from a sound source has no fault, whatever its config', async () => {
  const replayer = await testReplayer();
  await fc.assert(
    fc.asyncProperty(lives, setups, async (keys, { adapter, type, strategy, knowsConfig, ...rest }) => {
      const config = { ...strategy, ...rest };
      const columns = { id: 'integer', name: 'varchar', updated_at: type };
      const tables = await replayTables(
        replayer,
        scenarioOf({ config, columns, adapter }, ...framesOf(keys, type)),
      );
      expect(tables.map(({ status }) => status)).not.toContain('error');
      const settings = knowsConfig ? checkSettingsOf(config, adapter) : { keys: ['id'] };
      const { findings } = await checkCsv(asCsv(tables.at(-1)), { ...settings, exportedAt: '2026-03-15' });
      expect(findings.filter(({ severity }) => severity === 'fault')).toEqual([]);
    }),
    { seed: 7, numRuns: 15 },
  );
});
