import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { BucketFile, DiskEntry, LabInput } from '../../../../shared/contract/external-lab.ts';
import { messageOf, Refusal } from '../../../../shared/errors.ts';
import { actionOf, type Statement } from '../../../../shared/external-lab/tokens.ts';
import { formatBytes, formatCount } from '../../../../shared/words.ts';
import { sampleFiles } from './sample.ts';

export const MOST_BYTES = 100 * 1024 ** 2;
const MOST_FILES = 2000;
const MOST_ENTRIES = 50_000;
const TEXT_FILE = /\.(csv|tsv|psv|txt|gz)$/i;
/** Files that exist only in the lab have no time of their own. */
const MADE_AT = new Date('2026-03-05T06:00:00Z');

export interface StoredObject extends BucketFile {
  modified: Date;
  bytes(): Buffer;
}

function madeObject(
  origin: BucketFile['origin'],
  { path, text }: { path: string; text: string },
): StoredObject {
  const bytes = /\.gz$/i.test(path) ? gzipSync(text) : Buffer.from(text);
  const lines = text.slice(0, 2000).trimEnd().split('\n');
  const start = (lines.length > 8 ? [...lines.slice(0, 3), '…'] : lines).join('\n');
  return { path, origin, start, size: bytes.length, modified: MADE_AT, bytes: () => bytes };
}

function diskObjects({ path: given, under = '' }: DiskEntry): StoredObject[] {
  const found: StoredObject[] = [];
  let seen = 0;
  const add = (path: string, diskPath: string) => {
    const facts = statSync(diskPath);
    if (facts.isFile())
      found.push({
        path,
        origin: 'disk',
        size: facts.size,
        modified: facts.mtime,
        bytes: () => readFileSync(diskPath),
      });
  };
  const walk = (below: string) => {
    for (const entry of readdirSync(join(given, below), { withFileTypes: true })) {
      if (++seen > MOST_ENTRIES) throw new Error(`it has more than ${formatCount(MOST_ENTRIES)} entries`);
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) walk(`${below}${entry.name}/`);
      else if (TEXT_FILE.test(entry.name)) add(below + entry.name, join(given, below, entry.name));
    }
  };
  try {
    if (statSync(given).isDirectory()) walk('');
    else add(under + basename(given), given);
  } catch (error) {
    throw new Refusal(`${given} cannot play the stage (${messageOf(error)}). Choose a folder of CSV files.`);
  }
  return found;
}

/** The cloud storage behind every stage. Nothing on disk is ever changed. */
export class Bucket {
  readonly all: StoredObject[];
  readonly #absent = new Set<StoredObject>();

  constructor({ lab, disk }: LabInput, statements: Statement[]) {
    this.all = [
      ...(lab.sample ? sampleFiles() : []).map((file) => madeObject('sample', file)),
      ...lab.files.map((file) => madeObject('lab', file)),
      ...disk.flatMap(diskObjects),
    ].sort((a, b) => (a.path < b.path ? -1 : 1));
    const bytes = this.all.reduce((sum, { size }) => sum + size, 0);
    if (this.all.length > MOST_FILES || bytes > MOST_BYTES) {
      throw new Refusal(
        `The bucket would hold ${formatCount(this.all.length)} files of ${formatBytes(bytes)}. The lab takes ${formatCount(MOST_FILES)} files and ${formatBytes(MOST_BYTES)}; choose a smaller folder.`,
      );
    }
    const twice = this.all.find(({ path }, index) => path === this.all[index + 1]?.path);
    if (twice)
      throw new Refusal(`The bucket would hold two files named ${twice.path}. Rename or remove one.`);

    // A file whose first mention is an upload is not there before it.
    for (const [token] of statements.map(({ tokens }) => tokens).reverse()) {
      if (token?.kind !== 'action') continue;
      const { action, path } = actionOf(token);
      for (const file of this.#named(path)) this.#absent[action === 'upload' ? 'add' : 'delete'](file);
    }
  }

  has(file: StoredObject): boolean {
    return !this.#absent.has(file);
  }

  /** As in cloud storage, a prefix need not end at a slash. */
  list(prefix: string, pattern?: RegExp): StoredObject[] {
    return this.all.filter(
      (file) => this.has(file) && file.path.startsWith(prefix) && (pattern?.test(file.path) ?? true),
    );
  }

  change(action: 'upload' | 'delete', path: string): StoredObject[] {
    const files = this.#named(path);
    if (files.length === 0)
      throw new Refusal(`The lab has no file named "${path}". Add it under Bucket, or correct the name.`);
    for (const file of files) this.#absent[action === 'upload' ? 'delete' : 'add'](file);
    return files;
  }

  #named(path: string): StoredObject[] {
    return this.all.filter(
      (file) => file.path === path || (path.endsWith('/') && file.path.startsWith(path)),
    );
  }
}
