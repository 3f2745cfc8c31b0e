import { expect, test } from 'vitest';
import { clockInSql } from '../../../../electron/engine/snapshots/archive/steps.ts';
import { libraryWith } from '../../../support/library.js';
import { hasReference, reference } from '../../../support/reference.js';

test.skipIf(!hasReference).each([
  ['sf-10-snapshot-hooks', 'first_model_snapshot', ['create', 'stage merge']],
  ['sf-111-and-fusion', 'scd_raw_hosts', ['create', 'stage merge']],
  ['pg-110-unit-tests', 'snap_city_region', ['create', 'stage merge']],
  ['bq-112-snapshot-build', 'doctors_snapshot', ['create', 'stage merge']],
  ['dbx-18-windows-snapshots', 'address_snapshot', ['create']],
])("%s: every successful run's SQL splits into dbt's steps", async (archive, name, shapes) => {
  const { runs, archivedSnapshots } = (await libraryWith(reference('corpus', `${archive}.zip`))).client;
  const { manifestRunId, uniqueId } = (await runs.snapshots({})).find((node) => node.name === name);

  const found = new Set();
  for (const { runId, status } of await archivedSnapshots.history({ runId: manifestRunId, uniqueId })) {
    if (status !== 'success') continue;
    const steps = (await archivedSnapshots.steps({ runId, uniqueId })).filter(
      ({ kind }) => kind !== 'inspect',
    );
    found.add(steps.map(({ kind }) => kind).join(' '));
    for (const { kind, parts } of steps) {
      const titles = parts.map(({ title }) => title);
      if (kind === 'stage')
        expect(titles).toEqual(expect.arrayContaining(['Source', 'Compare: versions to close']));
      if (kind === 'merge') expect(titles).toEqual(['Close', 'Insert']);
    }
  }
  expect([...found]).toEqual(shapes);
});

test.each([
  ["'2026-08-01 06:00:00.25+00:00'::timestamp\n as dbt_valid_from", '2026-08-01 06:00:00.25'],
  ["to_timestamp_ntz('2026-08-01 06:00:00') as dbt_valid_from", '2026-08-01 06:00:00'],
  ["where t > '2026-08-01 06:00:00') select now()::timestamp as dbt_valid_from", undefined],
])('the clock in %j', (sql, clock) => expect(clockInSql(sql)).toBe(clock));
