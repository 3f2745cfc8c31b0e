import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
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

async function partsOf(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true });
  // Names such as _SUCCESS and .DS_Store are other programs' bookkeeping.
  const parts = entries.filter((entry) => entry.isFile() && !/^[._]/.test(entry.name));
  if (parts.length === 0) throw new Refusal(`${basename(path)} holds no files. Choose the exported files.`);
  return parts.map((entry) => join(path, entry.name)).sort();
}

/** Tells formats apart by content, since unloads often have no extension. A folder stands for its files. */
export async function identifyFiles(paths: readonly string[]): Promise<TableFile[]> {
  const files: TableFile[] = [];
  for (const path of new Set(paths.map((given) => resolve(given)))) {
    try {
      for (const part of await partsOf(path)) files.push(await identify(part));
    } catch (error) {
      if (isRefusal(error)) throw error;
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw new Refusal(
        isMissing
          ? `${path} does not exist. Check the path.`
          : `${path} cannot be read (${messageOf(error)}). Export it again.`,
      );
    }
  }
  return files;
}
