import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { tempFolder } from '../../support/folders.js';
import {
  fileOf,
  filesIn,
  folderOf,
  libraryAt,
  libraryWith,
  sampleZip,
  textOf,
  under,
  zipOf,
} from '../../support/library.js';
import { hasReference, reference } from '../../support/reference.js';
import { asCsv, eventRows, historyRow, OBJECT, queryId, sampleRuns } from './exports.js';

const [deploy, firstBuild, failedTest, failedParse, failedModel, mended, docs, lastBuild] = sampleRuns;
const stage = filesIn(sampleZip);
const zipOfRun = (run) => stage[`results/query_id_${run.query_id}/dbt_artifacts.zip`];
const filesOf = (run, pattern) =>
  Object.fromEntries(Object.entries(unzipSync(zipOfRun(run))).filter(([path]) => pattern.test(path)));
const inStage = (run, files, object = OBJECT) => under(`${object}/results/query_id_${run.query_id}`, files);
const RESULTS = /^(target|logs)\//;
const PROJECT = /^(?!target\/|logs\/)/;
const located = async ({ client }, lookup, more) =>
  (await client.stages.locate({ lookup, ...more })).run?.runId ?? null;

describe("the sample's stage", () => {
  const gone = queryId(1);
  const folder = mkdtempSync(join(tmpdir(), 'runback-test-'));
  let library;
  beforeAll(async () => {
    library = libraryAt();
    const history = [
      historyRow(firstBuild.query_id, { QUERY_END_TIME: '2026-12-14 09:21:00 Z' }),
      historyRow(gone, {
        QUERY_START_TIME: '2026-12-18 06:00:00 Z',
        QUERY_END_TIME: '2026-12-18 06:01:00 Z',
      }),
    ];
    const exports = join(folder, 'exports.zip');
    writeFileSync(exports, zipOf({ 'history.csv': asCsv(history), 'events.csv': asCsv(eventRows(gone)) }));
    await library.import(sampleZip, exports);
  });
  afterAll(async () => {
    await library.close();
    rmSync(folder, { recursive: true });
  });

  test('lists each query once, with or without its files', async () => {
    const [project, ...others] = await library.client.stages.projects();
    expect(others).toEqual([]);
    expect(project).toMatchObject({ objectName: OBJECT, entries: sampleRuns.length + 1 });
    const found = async (search) =>
      (await library.client.stages.results({ projectId: project.projectId, search })).rows.map(
        ({ id }) => id,
      );
    expect(await found('deploy')).toEqual([deploy.query_id]);
    expect(await found('no files')).toEqual([gone]);
    expect(
      await library.client.stages.query({ id: `snow://dbt/${OBJECT}/results/query_id_${gone}/` }),
    ).toMatchObject({
      runId: null,
      execution: { state: 'SUCCESS' },
      target: null,
      eventLines: 2,
      eventSpans: 1,
    });
  });

  test('answers the lookups with their default commands, and never with a deploy', async () => {
    expect(await located(library, 'last')).toBe(lastBuild.run_id);
    expect(await located(library, 'last-failed', { project: OBJECT.toLowerCase() })).toBe(lastBuild.run_id);
    expect(await located(library, 'last-successful', { project: 'pedalpoint' })).toBe(docs.run_id);
    expect(await located(library, 'last-successful', { project: 'dbt.pedalpoint' })).toBe(docs.run_id);
    expect(await located(library, 'last-successful', { commands: 'Run, BUILD' })).toBe(mended.run_id);
    expect(await located(library, 'last', { commands: 'compile' })).toBe(null);
    expect(await located(library, 'last', { targetPath: './target/' })).toBe(lastBuild.run_id);
    expect(await located(library, 'last', { targetPath: 'other' })).toBe(null);
    const { notes } = await library.client.stages.locate({ lookup: 'last' });
    expect(notes).toEqual([expect.stringContaining(gone)]);
    await expect(located(library, 'last', { commands: 'docs' })).rejects.toThrow('not a dbt command');
    await expect(located(library, 'last', { project: 'nothing' })).rejects.toThrow('no project "nothing"');
  });

  test("writes a run's target/ as dbt wrote it, and overwrites nothing", async () => {
    const folder = join(tempFolder(), 'state');
    const wanted = filesOf(failedModel, /^target\/.*\.(json|sql|csv)$/);
    const write = (id, to) => library.client.stages.writeTarget({ id, folder: to });
    expect(await write(failedModel.query_id, folder)).toEqual({
      folder,
      files: Object.keys(wanted).length,
      notes: [],
    });
    for (const [path, bytes] of Object.entries(wanted)) {
      expect(readFileSync(join(folder, path.replace('target/', '')), 'utf8')).toBe(textOf(bytes));
    }
    await expect(write(mended.query_id, folder)).rejects.toThrow('not empty');
    await expect(write(failedParse.query_id, `${folder}2`)).rejects.toThrow('nothing in target/');
    await expect(write(gone, `${folder}2`)).rejects.toThrow('no files');
    expect(existsSync(`${folder}2`)).toBe(false);
  });
});

test('counts a failed parse only where leftovers fill its target/, and says whose they are', async () => {
  const library = await libraryWith(
    folderOf({
      ...inStage(failedTest, filesOf(failedTest, RESULTS)),
      ...inStage(failedParse, { ...filesOf(failedTest, /^target\//), ...filesOf(failedParse, /^logs\//) }),
      ...inStage(firstBuild, filesOf(firstBuild, RESULTS), 'CITY.%22dev%2E1%22.PEDALPOINT'),
    }),
  );
  await expect(located(library, 'last')).rejects.toThrow('several projects');
  expect(await located(library, 'last', { project: 'CITY."dev.1".PEDALPOINT' })).toBe(firstBuild.run_id);
  const { run, location, notes } = await library.client.stages.locate({
    lookup: 'last-failed',
    project: OBJECT,
  });
  expect(run.runId).toBe(failedParse.run_id);
  expect(location).toBe(`snow://dbt/${OBJECT}/results/query_id_${failedParse.query_id}/target/`);
  expect(notes).toContain(`Its manifest.json is a leftover: run ${failedTest.run_id.slice(0, 8)} wrote it.`);
});

test("goes by Snowflake's word on a run, and says where dbt's differs", async () => {
  const row = historyRow(mended.query_id, {
    STATE: 'UNHANDLED ERROR',
    WAREHOUSE_NAME: undefined,
    WAREHOUSE: 'W',
  });
  const { client } = await libraryWith(
    folderOf({ ...inStage(mended, filesOf(mended, RESULTS)), 'history.json': JSON.stringify([row]) }),
  );
  expect(await client.stages.locate({ lookup: 'last-failed' })).toMatchObject({
    run: { runId: mended.run_id },
    notes: ["Snowflake's history gives this run as error, and dbt's own files as success."],
  });
  expect(await client.stages.query({ id: mended.query_id })).toMatchObject({ mayBeCreator: true });
  expect(await client.runs.get({ runId: mended.run_id })).toMatchObject({ userName: null });
});

test("takes a compile for a deploy only with the project in Snowflake's own zip", async () => {
  const isDeploy = async (path) => (await (await libraryWith(path)).values('select deploy from runs'))[0];
  expect(await isDeploy(fileOf('dbt_artifacts (1).zip', zipOfRun(deploy)))).toBe(true);
  expect(await isDeploy(fileOf('my-project.zip', zipOfRun(deploy)))).toBe(false);
  expect(await isDeploy(folderOf(inStage(deploy, filesOf(deploy, RESULTS))))).toBe(false);
});

test('masks what it writes, and keeps it inside the folder', async () => {
  const files = {
    ...filesOf(mended, /^target\/manifest.json$/),
    'target/run/stage.sql': "create stage s credentials = (aws_secret_key = 'hunter2hunter2')",
    'target/compiled/../../../outside.sql': 'select 1',
    'target/graph.gpickle': 'a pickle',
  };
  const library = await libraryWith(fileOf('dbt_artifacts.zip', zipOf(files)));
  const parent = tempFolder();
  const { notes } = await library.client.stages.writeTarget({
    id: mended.run_id,
    folder: join(parent, 'state'),
  });
  expect(readdirSync(parent)).toEqual(['state']);
  expect(readdirSync(join(parent, 'state'))).toEqual(['compiled', 'manifest.json', 'run']);
  expect(readFileSync(join(parent, 'state/run/stage.sql'), 'utf8')).not.toContain('hunter2');
  expect(notes).toEqual([expect.stringContaining('masked in 1 file')]);
});

test("keeps a project's live files, whose seeds then serve snapshot replay", async () => {
  const library = await libraryWith(folderOf(inStage(firstBuild, filesOf(firstBuild, RESULTS))));
  const replay = () =>
    library.client.archivedSnapshots.onSeeds({
      runId: firstBuild.run_id,
      uniqueId: 'snapshot.pedalpoint.plans_history',
    });
  expect((await replay()).frameRunIds).toEqual([]);

  const project = filesOf(deploy, PROJECT);
  const live = folderOf(under(`${OBJECT}/versions/live`, { ...project, 'profiles.yml': 'password: x' }));
  expect(await library.import(live)).toMatchObject({
    refused: [],
    imported: [{ name: `${OBJECT}/versions/live`, liveStages: 1 }],
  });
  await library.import(fileOf('old.zip', zipOf(under('CITY.DBT.OLD/versions/VERSION$2', project))));
  expect((await replay()).frameRunIds).toEqual([firstBuild.run_id]);

  const [current, old] = await library.client.stages.projects();
  expect(current).toMatchObject({ objectName: OBJECT, entries: 1, liveCopies: [{ version: 'live' }] });
  expect(old).toMatchObject({
    objectName: 'CITY.DBT.OLD',
    entries: 0,
    liveCopies: [{ version: 'VERSION$2' }],
  });
  const { rows } = await library.client.stages.liveFiles(current.liveCopies[0]);
  expect(rows.map(({ name }) => name)).toEqual(Object.keys(project).sort());
});

test('keeps the projects in the subfolders of a quoted object as one copy of its live files', async () => {
  const files = {
    'a/dbt_project.yml': 'name: a',
    'a/seeds/x.csv': 'id\n1\n',
    'b/dbt_project.yml': 'name: b',
  };
  const { client } = await libraryWith(folderOf(under('CITY.DBT.%22shop%22/versions/live', files)));
  const projects = await client.stages.projects();
  expect(projects).toMatchObject([{ objectName: 'CITY.DBT."shop"', liveCopies: [{ version: 'live' }] }]);
  const { rows } = await client.stages.liveFiles(projects[0].liveCopies[0]);
  expect(rows.map(({ name }) => name)).toEqual(Object.keys(files));
});

test.skipIf(!hasReference)('tells target paths apart in the reference sample', async () => {
  const library = await libraryWith(reference('samples/results-stage.zip'));
  const commandLine = async (targetPath) =>
    (await library.client.stages.locate({ lookup: 'last', targetPath })).run.commandLine;
  expect(await commandLine('target_ci')).toContain('--target-path target_ci');
  expect(await commandLine('target')).not.toContain('--target-path');
});

test("refuses a prefix that fits one query and another query's run", async () => {
  const { client } = await libraryWith(folderOf(inStage(firstBuild, filesOf(firstBuild, RESULTS))));
  const { runId } = await client.stages.query({ id: firstBuild.query_id });
  const prefix = runId.slice(0, 8);
  const alike = `${prefix}-0000-0000-0000-000000000000`;
  const paths = [fileOf('history.csv', asCsv([historyRow(alike)]))];
  for await (const _ of await client.library.import({ paths }));
  await expect(client.stages.query({ id: prefix })).rejects.toThrow(`query ${alike} and run ${runId}`);
  expect((await client.stages.query({ id: runId })).runId).toBe(runId);
});
