import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { Verification } from '../../../shared/contract/integrity.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { type LibraryPaths, partsOf } from '../library/folder.ts';
import { type Lock, tryLock } from '../library/lock.ts';
import { Originals } from '../library/originals.ts';
import { requireJournal } from '../library/read-only.ts';
import { readLines, wholeLinesOf } from './chain.ts';
import type { VerifyOptions } from './compare-files.ts';
import { isLeftover } from './held-files.ts';
import { originalsOf, readJournal, verifyLibrary } from './verify-library.ts';

type Options = VerifyOptions & { signal: AbortSignal };

/** Holds the copies in flight, and marks a folder in which a backup may be resumed. */
const UNFINISHED = 'unfinished-runback-backup';

const realPath = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));

const journalOf = async ({ folder }: LibraryPaths) =>
  wholeLinesOf((await readJournal(folder)) ?? Buffer.alloc(0));

/** Only an earlier state of the same library is written over, and only if no archive would go. */
function refuseToLose(folder: string, earlier: Buffer, journal: Buffer): void {
  if (!journal.subarray(0, earlier.length).equals(earlier)) {
    throw new Refusal(
      `${folder} holds another library, or a backup whose journal differs from this one's. Name a new folder.`,
    );
  }
  const { archives } = originalsOf(readLines(journal));
  for (const [archiveId, { name }] of originalsOf(readLines(earlier)).archives) {
    if (!archives.has(archiveId))
      throw new Refusal(
        `The backup in ${folder} holds ${name}, which the library no longer does. Name a new folder.`,
      );
  }
}

/** Copies what the target lacks, and says whether the source had all of it. */
async function copyOriginals(from: LibraryPaths, to: LibraryPaths, journal: Buffer, options: Options) {
  const [source, target] = [new Originals(from), new Originals(to)];
  const needed = [...originalsOf(readLines(journal)).needed.values()];
  let isWhole = true;
  for (const [done, { sha256, title }] of needed.entries()) {
    options.signal.throwIfAborted();
    options.onProgress?.({ done, total: needed.length, step: `Copying ${title}` });
    if (await target.isIntact(sha256)) continue;
    // A changed original is copied as it is, under its recorded name, for verifying to report.
    const copy = await target.receiveFile(source.pathOf(sha256), options.signal).catch((error) => {
      if (error.path !== source.pathOf(sha256)) throw error;
    });
    if (copy) {
      await target.flush(copy);
      target.keep({ ...copy, sha256 });
    } else isWhole = false;
  }
  return isWhole;
}

async function copyLibrary(from: LibraryPaths, to: LibraryPaths, options: Options): Promise<void> {
  const journal = await journalOf(from);
  refuseToLose(to.folder, await journalOf(to), journal);
  mkdirSync(to.incoming, { recursive: true, mode: 0o700 });
  const isWhole = await copyOriginals(from, to, journal, options);
  // An app that has the library open may have replaced saved work meanwhile.
  if (!isWhole && !journal.equals(await journalOf(from))) return copyLibrary(from, to, options);
  const written = join(to.incoming, 'journal');
  writeFileSync(written, journal, { mode: 0o600, flush: true });
  renameSync(written, to.journal);
  for (const sha256 of originalsOf(readLines(journal)).released) new Originals(to).erase(sha256);
}

async function claim(to: LibraryPaths): Promise<Lock | undefined> {
  try {
    mkdirSync(to.folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Refusal(`${to.folder} cannot take a backup (${messageOf(error)}). Name another folder.`);
  }
  const isUsed = readdirSync(to.folder).some((name) => !isLeftover(name) && name !== 'lost+found');
  if (isUsed && ![to.journal, to.incoming].some(existsSync))
    throw new Refusal(`${to.folder} is not empty, and holds no backup. Name an empty or a new folder.`);
  const lock = existsSync(to.lock) ? await tryLock(to.lock) : undefined;
  if (lock === null)
    throw new Refusal(`Runback has ${to.folder} open. Close it there, or name a new folder.`);
  return lock;
}

/** The copy is itself a library. Its journal is written last, so an unfinished backup never passes for one. */
export async function backUp(library: string, folder: string, options: Options): Promise<Verification> {
  const [from, to] = [partsOf(library), { ...partsOf(folder), incoming: join(folder, UNFINISHED) }];
  requireJournal(from);
  if ((realPath(folder) + sep).startsWith(realPath(library) + sep))
    throw new Refusal(`${folder} lies in the library itself. Name a folder outside it.`);
  const lock = await claim(to);
  await copyLibrary(from, to, options).finally(() => lock?.release());
  rmSync(to.incoming, { recursive: true });
  return { ...(await verifyLibrary(folder, options)), notes: [] };
}
