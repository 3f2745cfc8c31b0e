import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  copiedLibrary,
  fileOf,
  filesIn,
  folderOf,
  formatFacts,
  formatZip,
  libraryWith,
  openLibrary,
  textOf,
} from '../../support/library.js';

const events = 'select run_id, seq, logged_at, level, thread, message from log_events order by all';
const killed = filesIn(formatZip('killed'));

test('daily zips of a growing log merge silently, in either order', async () => {
  const [forward, backward] = [openLibrary(), openLibrary()];
  for (const name of ['daily-1', 'daily-2']) await forward.import(formatZip(name));
  for (const name of ['daily-2', 'daily-1']) await backward.import(formatZip(name));
  expect(await forward.sql(events)).toEqual(await backward.sql(events));
  expect(
    await forward.sql(
      'select count(*) as runs, count(started_at) as dated, bool_or(conflicting) as conflict from runs',
    ),
  ).toEqual([{ runs: 2, dated: 2, conflict: false }]);
  expect(
    await forward.values("select count(*) from log_events where message like 'Running with dbt%'"),
  ).toEqual([2]);
});

describe.each(['midnight', 'twin-json'])('overlapping pieces of %s', (name) => {
  const log = textOf(filesIn(formatZip(name))['logs/dbt.log']);
  const lines = log.split(/(?<=\n)/);
  const starts = lines.flatMap((text, index) => (/^(\{|.\[0m\d\d:)/.test(text) ? [index] : []));

  test('give the whole log, wherever they are cut and whichever comes first', async () => {
    const whole = await libraryWith(fileOf('dbt.log', log));
    const cuts = fc.tuple(
      fc.integer({ min: 2, max: starts.length - 12 }),
      fc.integer({ min: 3, max: 9 }),
      fc.boolean(),
    );
    for (const [from, overlap, isHeadFirst] of fc.sample(cuts, { seed: 3, numRuns: 5 })) {
      const pieces = [lines.slice(0, starts[from + overlap]), lines.slice(starts[from])].map((piece) =>
        fileOf('dbt.log', piece.join('')),
      );
      const library = openLibrary();
      for (const piece of isHeadFirst ? pieces : pieces.toReversed()) await library.import(piece);
      expect(await library.sql(events)).toEqual(await whole.sql(events));
      const pageAtSeam = ({ client }) =>
        client.logs.events({ runId: whole.report.runToOpen, offset: from - 1, limit: overlap + 3 });
      expect(await pageAtSeam(library)).toEqual(await pageAtSeam(whole));
      const facts = 'select run_id, command, status, duration_s, conflicting from runs';
      expect(await library.sql(facts)).toEqual(await whole.sql(facts));
    }
  });
});

test.each(['twin-text', 'twin-json'])(
  '%s, repeated within a file or saved again as dbt.log.1, counts once',
  async (name) => {
    const log = textOf(filesIn(formatZip(name))['logs/dbt.log']);
    const repeated = await libraryWith(folderOf({ 'dbt.log': log + log, 'dbt.log.1': log }));
    expect(await repeated.sql(events)).toEqual(await (await libraryWith(formatZip(name))).sql(events));
  },
);

test('rotated files that arrive one by one give the runs that they give together', async () => {
  const files = filesIn(formatZip('rotated'));
  const library = openLibrary();
  for (const age of ['', '.1', '.3', '.2'])
    await library.import(fileOf(`dbt.log${age}`, files[`logs/dbt.log${age}`]));
  const together = await libraryWith(formatZip('rotated'));
  for (const query of [
    'select run_id, command, status from runs',
    'select run_id, node, status from results',
    'select run_id, seq, message from log_events',
  ]) {
    expect(await library.sql(`${query} order by all`)).toEqual(await together.sql(`${query} order by all`));
  }
});

test("a log's tail joins the results beside it, and is dated by them", async () => {
  const files = filesIn(formatZip('midnight'));
  const tail = textOf(files['logs/dbt.log']).split('\n').slice(-25).join('\n');
  const library = await libraryWith(folderOf({ ...files, 'logs/dbt.log': tail }));
  const last = 'select run_id, max(logged_at) from log_events group by all';
  expect(await library.sql(last)).toEqual(await (await libraryWith(formatZip('midnight'))).sql(last));
});

test('a copy that was cut in the middle of a line is no contradiction', async () => {
  const log = textOf(killed['logs/dbt.log']);
  const cuts = [log.indexOf('Began running node') + 9, log.indexOf('Began running node') - 20];
  const library = await libraryWith(
    ...cuts.map((cut) => fileOf('dbt.log', log.slice(0, cut))),
    fileOf('dbt.log', log),
  );
  expect(await library.values('select conflicting from runs')).toEqual([false, false]);
});

describe('two files that claim one run', () => {
  test.each([
    ['target/run_results.json', (text) => text.replace('"status": "success"', '"status": "error"')],
    ['target/manifest.json', (text) => text.replace('"raw_code": "select', '"raw_code": "select distinct')],
    ['logs/dbt.log', (text) => text.replace('OK loaded seed', 'ERROR loading seed')],
  ])('are both kept and flagged if %s differs', async (path, tamper) => {
    const library = await copiedLibrary(formatZip('killed'));
    const before = await library.sql('from results order by all');
    const changed = tamper(textOf(killed[path]));
    expect(changed).not.toBe(textOf(killed[path]));
    const { imported } = await library.import(fileOf(path, changed));

    const [runId, another] = await library.values('select run_id from runs where conflicting');
    expect(another).toBeUndefined();
    expect((await library.client.runs.get({ runId })).notices).toContainEqual({
      tone: 'warning',
      text: expect.stringContaining('contradicts'),
    });
    expect(await library.sql('from results order by all')).toEqual(before);
    const { rows } = await library.client.files.list({ runId, search: path.split('/')[1] });
    expect(rows.filter(({ role }) => role === 'own')).toHaveLength(2);

    await library.client.library.remove(imported[0]);
    expect(await library.values('select run_id from runs where conflicting')).toEqual([]);
  });

  test('are flagged if the results list a failure that the log denies', async () => {
    const results = textOf(killed['target/run_results.json']).replace(
      '"status": "success"',
      '"status": "error"',
    );
    const library = await libraryWith(folderOf({ ...killed, 'target/run_results.json': results }));
    expect(await library.sql('select command, status from runs where conflicting')).toEqual([
      { command: 'seed', status: 'error' },
    ]);
  });

  test('agree if one is the text log and the other the JSON log', async () => {
    const library = await libraryWith(formatZip('twin-text'), formatZip('twin-json'));
    expect(await library.sql('select conflicting, started_at is not null as dated from runs')).toEqual([
      { conflicting: false, dated: true },
    ]);
  });
});

describe('a log without an id', () => {
  const [{ run_id: seedId }] = formatFacts['killed.zip'].invocations;
  const results = JSON.parse(textOf(killed['target/run_results.json']));
  const asOf019 = JSON.stringify({
    ...results,
    metadata: { ...results.metadata, dbt_version: '0.19.1', invocation_started_at: null },
  });
  const at = (seconds) =>
    new Date(Date.parse(results.metadata.generated_at) + seconds * 1000)
      .toISOString()
      .replace(/T(.*)Z/, ' $1000');
  const legacyLog = (from, to) =>
    `${at(from)} (MainThread): Running with dbt=0.19.1\n${at(to)} (MainThread): Flushing usage events\n`;

  test('joins the artifact written while it ran, says so, and keeps its old id valid', async () => {
    const library = await libraryWith(fileOf('dbt.log', legacyLog(-5, 1)));
    const derived = library.report.runToOpen;
    await library.import(fileOf('run_results.json', asOf019));
    expect(await library.values('select run_id from runs')).toEqual([seedId]);
    expect(await library.client.runs.get({ runId: derived })).toMatchObject({
      runId: seedId,
      notices: expect.arrayContaining([{ tone: 'note', text: expect.stringMatching(/^Inferred/) }]),
    });
  });

  test('joins nothing once a second invocation fits as well', async () => {
    const library = await libraryWith(folderOf({ 'dbt.log': legacyLog(-5, 1), 'run_results.json': asOf019 }));
    await library.import(fileOf('dbt.log', legacyLog(-9, 4)));
    expect(await library.values("select starts_with(run_id, 'derived-') from runs order by 1")).toEqual([
      false,
      true,
      true,
    ]);
  });

  test.each([
    ['with', '$&'],
    ['without', 'Running dbt...'],
  ])(
    "from a console %s dbt's version joins the artifacts beside it, and takes their date and their nodes' ids",
    async (_name, start) => {
      const files = filesIn(formatZip('midnight'));
      const [expected] = formatFacts['midnight.zip'].invocations;
      const toUtc = (time) => new Date(Date.parse(`2000-01-02T${time}+05:30`)).toISOString().slice(11, 19);
      const infoLines = [
        ...textOf(files['logs/dbt.log']).matchAll(/(\d\d:\d\d:\d\d)\.\d+ \[info \] \[[^\]]+\]: (.*)/g),
      ];
      const { 'logs/dbt.log': _, ...artifacts } = files;
      const capture = infoLines.map(([, time, message]) => `${toUtc(time)}  ${message}\n`).join('');
      const library = await libraryWith(
        folderOf({ ...artifacts, 'dbt-output.log': capture.replace(/Running with dbt.*/, start) }),
      );

      expect(await library.values('select run_id from runs')).toEqual([expected.run_id]);
      expect(await library.values('select count(*) - count(logged_at) from log_events')).toEqual([0]);
      expect(
        await library.values('select distinct unique_id from log_events where node is not null order by 1'),
      ).toEqual(Object.keys(expected.results).sort());
    },
  );
});

test('a killed run that lasted hours is dated by its manifest', async () => {
  const [, expected] = formatFacts['killed.zip'].invocations;
  const log = `${textOf(killed['logs/dbt.log'])}09:30:00.000000 [debug] [Thread-1 (]: Still waiting\n`;
  const library = await libraryWith(folderOf({ ...killed, 'logs/dbt.log': log }));
  const [startedAt] = await library.values(`select started_at from runs where run_id = '${expected.run_id}'`);
  expect(Math.abs(Date.parse(startedAt) - Date.parse(expected.started_at))).toBeLessThan(100);
});

test('a log alone is named after the package that runs most often, not the one with the most nodes', async () => {
  const invocation = (hour, nodes) =>
    [
      `\n${'='.repeat(30)} ${hour}:00:00.000000 | 00000000-0000-4000-8000-0000000000${hour} ${'='.repeat(30)}`,
      `${hour}:00:00.000000 [info ] [MainThread]: Running with dbt=1.8.2`,
      ...nodes.map((node) => `${hour}:00:01.000000 [debug] [Thread-1  ]: Began running node model.${node}`),
    ].join('\n');
  const runs = [['utils.a', 'utils.b', 'shop.orders'], ['shop.orders'], ['shop.orders']];
  const library = await libraryWith(
    fileOf('dbt.log', runs.map((nodes, at) => invocation(10 + at, nodes)).join('\n')),
  );
  expect(await library.values('select project from runs')).toEqual(['shop', 'shop', 'shop']);
});
