import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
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

/** One that lasts until the current test ends. */
export function openLibrary(choice) {
  const library = libraryAt(choice);
  onTestFinished(library.close);
  return library;
}

export async function libraryWith(...paths) {
  const library = openLibrary();
  library.report = await library.import(...paths);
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
