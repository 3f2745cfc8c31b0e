import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../../../support/folders.js';
import { filesIn, libraryWith, sampleZip, sharedLibrary } from '../../../support/library.js';
import { root } from '../../../support/reference.js';
import { replayTables, testReplayer } from '../../../support/replay.js';
import { asCsv } from '../check/recorded-tables.js';

const STORED = { level: 0 };
const PLANS = 'snapshot.pedalpoint.plans_history';
const BIKES = 'snapshot.pedalpoint.bikes_history';
const recorded = JSON.parse(readFileSync(join(root, 'fixtures/sample/expected.json'), 'utf8'));
const builds = recorded.filter((run) => run.command === 'build' && run.statements[PLANS]);
const runIds = builds.map((run) => run.run_id);
const runId = runIds.at(-1);

async function snapshotsIn(path) {
  const { client, report } = await libraryWith(path);
  expect(report.refused).toEqual([]);
  // Not the router itself, which would pass for a promise.
  const { onSeeds, history } = client.archivedSnapshots;
  return { onSeeds, history };
}

/** The sample with the text of some files in one run's zip changed, or that zip `alone`. */
function alteredSample(run, change, { alone = false } = {}) {
  const outer = filesIn(sampleZip);
  const name = Object.keys(outer).find((path) => path.includes(run.query_id) && path.endsWith('.zip'));
  const files = Object.entries(unzipSync(outer[name])).map(([path, bytes]) => {
    const text = change(path, Buffer.from(bytes).toString());
    return [path, text === undefined ? bytes : Buffer.from(text)];
  });
  const path = join(tempFolder(), 'altered.zip');
  writeFileSync(
    path,
    zipSync({ ...(alone ? {} : outer), [name]: zipSync(Object.fromEntries(files), STORED) }, STORED),
  );
  return snapshotsIn(path);
}

const sample = sharedLibrary(sampleZip).client.archivedSnapshots;

const sorted = ({ columns, rows }) => ({ columns, rows: rows.map((row) => JSON.stringify(row)).sort() });
const realTables = (uniqueId) => builds.map((run) => sorted(run.snapshots[uniqueId]));
const replayed = async ({ input }) =>
  (await replayTables(await testReplayer({ input }), input.scenario)).map(sorted);

describe('the replay on seeds', () => {
  test("gives the timestamp snapshot's real table after every run", async () => {
    const replay = await sample.onSeeds({ runId, uniqueId: PLANS });
    expect(replay).toMatchObject({ frameRunIds: runIds, leftOut: [], inferredClocks: 0, notes: [] });
    expect(await replayed(replay)).toEqual(realTables(PLANS));
  });

  test("gives the check snapshot's real versions, at clocks that it calls inferred", async () => {
    const replay = await sample.onSeeds({ runId, uniqueId: BIKES });
    expect(replay.inferredClocks).toBe(builds.length);
    const timeless = ({ rows }) =>
      rows.map((row) => row.replace(/"[0-9a-f]{32}"|(?<=\d\d:\d\d):[\d.]+/g, '')).sort();
    expect((await replayed(replay)).map(timeless)).toEqual(realTables(BIKES).map(timeless));
  });

  test("gives the check snapshot's real ids too, once an export supplies the clocks", async () => {
    const path = join(tempFolder(), 'bikes.csv');
    writeFileSync(path, asCsv(builds.at(-1).snapshots[BIKES]));
    const replay = await sample.onSeeds({ runId, uniqueId: BIKES, realTable: { paths: [path] } });
    expect(replay.inferredClocks).toBe(0);
    expect(replay.input.scenario.frames.at(-1).actual).toBe('bikes.csv');
    expect(await replayed(replay)).toEqual(realTables(BIKES));
  });

  test('leaves out a run whose seed does not match its checksum', async () => {
    const altered = await alteredSample(builds.at(-1), (path, text) =>
      path.endsWith('seeds/raw_bikes.csv') ? text.replace('classic', 'cargo') : undefined,
    );
    const { frameRunIds, leftOut } = await altered.onSeeds({ runId, uniqueId: BIKES });
    expect(frameRunIds).toEqual(runIds.slice(0, -1));
    expect(leftOut).toMatchObject([{ runId, reason: expect.stringContaining('matches the checksum') }]);
  });

  test('leaves out a run whose SQL the masker changed', async () => {
    const altered = await alteredSample(
      builds.at(-1),
      (path, text) => {
        if (!path.endsWith('target/manifest.json')) return undefined;
        const manifest = JSON.parse(text);
        manifest.nodes['model.pedalpoint.stg_bikes'].compiled_code =
          "select * from raw_bikes where token = 'a'";
        return JSON.stringify(manifest);
      },
      { alone: true },
    );
    const { leftOut } = await altered.onSeeds({ runId, uniqueId: BIKES });
    expect(leftOut).toMatchObject([{ runId, reason: expect.stringContaining('is masked') }]);
  });

  test('replays a snapshot that outlived `--fail-fast`, which its result calls skipped', async () => {
    const skip = { status: 'skipped', message: 'Skipping due to fail_fast', timing: [] };
    const altered = await alteredSample(
      builds.at(-1),
      (path, text) => {
        if (!path.endsWith('run_results.json')) return undefined;
        const file = JSON.parse(text);
        Object.assign(
          file.results.find((result) => result.unique_id === BIKES),
          skip,
        );
        return JSON.stringify(file);
      },
      { alone: true },
    );
    expect(await altered.history({ runId, uniqueId: BIKES })).toMatchObject([{ runId, status: 'success' }]);
    const { frameRunIds, notes } = await altered.onSeeds({ runId, uniqueId: BIKES });
    expect([frameRunIds, notes]).toEqual([[runId], [expect.stringContaining('starts from no table')]]);
  });

  test("translates a Snowflake run's SQL, and says so", async () => {
    const altered = await alteredSample(
      builds.at(-1),
      (path, text) => {
        if (path.endsWith('dbt.log')) return text.replaceAll('duckdb', 'snowflake');
        if (!path.endsWith('target/manifest.json')) return undefined;
        const manifest = JSON.parse(text);
        manifest.metadata.adapter_type = 'snowflake';
        manifest.nodes['model.pedalpoint.stg_bikes'].compiled_code =
          "select id as bike_id, iff(kind = 'cargo', null, kind) as kind, concat(status, kind) as status from ANALYTICS.raw.raw_bikes qualify row_number() over (order by id) = 1";
        return JSON.stringify(manifest);
      },
      { alone: true },
    );
    const { input, notes } = await altered.onSeeds({ runId, uniqueId: BIKES });
    expect(input.scenario.frames.at(-1).rows).toEqual([
      { bike_id: 'B-101', kind: 'classic', status: 'in_serviceclassic' },
    ]);
    expect(notes.join()).toMatch(/written for snowflake.*starts from no table/);
  });

  test.each([
    ['incremental', (node) => Object.assign(node.config, { materialized: 'incremental' }), 'earlier runs'],
    [
      'reading a file',
      (node) => Object.assign(node, { compiled_code: "from read_csv('x.csv')" }),
      'disabled',
    ],
  ])('names an upstream model that is %s', async (_, change, cause) => {
    const altered = await alteredSample(builds.at(-1), (path, text) => {
      if (!path.endsWith('target/manifest.json')) return undefined;
      const manifest = JSON.parse(text);
      change(manifest.nodes['model.pedalpoint.stg_bikes']);
      return JSON.stringify(manifest);
    });
    const { leftOut } = await altered.onSeeds({ runId, uniqueId: BIKES });
    expect(leftOut.map(({ reason }) => reason)).toEqual([expect.stringMatching(`stg_bikes.*${cause}`)]);
  });
});

describe('the logged SQL', () => {
  const stepsIn = async (index) =>
    (await sample.steps({ runId: runIds[index], uniqueId: BIKES })).filter(({ kind }) => kind !== 'inspect');
  const rowsAfter = (index) => builds[index].snapshots[BIKES].rows.length;

  test('a first run only creates the table', async () => {
    expect(await stepsIn(0)).toMatchObject([{ kind: 'create', reported: `${rowsAfter(0)} rows stored` }]);
  });

  test('a later run stages, writes and cleans up', async () => {
    const [stage, write, clean] = await stepsIn(1);
    expect(stage.parts.map(({ sql }) => sql.trim().split(' ')[0]).slice(-3)).toEqual([
      'insertions',
      'updates',
      'deletes',
    ]);
    expect(write.reported).toBe(`${rowsAfter(1) - rowsAfter(0)} rows inserted`);
    expect(write.parts.map(({ title }) => title)).toEqual(['Close', 'Insert']);
    expect(clean.kind).toBe('clean');
  });
});

test('the history has the runs that executed the snapshot, and flags a changed config', async () => {
  const altered = await alteredSample(builds.at(-1), (path, text) =>
    path.endsWith('target/manifest.json') ? text.replaceAll('"invalidate"', '"new_record"') : undefined,
  );
  const history = await altered.history({ runId, uniqueId: BIKES });
  expect(history.map((run) => run.runId)).toEqual(runIds);
  expect(history.map((run) => run.createdTable)).toEqual(runIds.map((_, index) => index === 0));
  expect(history.flatMap((run) => run.configChanges)).toEqual([
    { key: 'hard_deletes', before: 'invalidate', after: 'new_record' },
  ]);
  expect(
    history.filter((run) => run.queryChanged || run.comparisonChanged || run.overlaps.length > 0),
  ).toEqual([]);
});

test('two runs that executed the snapshot at once are flagged', async () => {
  const outer = filesIn(sampleZip);
  const name = Object.keys(outer).find((path) => path.includes(builds[1].query_id) && path.endsWith('.zip'));
  const twinId = '00000000-0000-4000-8000-000000000000';
  const twin = Object.entries(unzipSync(outer[name])).map(([path, bytes]) => [
    `twin/${path}`,
    Buffer.from(Buffer.from(bytes).toString().replaceAll(runIds[1], twinId)),
  ]);
  const path = join(tempFolder(), 'twins.zip');
  writeFileSync(path, zipSync({ 'first.zip': outer[name], ...Object.fromEntries(twin) }));
  const history = await (await snapshotsIn(path)).history({ runId: twinId, uniqueId: BIKES });
  expect(Object.fromEntries(history.map((run) => [run.runId, run.overlaps]))).toEqual({
    [twinId]: [runIds[1]],
    [runIds[1]]: [twinId],
  });
});
