import { hash, randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startTestEngine } from './engine.js';
import { tempFolder } from './folders.js';
import { root } from './reference.js';

export const sampleZip = join(root, 'fixtures/sample/sample.zip');
export const formatZip = (name) => join(root, 'fixtures/formats', `${name}.zip`);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
export const formatFacts = readJson(join(root, 'fixtures/formats/expected.json'));

/** A real engine with a library, and short ways to fill and query it. */
export function libraryAt(choice) {
  const engine = startTestEngine(choice);
  const { client } = engine;
  async function sql(text) {
    const objects = [];
    for await (const { columns, rows } of await client.sql.query({ sql: text })) {
      objects.push(...rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]]))));
    }
    return objects;
  }
  return {
    engine,
    client,
    sql,
    close: () => engine.close(),
    /** The first two columns, as an object. */
    pairs: async (text) => Object.fromEntries((await sql(text)).map(Object.values)),
    values: async (text) => (await sql(text)).map((row) => Object.values(row)[0]),
    async import(...paths) {
      for await (const event of await client.library.import({ paths })) if (event.report) return event.report;
    },
  };
}

const kept = (name) => join(process.env.RUNBACK_TEST_LIBRARIES, name);
const copy = (from, to) => cpSync(from, to, { recursive: true });

/** The engine opens its folder on first use, so that can be filled until then. */
function disposableLibrary() {
  const folder = kept(randomUUID());
  const library = libraryAt({ library: folder, temporary: true });
  const close = () => library.close().finally(() => rmSync(folder, { recursive: true, force: true }));
  return { ...library, folder, close };
}

/** Close it when done. */
export function emptyLibrary() {
  const library = disposableLibrary();
  copy(kept('empty'), library.folder);
  return library;
}

/** Puts at `folder` a closed library of these fixtures. A run of the tests imports them only once. */
export async function copyLibraryOf(paths, folder) {
  const original = kept(hash('sha256', paths.join('\n')));
  if (!existsSync(original)) {
    const draft = kept(randomUUID());
    const library = libraryAt({ library: draft });
    const { refused } = await library.import(...paths).finally(library.close);
    expect(refused).toEqual([]);
    try {
      renameSync(draft, original);
    } catch (error) {
      // Another process may have been quicker.
      if (!existsSync(original)) throw error;
    }
  }
  copy(original, folder);
}

/** One that lasts until the current test ends. */
export function openLibrary(choice) {
  const library = choice ? libraryAt(choice) : emptyLibrary();
  onTestFinished(library.close);
  return library;
}

export async function libraryWith(...paths) {
  const library = openLibrary();
  library.report = await library.import(...paths);
  return library;
}

/** Quicker than `libraryWith` for fixtures that other tests import too, but without a report. */
export async function copiedLibrary(...paths) {
  const library = disposableLibrary();
  onTestFinished(library.close);
  await copyLibraryOf(paths, library.folder);
  return library;
}

/** One for all the tests of a file or a `describe`, which must leave it as it is. */
export function sharedLibrary(...paths) {
  const library = disposableLibrary();
  beforeAll(() => copyLibraryOf(paths, library.folder));
  afterAll(library.close);
  return library;
}

export const filesIn = (zipPath) => unzipSync(readFileSync(zipPath));
export const textOf = (bytes) => Buffer.from(bytes).toString();

const asBytes = (content) => (typeof content === 'string' ? strToU8(content) : content);

export const zipOf = (files, options) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, asBytes(content)])),
    options,
  );

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

/** Writes files into a new folder, and gives the folder. */
export function folderOf(files) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileOf = (name, content) => join(folderOf({ [name]: content }), name);
