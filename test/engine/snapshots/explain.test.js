import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { decisionPage } from '../../../electron/engine/snapshots/explain/decision-page.ts';
import { differencePage } from '../../../electron/engine/snapshots/explain/differences.ts';
import { lanePage, versionPage } from '../../../electron/engine/snapshots/explain/version-page.ts';
import { frameView } from '../../../electron/engine/snapshots/explain/view.ts';
import { randomHistories } from '../../oracle/histories.js';
import { BY_CHECK, BY_TIME, scenarioOf, testReplayer } from '../../support/replay.js';

const [OLD, NEW] = ['2026-03-01 00:00:00', '2026-03-10 12:00:00'];
const browse = () => testReplayer({ browsable: true });
const view = (replayer, scenario, frame, filter = {}) => frameView(replayer, { scenario, frame, filter });

const story = scenarioOf(
  { config: { ...BY_TIME, hard_deletes: 'invalidate' } },
  [
    [1, 'Ada', OLD],
    [2, 'Bo', OLD],
    [3, 'Cy', OLD],
    [4, 'Di', OLD],
  ],
  [
    [1, 'Ada', OLD],
    [2, 'Bob', NEW],
    [3, 'Cyd', OLD],
    [5, 'Ed', NEW],
  ],
);

test('each row gets its fate, its differing cells, and what it closed and opened', async () => {
  const { decisions, summary } = await view(await browse(), story, 1);
  expect(decisions.rows.map(({ key, fate, differing }) => [key, fate, differing])).toEqual([
    ['1', 'unchanged', []],
    ['2', 'changed', [1, 2]],
    ['3', 'missed', [1]],
    ['5', 'new', []],
    ['4', 'deleted', []],
  ]);
  expect(decisions.rows[1]).toMatchObject({
    stored: { cells: ['2', 'Bo', OLD], validFrom: OLD },
    closes: { at: NEW },
    opens: { at: NEW, hashed: `2|${NEW}` },
  });
  expect(decisions.rows[4]).toMatchObject({
    incoming: null,
    closes: { at: '2026-03-11 06:00:00' },
    opens: null,
  });
  expect(summary).toMatchObject({
    opened: 2,
    closed: 2,
    strikes: [{ pitfall: 'stale-updated-at', keys: ['3'], since: 1 }],
  });
});

test.each(['duckdb', 'snowflake'])(
  'on %s the decisions account for every row that a run opens',
  async (adapter) => {
    const replayer = await browse();
    let opened = 0;
    for (const history of randomHistories({ seed: 11, count: 12, frames: 4 })) {
      for (const frame of history.frames.keys()) {
        const { summary, decisions, versions, tableColumns, names } = await view(
          replayer,
          { ...history, adapter },
          frame,
        );
        if (summary.failure) continue;
        const idAt = tableColumns.findIndex(({ name }) => name === names.dbt_scd_id);
        const inTable = versions.rows.filter(({ mark }) => mark === 'opened').map(({ cells }) => cells[idAt]);
        const explained = decisions.rows
          .filter(({ opens }) => opens && !opens.dropped)
          .map(({ opens }) => createHash('md5').update(opens.hashed).digest('hex'));
        expect(explained.sort(), `${history.name} frame ${frame}`).toEqual(inTable.sort());
        opened += inTable.length;
      }
    }
    expect(opened).toBeGreaterThan(50);
  },
);

test('the table as of a moment holds the versions valid then, each from its start to just before its end', async () => {
  const replayer = await browse();
  const names = async (asOf) =>
    (await view(replayer, story, 1, { asOf })).versions.rows.map(({ cells }) => cells[1]);
  expect(await names('2026-02-01')).toEqual([]);
  expect(await names('2026-03-10 11:59:59')).toEqual(['Ada', 'Bo', 'Cy', 'Di']);
  expect(await names(NEW)).toEqual(['Ada', 'Bob', 'Cy', 'Di', 'Ed']);
  expect(await names('2026-03-11 06:00:00')).toEqual(['Ada', 'Bob', 'Cy', 'Ed']);
});

test('long lists come in pages, filtered and counted by the database', async () => {
  const rows = (changes) =>
    Array.from({ length: 450 }, (_, id) => [id, changes && id % 2 ? 'new' : 'old', OLD]);
  const replayer = await browse();
  const step = await replayer.stepAt(scenarioOf({ config: BY_CHECK }, rows(false), rows(true)), 1);
  const page = (read, filter, offset) => read(replayer.workspace, step, filter, offset);

  const changed = await page(decisionPage, { fate: 'changed' }, 200);
  expect([changed.total, changed.rows.length, changed.rows[0].key]).toEqual([225, 25, '401']);
  expect((await page(decisionPage, { search: '44' }, 0)).total).toBe(14);
  const touched = await page(versionPage, { touched: true }, 100);
  expect([touched.total, touched.rows[0].key, touched.rows[0].mark]).toEqual([450, '101', 'closed']);
  const lanes = await page(lanePage, {}, 400);
  expect([lanes.total, lanes.rows.length, lanes.rows[1].map(({ mark }) => mark)]).toEqual([
    450,
    50,
    ['closed', 'opened'],
  ]);
  expect((await page(lanePage, { touched: true }, 100)).rows[0][0].key).toBe('201');
});

test('a failed run shows its incoming rows and leaves the table unmarked', async () => {
  const scenario = scenarioOf({}, [[1, 'Ada', OLD]], {
    rows: [[2, 'Bo', OLD]],
    config: { ...BY_TIME, hard_deletes: 'new_record' },
  });
  const { summary, decisions, versions } = await view(await browse(), scenario, 1);
  expect(summary.failure.pitfall).toBe('missing-meta-columns');
  expect(decisions.rows).toMatchObject([{ fate: null, incoming: ['2', 'Bo', OLD] }]);
  expect(versions.rows).toMatchObject([{ key: '1', mark: null }]);
});

test('two configs on the same rows are set side by side, renamed columns included', async () => {
  const config = { ...BY_TIME, snapshot_meta_column_names: { dbt_valid_to: 'ends' } };
  const input = {
    scenario: story,
    frame: 1,
    against: { config },
    filter: {},
    offset: 0,
    onlyDifferent: true,
  };
  const { counts, rows, columns } = await differencePage(await browse(), input);
  expect(counts).toEqual({ same: 5, different: 1, leftOnly: 0, rightOnly: 0 });
  expect(rows.map(({ key, differing }) => [key, differing.map((place) => columns[place])])).toEqual([
    ['4', ['dbt_valid_to']],
  ]);
});

test('versions with equal data line up, even when the two configs date them differently', async () => {
  const scenario = scenarioOf(
    {},
    [[1, 'Ada', OLD]],
    [[1, 'Ada L', OLD]],
    [[1, 'Ada K', '2026-03-12 00:00:00']],
  );
  const input = { scenario, frame: 2, against: { config: BY_CHECK }, filter: {}, offset: 0 };
  const { rows } = await differencePage(await browse(), input);
  expect(rows.map(({ left, right }) => [left?.[1], right?.[1]])).toEqual([
    ['Ada', 'Ada'],
    [undefined, 'Ada L'],
    ['Ada K', 'Ada K'],
  ]);
});

test('a config that fails has no rows to set beside the other', async () => {
  const input = { scenario: story, frame: 0, against: { config: {} }, filter: {}, offset: 0 };
  expect((await differencePage(await browse(), input)).counts).toEqual({
    same: 0,
    different: 0,
    leftOnly: 4,
    rightOnly: 0,
  });
});

test('an edit leaves the frames before it alone, and old results are dropped in time', async () => {
  const replayer = await testReplayer();
  const first = await replayer.stepAt(story, 0);
  for (let edit = 0; edit < 230; edit++) {
    const frames = [story.frames[0], { ...story.frames[1], rows: [], config: { strategy: String(edit) } }];
    expect((await replayer.stepAt({ ...story, frames }, 1)).previous).toBe(first);
  }
  const [{ tables }] = await replayer.workspace.sandbox.rows(
    'SELECT count(*)::INTEGER AS tables FROM duckdb_tables()',
  );
  expect(tables).toBeLessThan(210);
});
