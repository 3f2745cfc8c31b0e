import { hash } from 'node:crypto';
import { closeSync, fsyncSync, openSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { DrawnSample, Remark, Withdrawal } from '../../../shared/audit/review.ts';
import { WorkKind } from '../../../shared/contract/work.ts';
import { Refusal } from '../../../shared/errors.ts';

export const LIBRARY_FORMAT = 1;

const SHA256 = /^[0-9a-f]{64}$/;
const Sha256 = z.string().regex(SHA256);

// Released libraries hold these shapes, so a change to one needs a new format and a migration.

interface Import {
  type: 'imported';
  archiveId: string;
  name: string;
  origin: string;
  sample: boolean;
  files: { path: string; sha256: string; size: number }[];
}

const isText = (value: unknown) => typeof value === 'string';
const isHash = (value: unknown) => isText(value) && SHA256.test(value);

/** Nearly every line is an import, and a schema's check of them would slow each start. */
const isImport = (value: Partial<Import>): value is Import =>
  value.type === 'imported' &&
  isHash(value.archiveId) &&
  isText(value.name) &&
  isText(value.origin) &&
  typeof value.sample === 'boolean' &&
  Array.isArray(value.files) &&
  value.files.every(({ path, sha256, size }) => isText(path) && isHash(sha256) && Number.isInteger(size));

const OtherChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('created'), format: z.int() }),
  z.object({ type: z.literal('removed'), archiveId: Sha256 }),
  z.object({ type: z.literal('work-saved'), kind: WorkKind, name: z.string(), sha256: Sha256 }),
  z.object({ type: z.literal('work-removed'), kind: WorkKind, name: z.string() }),
  z.object({ type: z.literal('project-renamed'), projectId: z.string(), name: z.string() }),
  z.object({ type: z.literal('projects-merged'), from: z.string(), into: z.string() }),
  z.object({
    type: z.literal('project-split'),
    projectId: z.string(),
    name: z.string(),
    runIds: z.array(z.string()),
  }),
  ...Remark.options,
  Withdrawal,
  DrawnSample,
]);
export type Change = Import | z.infer<typeof OtherChange>;
export type Entry = Change & { at: string };

/** Throws if it is none. */
export function entryOf(value: Partial<Import> & { at?: unknown }): Entry {
  const { at } = value;
  if (!isText(at)) throw new TypeError('The entry has no time.');
  return Object.assign(isImport(value) ? value : OtherChange.parse(value), { at });
}

function parseLine(path: string, line: string, index: number): Entry {
  let entry: Entry;
  try {
    entry = entryOf(JSON.parse(line));
  } catch {
    throw new Refusal(
      `Line ${index + 1} of ${path} is damaged, or was written by a newer Runback. Update Runback, or restore the file from a backup.`,
    );
  }
  if (entry.type === 'created' && entry.format > LIBRARY_FORMAT) {
    throw new Refusal(
      `${path} has library format ${entry.format}, from a newer Runback. Update Runback to open it.`,
    );
  }
  return entry;
}

/** The library's record of what happened to it: one JSON line a change, each naming the hash of the one before. */
export class Journal {
  readonly entries: Entry[];
  readonly #path: string;
  #bytes: number;
  #lastLine: string | undefined;

  constructor(path: string) {
    this.#path = path;
    const content = readFileSync(path, { flag: 'a+' });
    // A line without its end is one that a crash cut off, before anything relied on it.
    this.#bytes = content.lastIndexOf('\n') + 1;
    const lines = content.toString('utf8', 0, this.#bytes).split('\n').slice(0, -1);
    this.entries = lines.map((line, index) => parseLine(path, line, index));
    // Verifying, too, hashes a line without a Windows line end.
    this.#lastLine = lines.at(-1)?.replace(/\r$/, '');
    if (lines.length === 0) this.append([{ type: 'created', format: LIBRARY_FORMAT }]);
  }

  /** Returns once the changes are on disk. */
  append(changes: Change[]): Entry[] {
    const entries = changes.map((change) => ({ at: new Date().toISOString(), ...change }));
    let line = this.#lastLine;
    let text = '';
    for (const entry of entries) {
      line = JSON.stringify({ ...entry, previous: line === undefined ? null : hash('sha256', line) });
      text += `${line}\n`;
    }
    this.#cutToWholeLines();
    const file = openSync(this.#path, 'a');
    try {
      writeFileSync(file, text);
      fsyncSync(file);
    } catch (error) {
      this.#cutToWholeLines();
      throw error;
    } finally {
      closeSync(file);
    }
    this.#bytes += Buffer.byteLength(text);
    this.#lastLine = line;
    this.entries.push(...entries);
    return entries;
  }

  #cutToWholeLines(): void {
    truncateSync(this.#path, this.#bytes);
  }
}
