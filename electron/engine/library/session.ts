import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { Refusal } from '../../../shared/errors.ts';
import { readBuildStamp } from '../build-stamp.ts';
import { type Readers, readersOf } from '../indexing/readers.ts';
import { makeTemporaryFolder } from '../temporary-folder.ts';
import { defaultLibraryFolder, partsOf, prepareFolder } from './folder.ts';
import { connectToHolder, type HolderLink, serveAsHolder } from './holder.ts';
import { Library } from './library.ts';
import { tryLock } from './lock.ts';
import { openReadOnly, requireJournal } from './read-only.ts';

export interface LibraryChoice {
  library?: string | undefined;
  /** Without `library`, a fresh one that is deleted when the session closes; with it, the host deletes it. */
  temporary?: boolean | undefined;
  /** Refuses every change, and writes nothing in the library's folder. */
  readOnly?: boolean | undefined;
}

export type Access = { library: Library; close(): Promise<void> } | HolderLink;

const PATIENCE_MS = 30_000;
const RETRY_MS = 40;

/** One engine's use of a library: as its holder, or as a client of the process that is. */
export class LibrarySession {
  readonly readers: Readers;
  readonly #appFolder: string;
  readonly #serve: (socket: WebSocket) => void;
  #choice: LibraryChoice;
  #access: Promise<Access> | undefined;
  #isClosed = false;

  constructor(appFolder: string, choice: LibraryChoice, serve: (socket: WebSocket) => void) {
    this.readers = readersOf(appFolder);
    this.#appFolder = appFolder;
    this.#choice = choice;
    this.#serve = serve;
  }

  /** Opens the library on first use, and takes over from a holder that has gone. */
  async access(): Promise<Access> {
    if (this.#isClosed) throw new Error('The library is closed.');
    this.#access ??= this.#open(this.#choice);
    const attempt = this.#access;
    const forget = () => {
      if (this.#access === attempt) this.#access = undefined;
    };
    const access = await attempt.catch((error) => {
      forget();
      throw error;
    });
    if ('library' in access || !access.isLost()) return access;
    forget();
    return this.access();
  }

  /** Without opening the library, which may be too damaged for that. */
  async folder(): Promise<string> {
    const { library, temporary } = this.#choice;
    const access = temporary ? await this.access() : undefined;
    return access && 'library' in access
      ? access.library.paths.folder
      : resolve(library ?? defaultLibraryFolder());
  }

  /** The present library stays open if the new one cannot be. */
  async switchTo(choice: LibraryChoice & { library: string }): Promise<void> {
    (choice.readOnly ? requireJournal : prepareFolder)(partsOf(resolve(choice.library)));
    const [previous, earlierChoice] = [this.#access, this.#choice];
    this.#choice = choice;
    this.#access = shut(previous).then(() => this.#open(choice));
    await this.access().catch((error) => {
      this.#choice = earlierChoice;
      throw error;
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await shut(this.#access);
  }

  async #open({ library: folder, temporary = false, readOnly = false }: LibraryChoice): Promise<Access> {
    if (temporary && readOnly)
      throw new Refusal('A temporary library is empty, so it cannot be opened read-only.');
    const isOwn = temporary && folder === undefined;
    const paths = partsOf(isOwn ? makeTemporaryFolder('library') : resolve(folder ?? defaultLibraryFolder()));
    const stamp = readBuildStamp(this.#appFolder);
    const options = { paths, temporary, readOnly, indexVersion: stamp.index, readers: this.readers };
    if (readOnly) return openReadOnly(options);
    prepareFolder(paths);

    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(RETRY_MS)) {
      const lock = await tryLock(paths.lock);
      if (!lock) {
        const holder = await connectToHolder(paths.holder, stamp.contract);
        if (holder) return holder;
        continue;
      }
      try {
        const library = new Library(options);
        const holder = await serveAsHolder(paths.holder, stamp.contract, this.#serve);
        const close = async () => {
          holder.close();
          await library.close().finally(() => lock.release());
          if (isOwn) rmSync(paths.folder, { recursive: true, force: true });
        };
        return { library, close };
      } catch (error) {
        lock.release();
        throw error;
      }
    }
    throw new Refusal(
      `Another process has ${paths.folder} open and does not answer. Close it and try again.`,
    );
  }
}

async function shut(access: Promise<Access> | undefined): Promise<void> {
  await (await access?.catch(() => undefined))?.close();
}
