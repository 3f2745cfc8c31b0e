import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { makeTemporaryFolder } from '../temporary-folder.ts';
import { type LibraryPaths, partsOf } from './folder.ts';
import { Library, type LibraryOptions } from './library.ts';

export function requireJournal({ folder, journal }: LibraryPaths): void {
  if (existsSync(journal)) return;
  throw new Refusal(
    `${folder} is not a Runback library: it has no journal.jsonl. Name the folder that holds that file, after unpacking it if it came as a zip.`,
  );
}

/**
 * Only the originals are read in place. The lock is not taken, and the journal's copy and the index live in a
 * private folder. An index that came with the library is never used, since no hash vouches for it.
 */
export function openReadOnly(options: LibraryOptions): { library: Library; close(): Promise<void> } {
  const { folder, originals, journal } = options.paths;
  requireJournal(options.paths);
  const own = partsOf(makeTemporaryFolder('read-only'));
  const discard = () => rmSync(own.folder, { recursive: true, force: true });
  try {
    writeFileSync(own.journal, readFileSync(journal));
    const library = new Library({ ...options, paths: { ...own, folder, originals } });
    return { library, close: () => library.close().finally(discard) };
  } catch (error) {
    discard();
    throw new Refusal(messageOf(error).replace(own.journal, () => journal));
  }
}
