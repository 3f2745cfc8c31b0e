import { hash } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { beforeAll, describe, expect, test } from 'vitest';
import { listsOpenFiles, openFilesIn, tempFolder } from '../../support/folders.js';
import {
  fileOf,
  filesIn,
  folderOf,
  formatZip,
  libraryAt,
  libraryWith,
  openLibrary,
  sampleZip,
  textOf,
} from '../../support/library.js';

const archive = formatZip('daily-2');
const VIEWS = ['runs', 'nodes', 'edges', 'results', 'log_events', 'statements'];
const everything = (library) => Promise.all(VIEWS.map((view) => library.sql(`from ${view} order by all`)));
const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

const partsOf = (folder) => ({
  folder,
  index: join(folder, 'index.duckdb'),
  journal: join(folder, 'journal.jsonl'),
});

/** A library on disk that has been filled and closed. */
async function closedLibrary(fill, folder = join(tempFolder(), 'library')) {
  const library = libraryAt({ library: folder });
  await fill(library);
  const held = await everything(library);
  await library.close();
  return { ...partsOf(folder), held };
}

let usual;
beforeAll(async () => {
  const parent = mkdtempSync(join(tmpdir(), 'runback-test-'));
  usual = await closedLibrary(
    (library) => library.import(archive, formatZip('console-info')),
    join(parent, 'library'),
  );
  return () => rmSync(parent, { recursive: true });
});

function copyOfUsual() {
  const folder = join(tempFolder(), 'library');
  cpSync(usual.folder, folder, { recursive: true });
  return { ...partsOf(folder), held: usual.held };
}

test('keeps originals byte for byte, in a folder that only its owner can read', () => {
  const { folder } = usual;
  const sha256 = hash('sha256', readFileSync(archive));
  expect(
    readFileSync(join(folder, 'originals', sha256.slice(0, 2), sha256)).equals(readFileSync(archive)),
  ).toBe(true);
  if (process.platform !== 'win32') expect(statSync(folder).mode & 0o777).toBe(0o700);
});

test('chains each line of the journal to the one before', () => {
  const lines = readFileSync(usual.journal, 'utf8').trimEnd().split('\n');
  const entries = lines.map((line) => JSON.parse(line));
  expect(entries.map(({ type }) => type)).toEqual(['created', 'imported', 'imported']);
  expect(entries.map(({ previous }) => previous)).toEqual([
    null,
    ...lines.slice(0, -1).map((line) => hash('sha256', line)),
  ]);
  expect(entries[0].format).toBe(1);
  expect(entries[2]).toMatchObject({ origin: archive, at: expect.stringMatching(/Z$/) });
});

test('adds nothing for an archive that it has, under any name', async () => {
  const { folder, held, journal } = copyOfUsual();
  const before = readFileSync(journal, 'utf8');
  const library = openLibrary({ library: folder });
  const report = await library.import(archive, fileOf('copy.zip', readFileSync(archive)));
  expect(report).toMatchObject({ imported: [], skipped: [{}, {}], runToOpen: expect.any(String) });
  expect(await everything(library)).toEqual(held);
  expect(readFileSync(journal, 'utf8')).toBe(before);
});

describe('rebuilds the same index, derived ids included, when it', () => {
  const scramble = (index, from) => writeFileSync(index, readFileSync(index).fill(0xa5, from));
  test.each(
    Object.entries({
      'is deleted': (index) => rmSync(index),
      'is cut': (index) => truncateSync(index, 300_000),
      'is overwritten': (index) => scramble(index, 0),
      'is damaged where only a query looks': (index) => {
        const bytes = readFileSync(index);
        // DuckDB's blocks are 256 KB, after 12 KB of headers; the first holds the catalog.
        for (let block = 12_288 + 262_144; block < bytes.length; block += 262_144) bytes[block + 5000] ^= 1;
        writeFileSync(index, bytes);
      },
      'is from another version': async (index) => {
        const instance = await DuckDBInstance.create(index);
        const connection = await instance.connect();
        await connection.run("update store.meta set value = 'older'; delete from store.events");
        connection.closeSync();
        instance.closeSync();
      },
    }),
  )('%s', async (_, damage) => {
    const { folder, held, index } = copyOfUsual();
    await damage(index);
    expect(await everything(openLibrary({ library: folder }))).toEqual(held);
  });
});

test('reports its progress while it rebuilds', async () => {
  const { folder, index } = copyOfUsual();
  rmSync(index);
  const steps = [];
  for await (const { rebuilding, revision } of await openLibrary({
    library: folder,
  }).client.library.watch()) {
    if (rebuilding) steps.push(rebuilding.total);
    if (revision > 0) break;
  }
  expect(new Set(steps)).toEqual(new Set([2]));
});

test('opens the rest when an original is lost, and says which', async () => {
  const { folder, index } = copyOfUsual();
  rmSync(
    filesBelow(join(folder, 'originals')).find((path) => statSync(path).size === statSync(archive).size),
  );
  rmSync(index);
  expect(await openLibrary({ library: folder }).client.library.archives()).toMatchObject([
    { name: 'daily-2.zip', runs: 0, gaps: [expect.stringContaining('cannot be read')] },
    { name: 'console-info.zip', runs: 1 },
  ]);
});

test('an original that was changed is not believed, and importing it again restores it', async () => {
  const { folder, held, index } = copyOfUsual();
  for (const path of filesBelow(join(folder, 'originals')))
    writeFileSync(path, readFileSync(formatZip('killed')));
  rmSync(index);
  const library = openLibrary({ library: folder });
  expect(await library.values('select count(*) from runs')).toEqual([0]);
  const { skipped } = await library.import(archive, formatZip('console-info'));
  expect(skipped).toMatchObject([{ restored: true }, { restored: true }]);
  expect(await everything(library)).toEqual(held);
});

test('drops a line that a crash cut off, and goes on', async () => {
  const { folder, journal } = copyOfUsual();
  appendFileSync(journal, '{"at":"2026-01-01T00:00:00.000Z","type":"imp');
  await openLibrary({ library: folder }).import(formatZip('killed'));
  expect(
    readFileSync(journal, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).type),
  ).toEqual(['created', 'imported', 'imported', 'imported']);
});

test.each([
  ['a path in place of a hash', (text) => text.replace('"sha256":"', '$&../'), /Line 2 of .* is damaged/],
  ['a damaged journal', (text) => text.replace('"imported"', '"imp'), /Line 2 of .* is damaged/],
  ['a newer format', (text) => text.replace('"format":1', '"format":2'), /format 2, from a newer Runback/],
])('refuses %s and changes nothing', async (_, change, reason) => {
  const { folder, journal } = copyOfUsual();
  writeFileSync(journal, change(readFileSync(journal, 'utf8')));
  const contents = () => filesBelow(folder).map((path) => hash('sha256', readFileSync(path)));
  const before = contents();
  await expect(openLibrary({ library: folder }).client.runs.list({})).rejects.toThrow(reason);
  expect(contents()).toEqual(before);
});

test('does not adopt a folder that holds something else', async () => {
  const folder = folderOf({ 'staging/thesis.txt': 'years of work' });
  await expect(openLibrary({ library: folder }).import(archive)).rejects.toThrow('is not a Runback library');
  expect(filesBelow(folder)).toEqual([join(folder, 'staging/thesis.txt')]);
});

test('removal names the runs that go, and leaves no trace of them but the record', async () => {
  const mark = 'Zq8#onlyInThisArchive';
  const files = filesIn(formatZip('daily-2'));
  const marked = folderOf({
    ...files,
    'logs/dbt.log': `${textOf(files['logs/dbt.log'])}23:00:00.000000 [info ] [${mark.slice(0, 10)}]: ${mark}\n`,
  });
  const { folder } = await closedLibrary((library) => library.import(formatZip('daily-1'), marked));
  const holdingMark = () =>
    filesBelow(folder).filter((path) => readFileSync(path).includes(mark.slice(0, 10)));
  expect(holdingMark()).toHaveLength(2);

  const library = libraryAt({ library: folder });
  const archive = (await library.client.library.archives()).find(({ runs }) => runs === 2);
  expect(await library.client.library.runsOnlyIn(archive)).toHaveLength(1);
  const earlier = (await library.client.library.archives()).find(({ runs }) => runs === 1);
  // The later zip has the first run's log, but not its artifacts.
  expect(
    await Promise.all([earlier, archive].map((one) => library.client.library.runsPartlyIn(one))),
  ).toEqual([1, 0]);
  await library.client.library.remove(archive);
  expect(await everything(library)).toEqual(await everything(await libraryWith(formatZip('daily-1'))));
  await library.close();
  expect(holdingMark()).toEqual([]);
  expect(readFileSync(join(folder, 'journal.jsonl'), 'utf8')).toContain(
    `"type":"removed","archiveId":"${archive.archiveId}"`,
  );
});

test('a cancelled import leaves nothing behind, and the next one works', async () => {
  const folder = join(tempFolder(), 'library');
  const library = openLibrary({ library: folder });
  const cancel = new AbortController();
  const importing = async () => {
    for await (const { progress } of await library.client.library.import(
      { paths: [sampleZip] },
      { signal: cancel.signal },
    )) {
      if (progress.step.startsWith('Copying')) cancel.abort();
    }
  };
  await expect(importing()).rejects.toThrow(/abort/i);
  expect(await library.client.library.archives()).toEqual([]);
  expect(['incoming', 'staging'].flatMap((name) => readdirSync(join(folder, name)))).toEqual([]);
  expect((await library.import(sampleZip)).imported).toHaveLength(1);
});

test('renames, splits and merges of projects survive a rebuild, and a merge takes later runs along', async () => {
  const { folder, held, index } = await closedLibrary(async (library) => {
    const { client } = library;
    await library.import(sampleZip, formatZip('daily-1'));
    await client.projects.rename({ projectId: 'pedalpoint/duckdb', name: 'Bikes' });
    await client.projects.split({
      name: 'Docs',
      runIds: await library.values("select run_id from runs where command = 'docs generate'"),
    });
    await client.projects.merge({ from: 'bakery/duckdb', into: 'pedalpoint/duckdb' });
    await library.import(formatZip('daily-2'));
    expect(await library.pairs('select project, count(*) from runs group by all')).toEqual({
      Bikes: 9,
      Docs: 1,
    });
  });
  rmSync(index);
  expect(await everything(openLibrary({ library: folder }))).toEqual(held);
});

test('the sample is a project apart from any real one of its name', async () => {
  const library = await libraryWith(
    fileOf(
      'manifest.json',
      JSON.stringify({
        metadata: {
          dbt_schema_version: '/manifest/v12.json',
          project_name: 'pedalpoint',
          adapter_type: 'duckdb',
        },
        nodes: {},
      }),
    ),
  );
  for await (const _ of await library.client.library.importSample());
  const [real, sample] = await library.client.projects.list();
  expect([real, sample]).toMatchObject([
    { sample: false, runs: 1 },
    { sample: true, runs: 8 },
  ]);
  await expect(
    library.client.projects.merge({ from: sample.projectId, into: real.projectId }),
  ).rejects.toThrow('cannot be merged');
});

test('saved work is kept by name, and erased when it is removed', async () => {
  const named = { kind: 'scenario', name: 'prices' };
  const { folder } = await closedLibrary(async ({ client }) => {
    await client.work.save({ ...named, text: 'first' });
    await client.work.save({ ...named, text: 'second' });
  });
  const { work } = openLibrary({ library: folder }).client;
  expect([await work.list(named), await work.read(named)]).toMatchObject([[{ name: 'prices' }], 'second']);
  await work.remove(named);
  expect(filesBelow(join(folder, 'originals'))).toEqual([]);
});

test('a temporary library is deleted when it closes', async () => {
  const library = libraryAt({ temporary: true });
  await library.import(sampleZip);
  const { value: state } = await (await library.client.library.watch()).next();
  expect(existsSync(state.folder)).toBe(true);
  await library.close();
  expect(existsSync(state.folder)).toBe(false);
});

test('switches to another library, and stays where it is if that cannot be opened', async () => {
  const { folder } = copyOfUsual();
  const library = openLibrary({ library: join(tempFolder(), 'other') });
  expect(await library.values('select count(*) from runs')).toEqual([0]);
  await library.client.library.open({ folder });
  await expect(library.client.library.open({ folder: folderOf({ 'a.txt': '' }) })).rejects.toThrow(
    'not a Runback library',
  );
  expect(await library.values('select count(*) from runs')).toEqual([3]);
});

test('work that is being saved as the library closes is kept', async () => {
  const folder = join(tempFolder(), 'library');
  const [first, work] = [libraryAt({ library: folder }), { kind: 'scenario', name: 'last words' }];
  await first.client.work.list(work);
  const saving = first.client.work.save({ ...work, text: 'kept' });
  await setImmediate();
  await first.close();
  await saving;
  const second = libraryAt({ library: folder });
  expect(await second.client.work.read(work)).toBe('kept');
  await second.close();
});

test.runIf(listsOpenFiles)('a closed library has no file open, which Windows could not remove', async () => {
  const folder = tempFolder();
  const library = libraryAt({ library: folder });
  const { runToOpen: runId } = await library.import(archive);
  await library.client.files.list({ runId, wholeArchive: true, offset: 0, limit: 1 });
  await library.close();
  expect(openFilesIn(folder)).toEqual([]);
});
