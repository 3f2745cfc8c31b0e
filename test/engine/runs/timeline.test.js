import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { hookProduces } from '../../../electron/engine/runs/hooks.ts';
import { criticalPath } from '../../../electron/engine/runs/timeline/critical-path.ts';
import { lanesOf } from '../../../electron/engine/runs/timeline/lanes.ts';
import { awaitsAnswer, Recording } from '../../../renderer/run/player/recording.ts';
import { idlenessOf } from '../../../renderer/run/timeline/analysis.ts';
import { graphOf } from '../../../shared/graph.ts';
import {
  fileOf,
  filesIn,
  formatFacts,
  formatZip,
  libraryWith,
  readJson,
  sampleZip,
  sharedLibrary,
  textOf,
  zipOf,
} from '../../support/library.js';
import { hasReference, reference, root } from '../../support/reference.js';

const facts = readJson(join(root, 'fixtures/sample/expected.json'));
const { run_id: runId, query_id: queryId, statements: statementCounts } = facts.at(-1);
const FCT_RIDES = 'model.pedalpoint.fct_rides';

/** The files of one of the sample's runs, as dbt wrote them. */
function filesOfRun(id) {
  const own = Object.entries(filesIn(sampleZip)).filter(([name]) => name.includes(id));
  return Object.fromEntries(
    own.flatMap(([name, bytes]) =>
      name.endsWith('.zip') ? Object.entries(filesIn(fileOf('run.zip', bytes))) : [],
    ),
  );
}
const resultsIn = (files) => JSON.parse(textOf(files['target/run_results.json'])).results;
const recordingOf = async ({ client }, runId) => new Recording(await client.timeline.get({ runId }));

function expectSound({ timeline, lanes }) {
  for (const { from, to } of [...timeline.stages, ...lanes.flat()]) {
    expect(timeline.from <= from && from <= to && to <= timeline.to).toBe(true);
  }
  const overlapping = lanes.slice(1).flatMap((bars) => bars.filter((bar, at) => bar.from < bars[at - 1]?.to));
  expect(overlapping.map(({ task }) => task.node)).toEqual([]);
  expect(lanes.flat()).toHaveLength(timeline.tasks.flatMap(({ spans }) => spans).length);
}

describe('the sample', () => {
  const library = sharedLibrary(sampleZip);
  let recording;
  beforeAll(async () => {
    recording = await recordingOf(library, runId);
  });

  test("the log's lanes and steps agree with run_results.json", () => {
    expectSound(recording);
    const timed = resultsIn(filesOfRun(queryId)).filter(
      ({ timing, thread_id }) => timing.length && thread_id !== 'main',
    );
    expect(timed.length).toBeGreaterThan(20);
    for (const { unique_id, thread_id, timing } of timed) {
      const task = recording.tasks.get(unique_id);
      expect(thread_id).toContain(`${recording.timeline.lanes[task.spans[0].lane]} `);
      const execute = timing.find(({ name }) => name === 'execute');
      const middle = (Date.parse(execute.started_at) + Date.parse(execute.completed_at)) / 2 + 0.5;
      expect([unique_id, recording.stateOf(task, middle)]).toEqual([unique_id, 'run']);
    }
  });

  test('a message that prints twice falls once in parse and once in compile', async () => {
    const { rows } = await library.client.logs.events({ runId, search: 'fct_rides: rendering' });
    const [parsing, compiling] = rows.map(({ clock }) => clock);
    const task = recording.tasks.get(FCT_RIDES);
    expect(recording.phasesAt(parsing)).toEqual(['parse']);
    expect(recording.phasesAt(compiling)).toContain('compile');
    expect(
      [parsing, compiling, recording.timeline.to].map((clock) => recording.stateOf(task, clock)),
    ).toEqual(['waiting', 'compile', 'ended']);
    expect(recording.timeline.stages.map(({ phase }) => phase)).toEqual(['start', 'parse', 'run', 'finish']);
  });

  test('the log so far ends at the playhead, and steps visit each line', async () => {
    const { timeline } = library.client;
    const moment = { runId, withDebug: false, clock: recording.timeline.from };
    const next = await timeline.step({ ...moment, forward: true });
    const lines = await timeline.logUntil({ ...moment, clock: next, limit: 10 });
    expect(lines.map(({ message }) => message)).toEqual([
      'Running with dbt=1.12.8',
      'Registered adapter: duckdb=1.12.0',
    ]);
    expect(await timeline.step({ ...moment, clock: next, forward: false })).toBe(moment.clock);
    expect(await timeline.step({ ...moment, forward: false })).toBeNull();
  });

  test('the writes are exactly the SQL files that dbt left in target/', async () => {
    const writes = await library.client.timeline.writes({ runId });
    const left = Object.keys(filesOfRun(queryId)).filter((name) =>
      /^target\/(compiled|run)\/.*[^/]$/.test(name),
    );
    expect(
      writes
        .filter(({ node }) => node)
        .map(({ path }) => `target/${path}`)
        .sort(),
    ).toEqual(left.sort());
    expect(writes[0]).toMatchObject({ path: 'manifest.json', isInferred: false });
    expect(writes.at(-1).path).toBe('run_results.json');
  });

  test("a node's statements name its main statement and its hook", async () => {
    const { statements, otherHooks } = await library.client.timeline.statements({ runId, node: FCT_RIDES });
    expect(statements).toHaveLength(statementCounts[FCT_RIDES]);
    expect(statements.filter(({ role }) => role)).toMatchObject([
      { role: 'main', sql: expect.stringMatching(/delete from|merge into/i) },
      {
        role: 'post-hook',
        sql: expect.stringContaining('insert into audit.loads'),
        seconds: expect.any(Number),
      },
    ]);
    expect(otherHooks).toEqual([]);
    const [{ clock, seconds }] = statements;
    const waiting = [-0.1, seconds * 500, seconds * 1000 + 0.1].map((after) =>
      awaitsAnswer(recording.tasks.get(FCT_RIDES), clock + after),
    );
    expect(waiting).toEqual([false, true, false]);
  });

  test('the usual is the median of the other builds in which the node succeeded', () => {
    const others = facts.filter(
      (run) => run.run_id !== runId && run.command === 'build' && run.results[FCT_RIDES] === 'success',
    );
    const times = others
      .map(
        (run) =>
          resultsIn(filesOfRun(run.query_id)).find(({ unique_id }) => unique_id === FCT_RIDES).execution_time,
      )
      .sort((a, b) => a - b);
    expect(times).toHaveLength(3);
    expect(recording.tasks.get(FCT_RIDES).usual).toEqual({ seconds: times[1], runs: 3 });
  });

  test('each node of the critical path ended before the next began', () => {
    const path = recording.timeline.criticalPath.nodes.map((node) => recording.tasks.get(node).spans);
    expect(path.length).toBeGreaterThan(3);
    for (const [at, spans] of path.slice(1).entries())
      expect(spans[0].from).toBeGreaterThanOrEqual(path[at].at(-1).to);
  });

  test('run_results.json alone gives the same lanes, and says that its writes are inferred', async () => {
    const results = filesOfRun(queryId)['target/run_results.json'];
    const alone = await libraryWith(fileOf('results.zip', zipOf({ 'target/run_results.json': results })));
    const bare = await recordingOf(alone, runId);
    expectSound(bare);
    expect(bare.timeline).toMatchObject({ lanes: recording.timeline.lanes, criticalPath: null });
    expect(bare.tasks.get(FCT_RIDES).spans.map(({ phase }) => phase)).toEqual(['compile', 'run']);
    expect(bare.phasesAt(bare.timeline.from)).toEqual([]);
    expect(Math.abs(idlenessOf(bare).share - idlenessOf(recording).share)).toBeLessThan(0.1);
    const writes = await alone.client.timeline.writes({ runId });
    expect(writes).toContainEqual(expect.objectContaining({ path: 'run/…/fct_rides.sql' }));
    expect(writes.filter(({ isInferred }) => !isInferred)).toEqual([]);
  });
});

describe('newer kinds of node', () => {
  const mill = join(root, 'fixtures/mill/mill.zip');
  const library = sharedLibrary(formatZip('microbatch'), mill);
  const batched = { runId: formatFacts['microbatch.zip'].invocations[0].run_id };
  const sound = { runId: readJson(join(root, 'fixtures/mill/expected.json')).sound.run_id };
  const DAILY = 'model.bakery.daily_bakes';
  const mainsOf = async (run, node) =>
    (await library.client.timeline.statements({ ...run, node })).statements
      .filter(({ role }) => role === 'main')
      .map(({ sql }) => sql);

  test('each batch has its own files and main statement', async () => {
    const writes = await library.client.timeline.writes(batched);
    const left = Object.keys(filesIn(formatZip('microbatch'))).filter((name) =>
      /^target\/(compiled|run)\//.test(name),
    );
    expect(writes.flatMap(({ node, path }) => (node ? `target/${path}` : [])).sort()).toEqual(left.sort());
    expect(await mainsOf(batched, DAILY)).toHaveLength(2);
  });

  test("the batch that failed stands for its model's compiled SQL", async () => {
    expect(await library.client.runs.node({ ...batched, node: DAILY })).toMatchObject({
      compiled: { from: 'target/compiled/bakery/models/daily_bakes/daily_bakes_2026-12-02.sql' },
      runSql: { from: 'every statement in the log' },
    });
  });

  test("a batch on another thread is in that thread's lane", async () => {
    const recording = await recordingOf(library, batched.runId);
    expectSound(recording);
    const { spans } = recording.tasks.get(DAILY);
    expect(spans.map(({ lane }) => recording.timeline.lanes[lane])).toEqual([
      'Thread-2',
      'Thread-1',
      'Thread-2',
    ]);
  });

  test("a version's pointer is not its main statement, and is written over its file", async () => {
    const node = 'model.mill.flour.v2';
    expect(await mainsOf(sound, node)).toEqual([expect.stringMatching(/create \w+\s+\S+flour_v2__dbt_tmp/)]);
    expect(await mainsOf(sound, 'function.mill.grams')).toHaveLength(3);
    const writes = (await library.client.timeline.writes(sound)).filter((write) =>
      write.node?.startsWith(node),
    );
    expect(writes.map(({ path }) => path)).toEqual(
      ['compiled', 'run', 'run'].map((folder) => `${folder}/mill/models/flour_v2.sql`),
    );
  });

  test("a unit test's file lies below its YAML file, after those of its inputs", async () => {
    const files = Object.entries(filesIn(join(root, 'fixtures/clinic/clinic.zip'))).filter(([name]) =>
      name.startsWith('broken/'),
    );
    const place = 'clinic/models/schema.yml/models/doubles_fees.sql';
    files.push([`broken/target/run/${place}`, 'select 1']);
    const clinic = await libraryWith(fileOf('broken.zip', zipOf(Object.fromEntries(files))));
    const writes = await clinic.client.timeline.writes({ runId: clinic.report.runToOpen });
    const own = writes.filter(({ node }) => node?.startsWith('unit_test.'));
    expect(own.map(({ path }) => path)).toEqual(['compiled/…/….sql', `compiled/${place}`, `run/${place}`]);
    const { runSql } = await clinic.client.runs.node({ runId: clinic.report.runToOpen, node: own[0].node });
    expect(runSql).toEqual({ text: 'select 1', from: `target/run/${place}` });
  });
});

test.each([
  ['run', 'Main thread'],
  ['compile', 'Thread-2'],
])('in a %s, a project hook is in the lane of %s', (task, lane) => {
  const stretches = [{ phase: 'compile', from: 0, to: 1, opens: 0, closes: 1 }];
  const hook = { node: 'operation.shop.shop-on-run-start-0', thread: 'Thread-2', stretches };
  const { names, spansOf } = lanesOf([hook], false, task);
  expect(names[spansOf(hook)[0].lane]).toBe(lane);
});

test('a killed node is still running when the log stops', async () => {
  const library = await libraryWith(formatZip('killed'));
  const recording = await recordingOf(library, formatFacts['killed.zip'].invocations.at(-1).run_id);
  const [cut, ...others] = recording.timeline.tasks.filter(({ isCutOff }) => isCutOff);
  expect(others).toEqual([]);
  expect(recording.stateOf(cut, recording.timeline.to)).toBe('run');
  expect(recording.laneAt(cut.spans[0].lane, recording.timeline.to)).toMatchObject({ isBusy: true });
  expect(recording.timeline.stages.at(-1).phase).toBe('run');
});

test.each([
  ['fusion-text', { isCoarse: false }, ['compile', 'run']],
  ['fusion-json', { isCoarse: false }, ['compile', 'run']],
  ['console-info', { isCoarse: true, threads: 2 }, [null]],
])('%s names no threads, so its lanes are inferred', async (name, expected, phases) => {
  const library = await libraryWith(formatZip(name));
  const recording = await recordingOf(library, library.report.runToOpen);
  expectSound(recording);
  expect(recording.timeline).toMatchObject({ lanesAreInferred: true, ...expected });
  const { spans } = recording.timeline.tasks.find(({ node }) => node.endsWith('.stg_loaves'));
  expect(spans.map(({ phase }) => phase)).toEqual(phases);
  expect(idlenessOf(recording)).toBeNull();
  expect(recording.timeline.stages.filter(({ phase }) => phase === 'start')).toHaveLength(1);
  const { rows } = await library.client.logs.events({
    runId: library.report.runToOpen,
    search: 'execute is True',
  });
  expect(rows[0].clock).toBeGreaterThanOrEqual(spans[0].from);
  expect(rows[0].clock).toBeLessThanOrEqual(spans[0].to);
});

test("a console's labels find their edges in the project's manifest", async () => {
  const library = await libraryWith(formatZip('json-1.4'), formatZip('console-info'));
  const [runId] = await library.values("select run_id from runs where run_id like 'derived-%'");
  const { criticalPath } = await library.client.timeline.get({ runId });
  expect(criticalPath.nodes.slice(0, 2)).toEqual(['seed main.loaves', 'model main.stg_loaves']);
});

test.skipIf(!hasReference)(
  "Snowflake's query id goes with the main statement, marked as inferred",
  async () => {
    const zip = reference('corpus/sfproj-incremental.zip');
    const library = await libraryWith(zip);
    const [result] = await library.sql(
      "from results where query_id is not null and unique_id like 'model.%' order by unique_id",
    );
    const { statements } = await library.client.timeline.statements({
      runId: result.run_id,
      node: result.unique_id,
    });
    expect(statements.filter(({ queryId }) => queryId)).toMatchObject([
      { role: 'main', queryId: result.query_id, queryIdIsInferred: true },
    ]);
  },
);

test.skipIf(!hasReference)('an undated run borrows the graph that lay beside its log', async () => {
  const library = await libraryWith(
    reference('corpus/sfproj-finance-build.zip'),
    reference('corpus/sfproj-parse-only.zip'),
  );
  const [runId] = await library.values(
    'select run_id from runs where started_at is null order by results desc',
  );
  const { criticalPath } = await library.client.timeline.get({ runId });
  expect(criticalPath.nodes.length).toBeGreaterThan(3);
});

test('in a build, the critical path waits for tests, and passes through nodes that did not run', () => {
  const [a, ephemeral, b, c, check, unit] = [
    'model.p.a',
    'model.p.e',
    'model.p.b',
    'model.p.c',
    'test.p.t',
    'unit_test.p.c.u',
  ];
  const graph = graphOf(
    [a, ephemeral, b, c, check, unit],
    [
      [a, ephemeral],
      [ephemeral, b],
      [b, check],
      [b, c],
      [c, unit],
    ],
  );
  const pathOf = (isBuild, ...times) =>
    criticalPath(
      graph,
      new Map(
        times.map(([node, from, to]) => [
          node,
          { spans: [{ from: from * 1000, to: to * 1000 }], seconds: to - from },
        ]),
      ),
      isBuild,
    );
  const first = [
    [a, 0, 1],
    [b, 1, 2],
  ];
  expect(pathOf(true, ...first, [check, 2, 4], [unit, 2, 5], [c, 5, 9])).toEqual({
    nodes: [a, b, unit, c],
    seconds: 9,
  });
  expect(pathOf(true, ...first, [check, 2, 7], [unit, 2, 5], [c, 7, 11]).nodes).toEqual([a, b, check, c]);
  expect(pathOf(true, ...first, [check, 2, 4], [unit, 4, 5], [c, 5, 9]).nodes).toEqual([
    a,
    b,
    check,
    unit,
    c,
  ]);
  expect(pathOf(false, ...first, [check, 2, 7], [c, 7, 11]).nodes).toEqual([a, b, check]);
  expect(pathOf(false, [a, 0, 3], [b, 1, 2]).nodes).toEqual([a]);
});

test('a function waits for no test, but the model that calls it does', () => {
  const ids = ['model.p.a', 'test.p.t', 'function.p.f', 'model.p.b'];
  const [a, check, f, b] = ids;
  const graph = graphOf(ids, [
    [a, check],
    [a, f],
    [f, b],
  ]);
  const timed = (from, to) => ({ spans: [{ from: from * 1000, to: to * 1000 }], seconds: to - from });
  const times = new Map([
    [a, timed(0, 1)],
    [check, timed(1, 4)],
    [f, timed(4, 5)],
    [b, timed(5, 6)],
  ]);
  expect(criticalPath(graph, times, true).nodes).toEqual([a, check, b]);
});

test('what was rendered while its parent ran adds nothing to the critical path', () => {
  const spans = [
    { from: 0, to: 1000 },
    { from: 3000, to: 5000 },
  ];
  const times = new Map([
    ['a', { seconds: 3, spans: [{ from: 0, to: 3000 }] }],
    ['b', { seconds: 3, spans }],
  ]);
  expect(criticalPath(graphOf(['a', 'b'], [['a', 'b']]), times, false)).toEqual({
    nodes: ['a', 'b'],
    seconds: 5,
  });
});

test.each([
  ['grant select on {{ this }} to role bi', 'GRANT select on db.s.t\n to role bi;', true],
  ['grant select on {{ this }} to role bi', 'grant select on db.s.t to role other', false],
  ['{% if full %}truncate t{% else %}vacuum t{% endif %}', 'vacuum t', true],
  ["delete from log; insert into log values ('{{ this }}')", "insert into log values ('t');", true],
  ['{{ unknown_macro() }}', 'select 1', false],
  ["{# why #} {{ log('x', info=true) }} vacuum {{ this }}", 'vacuum t', true],
  ["{{ log('x') }}{{ unknown_macro() }}", 'select 1', false],
  ['analyze {{ this }}', 'analyze "db"."s"."t"', true],
  ['drop {{ thing }}', 'drop table t__dbt_backup', false],
])('the hook %j and the statement %j match: %s', (hook, statement, expected) => {
  expect(hookProduces(hook, new Map(), statement)).toBe(expected);
});

test.skipIf(!hasReference)('each file that dbt 2.0 is said to have written is in its target/', async () => {
  const zip = reference('corpus/fusion-sf-build.zip');
  const { client, values } = await libraryWith(zip);
  const [runId] = await values("select run_id from runs where command = 'build'");
  const paths = (await client.timeline.writes({ runId })).map(({ path }) => `target/${path}`);
  expect(paths.filter((path) => path.includes('/generic_tests/')).length).toBeGreaterThan(0);
  expect(Object.keys(filesIn(zip))).toEqual(expect.arrayContaining(paths));
});
