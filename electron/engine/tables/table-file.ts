import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isRefusal, messageOf, Refusal } from '../../../shared/errors.ts';

const SAMPLE_BYTES = 256 * 1024;

/** A comment or a code fence above JSON is then reported as such, and not read as a CSV's title. */
const JSON_START = /^\s*((#|\/\/|```).*\s+)?(\{\s*["}]|\[\s*[{\]])/;

export interface TableFile {
  name: string;
  /** The path as DuckDB's readers want it, who would take `*`, `?` and `[` for wildcards. */
  pattern: string;
  format: 'parquet' | 'json' | 'csv';
  compression: 'gzip' | 'none';
  /** The start of the text, in whole lines. */
  sample: string;
}

async function readStart(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= SAMPLE_BYTES) break;
  }
  return Buffer.concat(chunks);
}

async function identify(path: string): Promise<TableFile> {
  const name = basename(path);
  const stored = await readStart(createReadStream(path));
  const compression = stored[0] === 0x1f && stored[1] === 0x8b ? 'gzip' : 'none';
  const bytes =
    compression === 'gzip'
      ? await readStart(pipeline(createReadStream(path), createGunzip(), () => {}))
      : stored;
  const text = new TextDecoder().decode(bytes);
  const file = { name, pattern: path.replace(/[*?[]/g, '[$&]'), compression } as const;
  if (text.startsWith('PAR1')) return { ...file, format: 'parquet', sample: '' };
  if (text.startsWith('PK\x03\x04')) {
    throw new Refusal(`${name} is a workbook or a zip. Save the sheet as "CSV UTF-8", or unpack the zip.`);
  }
  const sample = bytes.length < SAMPLE_BYTES ? text : text.slice(0, text.lastIndexOf('\n') + 1) || text;
  if (/^[^\n]*\0/.test(sample)) throw notText(name);
  return { ...file, format: JSON_START.test(sample) ? 'json' : 'csv', sample };
}

export const notText = (name: string) =>
  new Refusal(`${name} is not UTF-8 text. Save it as "CSV UTF-8", Parquet or JSON lines.`);

async function partsOf(path: string, named: Set<string>, notes: string[]): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const [parts, folders]: [string[], string[]] = [[], []];
  // Names such as _SUCCESS and .DS_Store are other programs' bookkeeping.
  for (const name of (await readdir(path)).filter((own) => !/^[._]/.test(own)).sort()) {
    const stats = await stat(join(path, name));
    if (stats.isFile()) parts.push(join(path, name));
    else if (stats.isDirectory() && !named.has(join(path, name))) folders.push(name);
  }
  if (parts.length === 0) throw new Refusal(`${basename(path)} holds no files. Choose the exported files.`);
  if (folders.length > 0)
    notes.push(
      `Folders in ${basename(path)}, such as ${folders[0]}, were not read. Name them too if they hold parts.`,
    );
  return parts;
}

/** Tells formats apart by content, since unloads often have no extension. A folder stands for its files. */
export async function identifyFiles(paths: readonly string[], notes: string[] = []): Promise<TableFile[]> {
  // A part that is reached twice, by its folder or a link, must not double its rows.
  const files = new Map<string, TableFile>();
  const named = new Set(paths.map((given) => resolve(given)));
  for (const path of named) {
    try {
      for (const part of await partsOf(path, named, notes))
        files.set(await realpath(part), await identify(part));
    } catch (error) {
      if (isRefusal(error)) throw error;
      const { code, path: missing = path } = error as NodeJS.ErrnoException;
      throw new Refusal(
        code === 'ENOENT'
          ? `${missing} does not exist. Check the path.`
          : `${path} cannot be read (${messageOf(error)}). Export it again.`,
      );
    }
  }
  return [...files.values()];
}
