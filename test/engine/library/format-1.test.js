// A library as format 1 wrote it. Every later release must open it whole, so none of this may change.

import { hash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { readArtifact } from '../../../electron/engine/artifacts/read-artifact.ts';
import { Masker } from '../../../electron/engine/secrets/mask.ts';
import { SECRETS } from '../../../electron/engine/secrets/patterns.ts';
import * as pinned from '../../../electron/engine/secrets/pinned-patterns.ts';
import { folderOf, openLibrary } from '../../support/library.js';

const logOf = (day) =>
  [
    `2021-03-0${day} 10:15:02.000001 (MainThread): Running with dbt=0.19.1`,
    `2021-03-0${day} 10:15:03.000001 (Thread-1): Began running node model.shop${day}.orders`,
    '',
  ].join('\n');
const [first, second, third, scenario] = [logOf(1), logOf(2), logOf(3), '{"name": "prices"}'];
const sha256 = (text) => hash('sha256', text);

const imported = (text) => ({
  type: 'imported',
  archiveId: sha256(text),
  name: 'dbt.log',
  origin: '/somewhere/dbt.log',
  sample: false,
  files: [{ path: 'dbt.log', sha256: sha256(text), size: text.length }],
});

const changes = [
  { type: 'created', format: 1 },
  ...[first, second, third, 'erased since'].map(imported),
  { type: 'removed', archiveId: sha256('erased since') },
  { type: 'work-saved', kind: 'scenario', name: 'prices', sha256: sha256(scenario) },
  { type: 'work-saved', kind: 'scenario', name: 'gone', sha256: sha256('gone') },
  { type: 'work-removed', kind: 'scenario', name: 'gone' },
  { type: 'projects-merged', from: 'shop2/', into: 'shop1/' },
  { type: 'project-renamed', projectId: 'shop1/', name: 'Shop' },
  { type: 'project-split', projectId: 'apart', name: 'Apart', runIds: ['derived-9faaddcf932833d43b86'] },
];

test('a format 1 library opens whole, with the same derived run ids', async () => {
  const lines = [];
  for (const change of changes) {
    lines.push(
      JSON.stringify({
        at: '2027-01-02T00:00:00.000Z',
        ...change,
        previous: lines.length > 0 ? sha256(lines.at(-1)) : null,
      }),
    );
  }
  const originals = [first, second, third, scenario].map((text) => [
    `originals/${sha256(text).slice(0, 2)}/${sha256(text)}`,
    text,
  ]);
  const library = openLibrary({
    library: folderOf({ 'journal.jsonl': `${lines.join('\n')}\n`, ...Object.fromEntries(originals) }),
  });

  expect(await library.pairs('select run_id, project from runs order by started_at')).toEqual({
    'derived-3c9f76e5c7c7d387f1f5': 'Shop',
    'derived-6086eefa01a80098f058': 'Shop',
    'derived-9faaddcf932833d43b86': 'Apart',
  });
  expect(await library.client.work.list({ kind: 'scenario' })).toMatchObject([{ name: 'prices' }]);
  expect(await library.client.work.read({ kind: 'scenario', name: 'prices' })).toBe(scenario);
});

test('a manifest without an invocation id keeps the run id that format 1 derived', async () => {
  const manifest = {
    metadata: { dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json' },
    nodes: {
      'model.shop.orders': {
        name: 'orders',
        raw_code: 'select 1',
        compiled_code: 'select 1',
        tags: ['daily'],
      },
    },
    macros: { 'macro.shop.cents': { name: 'cents' } },
    disabled: { 'model.shop.old': [{ unique_id: 'model.shop.old' }] },
    parent_map: { 'model.shop.orders': ['seed.shop.raw'] },
  };
  const library = openLibrary();
  await library.import(folderOf({ 'target/manifest.json': JSON.stringify(manifest) }));
  expect(await library.pairs('select run_id, name from nodes')).toEqual({
    'derived-370f92ccda893e05d53f': 'orders',
  });
});

test('a console capture keeps its id, though the word that Jinja expected is no longer masked', async () => {
  const message =
    "Encountered an error:\nCompilation Error in model orders (models/orders.sql)\n  expected token 'in', got 'im'";
  const library = openLibrary();
  await library.import(folderOf({ 'log.txt': `10:00:00  Running with dbt=1.8.2\n10:00:01  ${message}\n` }));
  expect(await library.pairs('select run_id, message from log_events where seq = 1')).toEqual({
    'derived-3a3f05b9f8da3eb439ae': message,
  });
});

test("a CI job's log keeps its id, though the job's own lines are no longer read as dbt's", async () => {
  const lines = [
    '##[group]Run dbt build',
    "export password='hunter2'",
    '23:59:58  Running with dbt=1.8.2',
    '00:00:01  Encountered an error:',
    'Runtime Error',
    '##[error]Process completed with exit code 2.',
  ];
  const library = openLibrary();
  const log = lines.map((line) => `2026-03-01T23:59:58.1234567Z ${line}\r\n`).join('');
  await library.import(folderOf({ 'log.txt': log }));
  expect(await library.pairs('select run_id, message from log_events where seq = 2')).toEqual({
    'derived-17ec0fbe09c215f41fb1': 'Encountered an error:\nRuntime Error',
  });
});

test('a console capture keeps its id, though it holds a secret that the first release missed', async () => {
  const library = openLibrary();
  const log = '10:00:00  Running with dbt=1.8.2\n10:00:01  On master: set fs.s3a.secret.key=hunter2\n';
  await library.import(folderOf({ 'log.txt': log }));
  expect(await library.pairs('select run_id, message from log_events where seq = 1')).toEqual({
    'derived-746390212c739262b63d': 'On master: set fs.s3a.secret.key=••••••',
  });
});

const artifactsWith = (sql) => ({
  'manifest/v12': { nodes: { 'model.shop.a': { raw_code: sql, compiled_code: sql, config: { hook: sql } } } },
  'run-results/v6': { results: [{ unique_id: 'model.shop.a', message: sql, compiled_code: sql }] },
});

function idsOf(sql) {
  const rows = { add() {}, addJson() {}, isNew: () => true };
  return Object.entries(artifactsWith(sql)).map(([schema, body]) => {
    const json = JSON.stringify({ metadata: { dbt_schema_version: `/dbt/${schema}.json` }, ...body });
    return readArtifact('a.json', Buffer.from(json), { part: 1, rows, masker: new Masker() }).ownRunId;
  });
}

test('artifacts keep the ids of 0.9.0 when more is masked, and no id rests on a secret that it masked', () => {
  const sql = (secret) => `set fs.s3a.secret.key=${secret}; set pin=1234`;
  const released = ['derived-31f4426e48a523b51d34', 'derived-fe6d9e9d552bf5f8ddad'];
  expect([idsOf(sql('hunter2')), idsOf(sql('other'))]).toEqual([released, released]);

  SECRETS.push(/(pin=)(\d+)/g);
  onTestFinished(() => SECRETS.pop());
  expect(new Masker().text(sql('hunter2'))).not.toContain('1234');
  expect(idsOf(sql('hunter2'))).toEqual(released);
});

test('the patterns behind derived run ids stay as they are', () => {
  const { SHAPES_IN_IDS, PLACEHOLDER, JINJA_WANTED, JSON_REFUSED } = pinned;
  const written = JSON.stringify([SHAPES_IN_IDS, PLACEHOLDER, JINJA_WANTED, JSON_REFUSED], (_, value) =>
    value instanceof RegExp ? String(value) : value,
  );
  expect(sha256(written)).toBe('ebfa88e97763595907df3e5027fe075c36575c8bccd142ad9a154c76babb0635');
});
