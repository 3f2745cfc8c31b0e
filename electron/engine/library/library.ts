import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import type { LibraryState, Progress } from '../../../shared/contract/library.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { StoredFile } from '../archive/walk.ts';
import type { Database } from '../duckdb/database.ts';
import type { Readers } from '../indexing/readers.ts';
import { Turns } from '../streams.ts';
import { ArchiveFiles } from './archive-files.ts';
import { catchUp } from './catch-up.ts';
import type { LibraryPaths } from './folder.ts';
import { Holdings } from './holdings.ts';
import { discardIndex, isDamage, needsReopening, openIndex, replaceWithCompactCopy } from './index-file.ts';
import { type Change, Journal } from './journal.ts';
import { type Incoming, Originals } from './originals.ts';

export interface LibraryOptions {
  paths: LibraryPaths;
  temporary: boolean;
  readOnly: boolean;
  indexVersion: string;
  readers: Readers;
}

/** An open library, in the one process that holds its lock. */
export class Library {
  readonly paths: LibraryPaths;
  readonly readers: Readers;
  readonly originals: Originals;
  readonly holdings = new Holdings();
  readonly files = new ArchiveFiles((archiveId) => this.storedFiles(archiveId));
  /** Emits `state`. */
  readonly events = new EventEmitter().setMaxListeners(0);
  state: LibraryState;
  readonly #options: LibraryOptions;
  readonly #journal: Journal;
  /** Saves of work take turns of their own, which no import holds up and closing waits for. */
  readonly saves = new Turns();
  readonly #writes = new Turns();
  readonly #closing = new AbortController();
  #db: Database | undefined;
  /** Settles when the index agrees with the journal. Unset when that has to be seen to first. */
  #ready: Promise<void> | undefined;

  constructor(options: LibraryOptions) {
    this.#options = options;
    this.paths = options.paths;
    this.readers = options.readers;
    const { temporary, readOnly } = options;
    this.state = {
      folder: this.paths.folder,
      temporary,
      readOnly,
      revision: 0,
      indexRevision: 0,
      rebuilding: null,
    };
    this.#journal = new Journal(this.paths.journal);
    this.originals = new Originals(this.paths, () => this.refuseIfReadOnly());
    for (const entry of this.#journal.entries) this.holdings.apply(entry);
    this.#clearWorkFolders();
    for (const folder of [this.paths.incoming, this.paths.staging]) mkdirSync(folder, { mode: 0o700 });
  }

  get db(): Database {
    if (!this.#db) throw new Error('The index is being rebuilt.');
    return this.#db;
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  ready(): Promise<void> {
    this.#ready ??= this.#writes
      .take(() => this.#bringUpToDate())
      .catch((error) => {
        this.#ready = undefined;
        throw error;
      });
    return this.#ready;
  }

  /** Runs queries, and runs them again on a rebuilt index if this one turns out to be damaged. */
  async read<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.ready();
    const db = this.#db;
    try {
      return await work();
    } catch (error) {
      if (db === this.#db && !isDamage(error) && !needsReopening(error)) throw error;
      if (db === this.#db) this.reopen({ discard: isDamage(error) });
      await this.ready();
      return work();
    }
  }

  /** Changes to the index take turns. */
  async write<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.ready();
    return this.#writes.take(work);
  }

  /** Has the index checked against the journal again before its next use. */
  reopen({ discard }: { discard: boolean }): void {
    const db = this.#db;
    this.#ready = undefined;
    this.#writes
      .take(async () => {
        if (db !== this.#db) return;
        await this.#closeIndex();
        if (discard) discardIndex(this.paths);
      })
      .catch(() => {});
  }

  refuseIfReadOnly(): void {
    if (!this.state.readOnly) return;
    throw new Refusal(
      `The library ${this.paths.folder} is open read-only, so nothing was changed. To make changes, open a library of your own.`,
    );
  }

  /** Call it before the copies are kept, since Windows cannot replace a file that is open. */
  async makeWayFor(copies: Incoming[]): Promise<void> {
    if (copies.some(({ sha256 }) => existsSync(this.originals.pathOf(sha256)))) await this.files.close();
  }

  /** The moment at which a change becomes part of the library. */
  record(changes: Change[]): void {
    this.refuseIfReadOnly();
    for (const entry of this.#journal.append(changes)) this.holdings.apply(entry);
  }

  /**
   * What a lesson needs in a read-only library is a guest: it is held in the private folder until the library
   * closes, and stays out of the journal, whose head an evidence pack quotes.
   */
  admitGuests(copies: Incoming[], changes: Change[]): void {
    const files = [...this.holdings.archives.values()].flatMap(({ files }) => files);
    // A guest must not hide the loss of an original.
    const held = new Set([...files, ...this.holdings.work.values()].map(({ sha256 }) => sha256));
    for (const copy of copies) if (!held.has(copy.sha256)) this.originals.keepAsGuest(copy);
    for (const change of changes) this.holdings.apply({ at: new Date().toISOString(), ...change });
  }

  async removeArchive(archiveId: string): Promise<void> {
    await this.write(async () => {
      if (this.holdings.archives.has(archiveId)) this.record([{ type: 'removed', archiveId }]);
      this.#ready = undefined;
    });
    await this.ready();
  }

  eraseUnneeded(): void {
    if (this.state.readOnly) return;
    for (const sha256 of this.holdings.takeUnneeded()) this.originals.erase(sha256);
  }

  storedFiles(archiveId: string): StoredFile[] {
    const entry = this.holdings.archives.get(archiveId);
    if (!entry) throw new Refusal('That archive is no longer in the library.');
    return entry.files.map(({ path, sha256, size }) => ({
      path,
      size,
      diskPath: this.originals.pathOf(sha256),
    }));
  }

  announce(rebuilding: Progress | null = null): void {
    if (!rebuilding) this.state = { ...this.state, indexRevision: this.state.indexRevision + 1 };
    this.#publish(rebuilding);
  }

  /** For notes and saved work, which leave the index and all that was worked out from it as they are. */
  announceRecord(): void {
    this.#publish(this.state.rebuilding);
  }

  #publish(rebuilding: Progress | null): void {
    this.state = { ...this.state, rebuilding, revision: this.state.revision + (rebuilding ? 0 : 1) };
    this.events.emit('state');
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.saves.take(async () => {});
    await this.#writes.take(async () => {
      await this.files.close();
      await this.#closeIndex();
      this.#clearWorkFolders();
    });
  }

  async #bringUpToDate(mayDiscard = true): Promise<void> {
    this.closing.throwIfAborted();
    await this.files.close();
    this.eraseUnneeded();
    try {
      this.#db ??= await openIndex(this.paths, this.#options.indexVersion);
      const { holdsRemovedRows } = await catchUp(this);
      if (holdsRemovedRows) {
        const db = this.db;
        this.#db = undefined;
        await replaceWithCompactCopy(db, this.paths).finally(() => db.close());
        this.#db = await openIndex(this.paths, this.#options.indexVersion);
      }
    } catch (error) {
      await this.#closeIndex();
      if (!mayDiscard || !isDamage(error)) throw error;
      discardIndex(this.paths);
      await this.#bringUpToDate(false);
    } finally {
      this.announce();
    }
  }

  async #closeIndex(): Promise<void> {
    const db = this.#db;
    this.#db = undefined;
    await db?.close();
  }

  #clearWorkFolders(): void {
    for (const folder of [this.paths.incoming, this.paths.staging])
      rmSync(folder, { recursive: true, force: true });
  }
}
