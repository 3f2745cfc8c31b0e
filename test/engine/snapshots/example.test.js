import { expect, test } from 'vitest';
import { exampleScenario } from '../../../electron/engine/snapshots/example/scenario.ts';
import { tryExample } from '../../../electron/engine/snapshots/example/trial.ts';
import { summarise } from '../../../electron/engine/snapshots/explain/summary.ts';
import { testReplayer } from '../../support/replay.js';

const named = (...names) => names.map((name) => ({ name, type: null }));
const timestamp = {
  strategy: 'timestamp',
  unique_key: 'order_id',
  updated_at: 'modified',
  target_schema: 'history',
  check_cols: null,
};
const typed = Object.entries({
  ID: 'NUMBER(38,0)',
  ACTIVE: 'BOOLEAN',
  BORN: 'DATE',
  PAYLOAD: 'VARIANT',
  RATE: 'FLOAT',
}).map(([name, type]) => ({ name, type }));

test.each([
  ['no known columns', { config: timestamp, columns: [] }, ['deleted', 'missed']],
  [
    'a list key, deletion records, a marker and new names on Snowflake',
    {
      adapter: 'snowflake',
      config: {
        ...timestamp,
        unique_key: ['region', 'id'],
        hard_deletes: 'new_record',
        dbt_valid_to_current: "to_date('9999-12-31')",
        snapshot_meta_column_names: { dbt_valid_to: 'ends', dbt_scd_id: null },
      },
      columns: [...typed, ...named('ends', 'dbt_scd_id')],
    },
    ['deleted', 'missed', 'returned'],
  ],
  [
    'an expression key and some checked columns on PostgreSQL',
    {
      adapter: 'postgres',
      config: {
        strategy: 'check',
        unique_key: "md5(cast(coalesce(cast(shop_id as text), '_') || '-' || lower(sku) as text))",
        check_cols: ['is_live', 'price'],
        invalidate_hard_deletes: true,
      },
      columns: named('price'),
    },
    ['deleted', 'missed', 'returned'],
  ],
  [
    'all columns checked, dated by a cast column',
    {
      config: {
        strategy: 'check',
        unique_key: 'id',
        check_cols: 'all',
        updated_at: 'loaded::date',
        hard_deletes: 'invalidate',
      },
      columns: typed,
    },
    ['deleted', 'returned'],
  ],
  [
    'names that the config and the documentation spell in different cases',
    {
      adapter: 'postgres',
      config: { ...timestamp, unique_key: ['ORDER_ID', '"Shop"'] },
      columns: named('Order_Id', 'shop', 'MODIFIED'),
    },
    ['deleted', 'missed'],
  ],
  ...[
    ['snowflake', "shop || to_char(sold, 'YYYYMMDD') || made::date || year(born)"],
    ['snowflake', 'nvl(shop, -1) || till::number'],
    ['postgres', "data->>'id'"],
    ['postgres', 'shop * 100 + extract(day from sold)'],
    ['bigquery', 'concat(`shop name`, "-", date(sold))'],
  ].map(([adapter, unique_key]) => [
    `the key ${unique_key}`,
    { adapter, config: { ...timestamp, unique_key }, columns: [] },
    ['deleted', 'missed'],
  ]),
])('example rows reach every branch with %s', async (_, snapshot, branches) => {
  const scenario = exampleScenario({ name: 'orders', adapter: 'duckdb', ...snapshot });
  const replayer = await testReplayer({ browsable: true });
  const fates = new Set();
  for (const frame of scenario.frames.keys()) {
    const summary = await summarise(replayer.workspace, await replayer.stepAt(scenario, frame));
    expect(summary.failure).toBeNull();
    for (const { pitfall } of summary.strikes)
      expect(['stale-updated-at', 'unchecked-column', 'delete-ignored']).toContain(pitfall);
    for (const fate of Object.keys(summary.fates)) fates.add(fate);
  }
  expect([...fates].sort()).toEqual(['changed', 'new', 'unchanged', ...branches].sort());
});

test('example rows say that they are made up, and what was guessed', () => {
  const scenario = exampleScenario({
    name: 'orders',
    adapter: 'duckdb',
    config: timestamp,
    columns: [{ name: 'total', type: 'numeric' }],
  });
  expect(scenario).toMatchObject({
    origin: 'example',
    about: 'Made-up rows under the real config. The types of order_id, modified are guessed.',
  });
  expect(Object.keys(scenario.columns)).toEqual(['order_id', 'total', 'modified']);
  expect(scenario.config).toEqual({ strategy: 'timestamp', unique_key: 'order_id', updated_at: 'modified' });
});

test.each([
  ['bigquery', { unique_key: 'concat(shop, "-", sold_date)' }, { shop: 'varchar', sold_date: 'date' }],
  ['snowflake', { unique_key: 'trim(sold_date)' }, { sold_date: 'varchar' }],
  ['duckdb', { snapshot_meta_column_names: { dbt_updated_at: 'modified' } }, { order_id: 'bigint' }],
])('on %s, %j gives the example columns %j', (adapter, settings, key) => {
  const { columns } = exampleScenario({ adapter, config: { ...timestamp, ...settings }, columns: [] });
  expect(columns).toEqual({ ...key, modified: 'timestamp', example_value: 'varchar' });
});

test('where only the key is checked, the row that is said to change does', () => {
  const config = { strategy: 'check', unique_key: ['shop', 'till'], check_cols: ['shop', 'till'] };
  const { about, frames } = exampleScenario({ adapter: 'duckdb', config, columns: [] });
  expect(frames[1].rows[1]).not.toEqual(frames[0].rows[1]);
  expect(about).toContain('Only columns of the key are checked');
});

test.each([
  ["(data->'shop'->>'id')::int || (data->>'sku')", '{"shop": {"id": 1}, "sku": "sku-1"}'],
  ["cast(json_extract_string(data, '$.a.b') as date)", '{"a": {"b": "2025-10-03"}}'],
])('the key %s gets the JSON %s', (unique_key, json) => {
  const { frames } = exampleScenario({
    adapter: 'duckdb',
    config: { ...timestamp, unique_key },
    columns: [],
  });
  expect(frames[0].rows[0].data).toBe(json);
});

test.each([
  ['postgres', "data->>'id'", undefined],
  ['postgres', '(shop, till)', undefined],
  ['postgres', 'left(sku, 2)', 'the same key'],
  ['duckdb', "split_part(sku, '-', 1)::int", 'Conversion Error'],
  ['snowflake', 'data:id::string', 'cannot work out unique_key'],
])('on %s, an example for the key %s is given up because of: %s', async (adapter, unique_key, reason) => {
  const scenario = exampleScenario({ adapter, config: { ...timestamp, unique_key }, columns: [] });
  const replayer = await testReplayer({ browsable: true });
  const trial = tryExample(scenario, async (frame) =>
    summarise(replayer.workspace, await replayer.stepAt(scenario, frame)),
  );
  if (reason) await expect(trial).rejects.toThrow(new RegExp(`could not make up rows.*${reason}`));
  else await expect(trial).resolves.toBeUndefined();
});
