import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fileOf, formatFacts, formatZip, libraryWith } from '../../support/library.js';

const withoutHooks = (results) =>
  Object.fromEntries(Object.entries(results).filter(([id]) => !id.startsWith('operation.')));

const named = Object.entries(formatFacts).filter(([, { invocations }]) =>
  invocations.every((run) => run.id_in_zip),
);

test.each(named)('%s reads as dbt reported it', async (zip, { invocations }) => {
  const library = await libraryWith(formatZip(zip.replace('.zip', '')));
  expect(library.report.imported).toMatchObject([{ gaps: [] }]);
  expect((await library.values('select run_id from runs')).sort()).toEqual(
    invocations.map(({ run_id }) => run_id).sort(),
  );

  for (const {
    run_id,
    command,
    status,
    dbt_version,
    started_at,
    artifacts,
    results,
    unfinished,
  } of invocations) {
    const [run] = await library.sql(`from runs where run_id = '${run_id}'`);
    expect(run).toMatchObject({ command, status, dbt_version, conflicting: false });
    if (artifacts.length > 0 || run.started_at !== null) {
      expect(Math.abs(Date.parse(run.started_at) - Date.parse(started_at))).toBeLessThan(3000);
    }
    const found = await library.pairs(`select node, status from results where run_id = '${run_id}'`);
    // dbt 2.0's text never gives the id of a node that it skips.
    if (zip === 'fusion-index.zip') {
      found['model.bakery.flour_order'] = found['model main.flour_order'];
      delete found['model main.flour_order'];
    }
    if (command !== 'run-operation') expect(withoutHooks(found)).toEqual(withoutHooks(results));
    const open = await library.client.runs.nodes({ runId: run_id, group: 'unfinished' });
    if (status === 'unknown') expect(open.rows.map(({ node }) => node)).toEqual(unfinished);
  }
});

describe.each(['console-info', 'console-debug'])('%s', (name) => {
  const [expected] = formatFacts[`${name}.zip`].invocations;

  test('gets a derived id, no date, and the status of every node', async () => {
    const library = await libraryWith(formatZip(name));
    expect(await library.sql('select run_id, status, started_at from runs')).toEqual([
      { run_id: expect.stringMatching(/^derived-/), status: expected.status, started_at: null },
    ]);
    const { rows } = await library.client.runs.nodes({ runId: library.report.runToOpen });
    const names = Object.entries(expected.results).map(([id, status]) => [id.split('.')[2], status]);
    expect(Object.fromEntries(rows.map((row) => [row.name, row.status]))).toEqual(Object.fromEntries(names));
    expect(rows.find((row) => row.status === 'error').message).toMatch(
      /^Runtime Error in model flour_needed/,
    );
  });
});

test('the text and the JSON log of one invocation place every event alike', async () => {
  const [text, json] = [await libraryWith(formatZip('twin-text')), await libraryWith(formatZip('twin-json'))];
  const events =
    "select phase, unique_id, trim(message, chr(10)) as message from log_events where message <> '' order by all";
  const statements = 'select unique_id, sql from statements order by all';
  expect(await text.sql(events)).toEqual(await json.sql(events));
  expect(await text.sql(statements)).toEqual(await json.sql(statements));
});

test('a log that crosses local midnight runs on in UTC', async () => {
  const library = await libraryWith(formatZip('midnight'));
  const [{ started_at }] = formatFacts['midnight.zip'].invocations;
  const [span] = await library.sql(
    'select min(logged_at) as first, epoch(max(logged_at) - min(logged_at)) as seconds from log_events',
  );
  expect(Math.abs(Date.parse(span.first) - Date.parse(started_at))).toBeLessThan(50);
  expect(span.seconds).toBeLessThan(600);
});

test('a text log without an artifact keeps its date unknown', async () => {
  const library = await libraryWith(formatZip('twin-text'));
  expect(await library.sql('select started_at, local_time from runs')).toEqual([
    { started_at: null, local_time: '05:30:01' },
  ]);
  expect(await library.values('select count(logged_at) from log_events')).toEqual([0]);
});

test("dbt 2.0's query log gives its run's statements their durations", async () => {
  const library = await libraryWith(formatZip('fusion-text'));
  const [counts] = await library.sql(
    'select count(*) as all, count(duration_s) as timed, count(unique_id) as placed from statements',
  );
  expect(counts.timed).toBe(counts.all);
  expect(counts.placed).toBeGreaterThan(3);
});

test('a query log stays with the run beside it, though another project ran at the same time', async () => {
  const library = await libraryWith(...['fusion-text', 'fusion-json', 'fusion-index'].map(formatZip));
  expect(await library.values("select run_id from runs where run_id like 'derived-%'")).toEqual([]);
});

test("a microbatch's statements belong to its model, whichever thread sent them", async () => {
  const library = await libraryWith(formatZip('microbatch'));
  const strays = `select sql from statements where regexp_extract(sql, '"node_id": "([^"]+)"', 1) not in ('', coalesce(unique_id, 'none'))`;
  expect(await library.values(strays)).toEqual([]);
  expect(
    await library.values(
      "select count(*) from log_events where message like 'Batch % START%' and unique_id is null",
    ),
  ).toEqual([0]);
});

test("a macro's lines that look like nodes' are not taken for results", async () => {
  const library = await libraryWith(formatZip('external-sources'));
  expect(
    await library.values("select count(*) from log_events where message like '%START external source%'"),
  ).not.toEqual([0]);
  expect(
    await library.values("select node from log_events where node like '%external%' and unique_id is null"),
  ).toEqual([]);
});

test('events are stored in their order, and with what a JSON log says of Jinja', async () => {
  const { engine } = await libraryWith(formatZip('twin-json'));
  const { library } = await engine.context.session.access();
  const events = await library.db.rows(z.any(), 'select content_id, seq, jinja from store.events');
  expect(events).toEqual(events.toSorted((a, b) => a.contentId - b.contentId || a.seq - b.seq));
  expect(events.some(({ jinja }) => jinja)).toBe(true);
});

test.each([
  ['10:00:00', '10:00:00', null, false],
  ['10:00:00', '10:00:02', 2, true],
  ['10:00:00.250000', '10:00:00.750000', 0.5, false],
])('a console from %s to %s took %s s', async (start, end, seconds, isRough) => {
  const log = `${start}  Running with dbt=1.9.4\n${end}  Done. PASS=1 WARN=0 ERROR=0 SKIP=0 TOTAL=1\n`;
  const { client } = await libraryWith(fileOf('job.log', log));
  const { durationS, notices } = await client.runs.get({ runId: 'derived' });
  expect([durationS, /whole seconds/.test(JSON.stringify(notices))]).toEqual([seconds, isRough]);
});
