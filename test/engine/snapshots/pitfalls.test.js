import { describe, expect, test } from 'vitest';
import { summarise } from '../../../electron/engine/snapshots/explain/summary.ts';
import { hasReference, reference } from '../../support/reference.js';
import { readScenario, scenarioOf, testReplayer } from '../../support/replay.js';

async function summaries(replayer, scenario) {
  const all = [];
  for (const frame of scenario.frames.keys())
    all.push(await summarise(replayer.workspace, await replayer.stepAt(scenario, frame)));
  return all;
}

test('a pitfall is traced to the frame where it began, and to its keys', async () => {
  const rows = [
    [1, 'Ada', '2026-03-01'],
    [2, 'Bo', '2026-03-01'],
  ];
  const doubled = [...rows, rows[1]];
  const all = await summaries(
    await testReplayer({ browsable: true }),
    scenarioOf({}, rows, doubled, doubled),
  );
  const strike = { pitfall: 'duplicate-key', rows: 2, keys: ['2'], since: 1, isHint: false };
  expect(all.map(({ strikes }) => strikes)).toEqual([[], [strike], [strike]]);
});

describe.skipIf(!hasReference)('in the outside histories', () => {
  const found = async (replayer, name) =>
    (
      await summaries(
        replayer,
        readScenario(reference('snapshots', `${name.includes('/') ? '' : 'duckdb/'}${name}.json`)),
      )
    ).flatMap(({ strikes, failure }) => [
      ...strikes.map(({ pitfall }) => pitfall),
      ...(failure ? [failure.pitfall] : []),
    ]);

  test('each known pitfall is named', async () => {
    const replayer = await testReplayer({ browsable: true });
    const known = {
      'duplicate-key': ['duplicate-key-first-run', 'snowflake/duplicate-key-exact-copies'],
      'several-open': ['two-open-rows-persist'],
      'insert-dropped': ['snowflake/return-same-updated-at-invalidate', 'snowflake/timestamp-fractions'],
      'null-key': ['null-key', 'null-key-composite'],
      'null-updated-at': ['null-updated-at-first-seen', 'null-updated-at-check'],
      'stale-updated-at': [
        'change-without-updated-at',
        'updated-at-backwards',
        'null-updated-at-later',
        'date-same-day-change',
      ],
      'unchecked-column': ['check-unchecked-column-changes'],
      'future-updated-at': ['updated-at-future'],
      'returned-with-old-time': ['return-same-updated-at-invalidate', 'return-same-updated-at-new-record'],
      'time-zones': ['timezone-local-updated-at'],
      'check-with-updated-at': ['check-with-stale-updated-at', 'check-with-updated-at-backwards'],
      'date-fed-timestamps': ['date-to-timestamp'],
      'delete-ignored': ['delete-ignored'],
      'empty-source': ['empty-source-invalidate', 'empty-source-new-record'],
      'null-deleted-flag': ['new-record-null-flag'],
      'marker-added': ['valid-to-current-added-later'],
      'marker-changed': ['valid-to-current-removed-later', 'valid-to-current-changed'],
      'checked-column-added': ['check-all-column-added'],
      'unfilled-column': ['timestamp-column-added', 'check-list-unchecked-column-added'],
      'phantom-change': ['check-cols-expression', 'widen-decimal', 'float-real-to-double'],
      'volatile-column': ['check-all-load-time-column', 'updated-at-without-change', 'float-noise'],
      'id-collision': ['scd-id-pipe-collision'],
      'key-collision': ['key-expression-collision'],
      'strategy-switched': ['switch-check-to-timestamp'],
      'fails-after-first-run': [
        'updated-at-expression',
        'updated-at-integer',
        'new-record-expression-in-key-list',
      ],
      'missing-meta-columns': [
        'new-record-enabled-later',
        'meta-names-changed-later',
        'meta-names-mixed-case',
      ],
      'source-outgrew-table': [
        'widen-integer',
        'retype-integer-to-varchar',
        'check-list-checked-column-dropped',
      ],
    };
    for (const [pitfall, names] of Object.entries(known))
      for (const name of names) expect.soft(await found(replayer, name), name).toContain(pitfall);
  });

  test('sound ones name none', async () => {
    const replayer = await testReplayer({ browsable: true });
    const sound = [
      'kiosko-check',
      'snowflake/kiosko-timestamp',
      'key-mixed-list',
      'new-record-stays-deleted-sentinel',
      'return-check-new-record',
      'check-null-transitions',
    ];
    for (const name of sound) expect.soft(await found(replayer, name), name).toEqual([]);
  });
});
