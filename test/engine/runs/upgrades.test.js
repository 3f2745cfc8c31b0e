// One project from dbt 1.9 to 1.11. The fields are as 1.9.4, 1.10.15 and 1.11.11 wrote them.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scopeOf } from '../../../shared/audit/scope.ts';
import { historySentences } from '../../../shared/failures/history-words.ts';
import { libraryAt, zipOf } from '../../support/library.js';

const SOURCE = 'source.shop.raw.orders';
const MODEL = 'model.shop.customers.v1';
const UNIQUE = 'test.shop.unique_customers_v1_id.b0777e04d3';
const PAUSED = 'test.shop.not_null_paused_id.22e850badf';
const SNAPSHOT = 'snapshot.shop.prices';

const idOf = (day) => `0000000${day}-0000-4000-8000-000000000000`;
const nodeOf = (id, config, rest) => {
  const [type, , name] = id.split('.');
  return { unique_id: id, resource_type: type, name, config: { enabled: true, ...config }, ...rest };
};
const byId = (...nodes) => Object.fromEntries(nodes.map((node) => [node.unique_id, node]));

function manifestOf({ version, days = 5, latest = 1, paused }) {
  const isOld = version === '1.9.4';
  const freshness = {
    freshness: { error_after: { count: days, period: 'day' } },
    loaded_at_field: 'at_time',
  };
  const pausedTest = nodeOf(PAUSED, { enabled: !paused });
  return {
    sources: byId(nodeOf(SOURCE, isOld ? {} : freshness, freshness)),
    nodes: byId(
      nodeOf(MODEL, {}, { version: 1, latest_version: latest }),
      nodeOf(UNIQUE, { severity: isOld ? 'ERROR' : 'error' }),
      nodeOf(SNAPSHOT),
      ...(paused === 'apart' ? [] : [pausedTest]),
    ),
    disabled: paused === 'apart' ? { [PAUSED]: [pausedTest] } : {},
    parent_map: { [UNIQUE]: [MODEL], [PAUSED]: [MODEL] },
  };
}

const [OLD, NEW] = [{ version: '1.9.4' }, { version: '1.10.15', paused: 'among nodes' }];
/** By day of January. */
const RUNS = {
  1: [OLD, { which: 'build' }, { [SOURCE]: 'error', [MODEL]: 'error', [UNIQUE]: 'fail', [PAUSED]: 'pass' }],
  2: [OLD, { which: 'build', empty: true }, { [MODEL]: 'success', [UNIQUE]: 'pass', [PAUSED]: 'pass' }],
  3: [NEW, { which: 'clone' }, { [MODEL]: 'success', [SNAPSHOT]: 'success' }],
  4: [
    NEW,
    { which: 'build', select: ['+customers'] },
    { [MODEL]: 'success', [UNIQUE]: 'warn', [SNAPSHOT]: 'success' },
  ],
  5: [{ ...NEW, paused: 'apart' }, { which: 'test' }, { [UNIQUE]: 'warn' }],
  6: [{ ...NEW, version: '1.11.11', days: 9, latest: 2 }, { which: 'test' }, { [UNIQUE]: 'pass' }],
};

function filesOf([day, [project, args, statuses]]) {
  const artifact = (schema, body) =>
    JSON.stringify({
      metadata: {
        dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
        ...{
          dbt_version: project.version,
          invocation_id: idOf(day),
          generated_at: `2026-01-0${day}T06:00:00Z`,
        },
        ...{ project_name: 'shop', adapter_type: 'snowflake' },
      },
      ...body,
    });
  const results = Object.entries(statuses).map(([id, status]) => ({ unique_id: id, status }));
  const run = { results, elapsed_time: 1, args: { write_json: true, target: 'prod', ...args } };
  return [
    [`${day}/target/manifest.json`, artifact('manifest/v12', manifestOf(project))],
    [`${day}/target/run_results.json`, artifact('run-results/v6', run)],
  ];
}

const folder = mkdtempSync(join(tmpdir(), 'runback-upgrades-'));
let library;
let scope;
beforeAll(async () => {
  const path = join(folder, 'runs.zip');
  const deps = `${'='.repeat(30)} 06:00:00.000000 | ${idOf(9)} ${'='.repeat(30)}
06:00:00.000000 [info ] [MainThread]: Running with dbt=1.9.4
06:00:01.000000 [debug] [MainThread]: Command \`dbt deps\` succeeded at 06:00:01.000000 after 1.00 seconds\n`;
  writeFileSync(
    path,
    zipOf({ ...Object.fromEntries(Object.entries(RUNS).flatMap(filesOf)), '1/logs/dbt.log': deps }),
  );
  library = libraryAt();
  await library.import(path);
  scope = scopeOf((await library.client.audit.projects())[0], {});
});
afterAll(async () => {
  await library.close();
  rmSync(folder, { recursive: true });
});

async function editsBetween(base, run) {
  const { nodes } = await library.client.compare.full({ base: idOf(base), run: idOf(run) });
  return Object.fromEntries(nodes.filter(({ how }) => how).map(({ node, how }) => [node, how]));
}

async function historyOf(day, node) {
  const { explained } = await library.client.failures.incident({ runId: idOf(day), masked: false });
  return historySentences(explained.find(({ cause }) => cause.node === node).history);
}

test('an upgrade changes no source and no severity, but an edit beside it shows', async () => {
  expect(await editsBetween(1, 4)).toEqual({ [PAUSED]: 'disabled' });
  expect(await editsBetween(1, 6)).toEqual({ [PAUSED]: 'disabled', [SOURCE]: 'changed', [MODEL]: 'changed' });
});

test('a disabled test is the same wherever the manifest keeps it', async () => {
  expect(await editsBetween(4, 5)).toEqual({});
  const { tests, findings } = await library.client.audit.controls({ scope });
  expect(tests.find(({ node }) => node === PAUSED).cells.slice(3)).toBe('DDD');
  const leftOut = findings.filter(({ text }) => text.includes('left out'));
  expect(leftOut).toEqual([]);
});

test('the audit lists real changes only, and another latest version is one', async () => {
  const { changes } = await library.client.audit.changes({ scope });
  const seen = changes.filter(({ node }) => node).map(({ node, runId }) => `${runId[7]} ${node}`);
  expect(seen.sort()).toEqual([`3 ${PAUSED}`, `6 ${MODEL}`, `6 ${SOURCE}`]);
});

test('neither a build on no rows nor a clone puts a failure right', async () => {
  expect((await historyOf(1, MODEL)).at(-1)).toMatch(/^It next passed in run 00000004/);
  const incidents = await library.client.audit.incidents({ scope });
  expect(Object.fromEntries(incidents.map(({ node, recovered }) => [node, recovered?.runId]))).toEqual({
    [SOURCE]: undefined,
    [MODEL]: idOf(4),
    [UNIQUE]: idOf(6),
  });
  const { tests } = await library.client.audit.controls({ scope });
  expect(tests.find(({ node }) => node === UNIQUE).cells).toBe('FN.WWP');
});

test('an undated `deps` cannot have put a node right', async () => {
  expect(await library.values('select command from runs where started_at is null')).toEqual(['deps']);
  const incidents = await library.client.audit.incidents({ scope });
  expect(incidents.find(({ node }) => node === SOURCE)).toMatchObject({ recovered: null, note: null });
});

test('a clone takes no snapshot', async () => {
  const history = await library.client.archivedSnapshots.history({ runId: idOf(4), uniqueId: SNAPSHOT });
  expect(history.map(({ runId }) => runId)).toEqual([idOf(4)]);
});

test('a warning is not called a pass, nor a recovery from warnings', async () => {
  expect((await historyOf(1, UNIQUE)).at(-1)).toMatch(/^It next only warned in run 00000004/);
  expect(await historyOf(5, UNIQUE)).toEqual([
    'It warned or failed in 2 of 2 earlier attempts, once with this error.',
    expect.stringMatching(/^It next passed in run 00000006/),
  ]);
});
