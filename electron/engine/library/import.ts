import { hash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import type { ImportedArchive, ImportReport, Progress } from '../../../shared/contract/library.ts';
import type { Gathered, Input } from '../archive/gather.ts';
import { Budget } from '../archive/limits.ts';
import { liveFolderOf, queryFolderOf } from '../archive/paths.ts';
import { isDiskFull } from '../faults.ts';
import { type IncomingArchive, loadArchives } from '../indexing/load-archives.ts';
import { type Shares, wholeOf } from '../indexing/reading.ts';
import { inParallel, startedAhead } from '../streams.ts';
import { discardStaged, inBatches, recordOf } from './batches.ts';
import type { ImportEntry } from './holdings.ts';
import { describeImported, reasonFor, requireContent } from './import-report.ts';
import { isDamage, needsReopening } from './index-file.ts';
import type { Library } from './library.ts';
import type { Incoming } from './originals.ts';

type Copy = Incoming & { path: string };

interface Candidate extends IncomingArchive {
  entry: ImportEntry;
  copies: Copy[];
}

/** As much of a candidate as exists so far, all of which must be cleaned up. */
type Unfinished = Pick<Candidate, 'copies'> & Partial<Candidate>;

export interface ImportOptions {
  sample: boolean;
  /** For a read-only library, which otherwise refuses the import. */
  asGuest?: boolean;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

const FILES_AT_ONCE = 16;

/** The same for the same content under another name; only a path's place in Snowflake adds anything. */
function archiveIdOf(copies: Copy[]): string {
  const lines = copies.map(({ sha256, path }) => {
    const query = queryFolderOf(path);
    const live = liveFolderOf(path);
    const inLive = live ? [live.objectName, live.version, path.slice(live.folder.length)] : [];
    return [sha256, query?.queryId, query?.objectName, ...inLive].filter(Boolean).join(' ');
  });
  return lines.length === 1 && lines[0] === copies[0]?.sha256
    ? (lines[0] ?? '')
    : hash('sha256', lines.sort().join('\n'));
}

/** One import. Each archive goes in whole or not at all, and none is held back by another's fault. */
class Import {
  readonly #report: ImportReport = { imported: [], skipped: [], refused: [], runToOpen: null };
  readonly #library: Library;
  readonly #options: ImportOptions;
  readonly #taken = new Set<string>();
  readonly #leftovers = new Map<Unfinished, Promise<unknown>>();
  readonly #end = new AbortController();
  readonly #signal: AbortSignal;
  readonly #total: number;
  readonly #started;
  /** The input whose progress is shown. */
  #current = 0;
  #done = 0;

  /** Starts to copy and read at once, which needs no index. Call `cleanUp` in the end. */
  constructor(library: Library, inputs: Input[], options: ImportOptions) {
    this.#library = library;
    this.#options = options;
    this.#signal = AbortSignal.any([options.signal, library.closing, this.#end.signal]);
    setMaxListeners(0, this.#signal);
    this.#total = inputs.length;
    this.#started = startedAhead(
      inputs.map((input) => ({ input, work: { copies: [] } as Unfinished })),
      ({ input, work }, index) => {
        const preparing = this.#prepare(input, index, work);
        this.#leftovers.set(work, preparing);
        return preparing;
      },
    );
  }

  async run(): Promise<ImportReport> {
    await inBatches(this.#candidates(), (batch) => this.#commit(batch)).finally(() => this.cleanUp());
    return this.#report;
  }

  async cleanUp(): Promise<void> {
    this.#end.abort();
    await Promise.allSettled(this.#leftovers.values());
    for (const leftover of this.#leftovers.keys()) await this.#discard(leftover);
  }

  async *#candidates(): AsyncIterable<Candidate> {
    for (const { item, index, started } of this.#started) {
      const { input, work } = item;
      this.#current = index;
      try {
        if (index > 0) this.#showStep(index, `Reading ${input.name}`, 0);
        const candidate = await this.#admit(input, index, work, await started);
        if (candidate) {
          this.#showStep(index, `Indexing ${input.name}`, 0.75);
          yield candidate;
          continue;
        }
      } catch (error) {
        this.#refuse(input.name, error);
      }
      await this.#discard(work);
    }
  }

  #showStep(index: number, step: string, fraction: number): void {
    if (index !== this.#current || index + fraction < this.#done) return;
    this.#done = index + fraction;
    this.#options.onProgress({ done: this.#done, total: this.#total, step });
  }

  #isKnown(archiveId: string): boolean {
    return this.#library.holdings.archives.has(archiveId) || this.#taken.has(archiveId);
  }

  /** Gives the archive's id. */
  async #prepare(input: Input, index: number, work: Unfinished): Promise<string> {
    this.#showStep(index, `Copying ${input.name}`, 0);
    await this.#copy(input, work.copies);
    const archiveId = archiveIdOf(work.copies);
    const flushing = inParallel(work.copies, FILES_AT_ONCE, (copy) => this.#library.originals.flush(copy));
    await Promise.all([flushing, this.#isKnown(archiveId) || this.#read(index, work)]);
    return archiveId;
  }

  async #copy({ name, files }: Input, copies: Copy[]): Promise<void> {
    if (!this.#options.asGuest) this.#library.refuseIfReadOnly();
    const sizes = await Promise.all(files.map(async ({ diskPath }) => (await stat(diskPath)).size));
    new Budget().spend(name, { entries: files.length, bytes: sizes.reduce((sum, size) => sum + size, 0) });
    await inParallel(files, FILES_AT_ONCE, async ({ path, diskPath }) => {
      copies.push({ path, ...(await this.#library.originals.receiveFile(diskPath, this.#signal)) });
    });
    copies.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Ends when the archive is ready to load. The last one's logs are loaded while the rest of it is read. */
  async #read(index: number, work: Unfinished): Promise<Shares> {
    const { readers, paths } = this.#library;
    const isLast = index === this.#total - 1;
    if (!work.shares) {
      work.shares = readers.read(work.copies, paths.staging, this.#signal, (step, fraction) =>
        this.#showStep(index, step, 0.1 + 0.6 * fraction),
      );
      if (isLast) readers.finishWith(work.shares);
    }
    if (!isLast) await wholeOf(work.shares);
    return work.shares;
  }

  /** Undefined if the library has the archive by now. */
  async #admit({ name, origin }: Input, index: number, work: Unfinished, archiveId: string) {
    if (this.#isKnown(archiveId)) {
      const restored = !this.#taken.has(archiveId) && (await this.#restore(work.copies));
      this.#report.skipped.push({ archiveId, name, restored });
      return undefined;
    }
    const shares = await this.#read(index, work);
    const entry: ImportEntry = {
      type: 'imported',
      archiveId,
      name,
      origin,
      sample: this.#options.sample,
      files: work.copies.map(({ path, sha256, size }) => ({ path, sha256, size })),
      at: new Date().toISOString(),
    };
    const candidate = Object.assign(work, { entry, archive: recordOf(entry), shares });
    await requireContent(candidate);
    this.#taken.add(archiveId);
    return candidate;
  }

  /** Puts back originals that were lost or changed, and says whether there were any. */
  async #restore(copies: Copy[]): Promise<boolean> {
    const { originals } = this.#library;
    let restored = false;
    for (const copy of copies) {
      if (await originals.isIntact(copy.sha256)) continue;
      await this.#library.makeWayFor([copy]);
      originals.keep(copy);
      restored = true;
    }
    if (restored) this.#library.reopen({ discard: true });
    return restored;
  }

  async #commit(batch: Candidate[]): Promise<void> {
    const library = this.#library;
    const discardBatch = () => Promise.all(batch.map((candidate) => this.#discard(candidate)));
    let discarding: Promise<unknown> | undefined;
    let imported: ImportedArchive[] | undefined;
    try {
      await library.db.transaction(async (queries) => {
        const before = await queries.values(z.string(), 'select run_id from store.runs');
        const loaded = await loadArchives(queries, batch);
        const described = await describeImported(queries, loaded, new Set(before));
        const copies = batch.flatMap(({ copies }) => copies);
        await library.makeWayFor(copies);
        this.#signal.throwIfAborted();
        const entries = batch.map(({ entry }) => entry);
        if (this.#options.asGuest) library.admitGuests(copies, entries);
        else {
          for (const copy of copies) library.originals.keep(copy);
          library.record(entries);
        }
        imported = described;
        // The commit leaves a core free for this.
        discarding = discardBatch();
      }, this.#signal);
    } catch (error) {
      // Once in the journal an archive is in the library, and the index catches up when it is next opened.
      if (imported || needsReopening(error) || isDamage(error)) library.reopen({ discard: isDamage(error) });
      if (isDamage(error) && !imported) throw error;
      if (!imported && batch.length > 1 && !isDiskFull(error) && !this.#signal.aborted) {
        for (const candidate of batch) await this.#commit([candidate]);
      } else if (!imported) for (const { entry } of batch) this.#refuse(entry.name, error);
    }
    this.#report.imported.push(...(imported ?? []));
    library.announce();
    await (discarding ?? discardBatch());
  }

  #refuse(name: string, error: unknown): void {
    this.#signal.throwIfAborted();
    this.#report.refused.push({ name, reason: reasonFor(name, error) });
  }

  async #discard(work: Unfinished): Promise<void> {
    if (!this.#leftovers.delete(work)) return;
    if (work.shares) await discardStaged(work.shares);
    for (const { diskPath } of work.copies) rmSync(diskPath, { force: true });
  }
}

/** The first attempt copies and reads while the index opens. `read` makes a second if the index proves damaged. */
function importWhole(library: Library, inputs: Input[], options: ImportOptions): Promise<ImportReport> {
  const first = new Import(library, inputs, options);
  let hasTried = false;
  const attempt = () => {
    const own = hasTried ? new Import(library, inputs, options) : first;
    hasTried = true;
    return own.run();
  };
  return library.read(() => library.write(attempt)).finally(() => first.cleanUp());
}

export async function importArchives(
  library: Library,
  { inputs, refused }: Gathered,
  options: ImportOptions,
): Promise<ImportReport> {
  const report = await importWhole(library, inputs, options);
  const archiveIds = [...report.imported, ...report.skipped].map(({ archiveId }) => archiveId);
  const newest = () =>
    library.db.values(
      z.string(),
      `select run_id from store.runs
      where run_id in (select run_id from store.parts where archive_id in (select unnest($archiveIds)))
      order by has_artifacts desc, started_at desc nulls last, position desc limit 1`,
      { archiveIds },
    );
  const [runToOpen = null] = archiveIds.length === 0 ? [] : await library.read(newest).catch(() => []);
  return { ...report, refused: [...refused, ...report.refused], runToOpen };
}
