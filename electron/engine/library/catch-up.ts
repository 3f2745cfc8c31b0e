import * as z from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { Database, Queries } from '../duckdb/database.ts';
import { isDiskFull } from '../faults.ts';
import { type IncomingArchive, loadArchives, unloadArchives } from '../indexing/load-archives.ts';
import { placeRuns } from '../indexing/place-runs.ts';
import { onlyGap, wholeOf } from '../indexing/reading.ts';
import { startedAhead } from '../streams.ts';
import { discardStaged, inBatches, recordOf } from './batches.ts';
import type { Holdings, ImportEntry } from './holdings.ts';
import type { Library } from './library.ts';

export async function writeProjects(
  db: Queries,
  { projectNames, projectMerges, projectMoves }: Holdings,
): Promise<void> {
  await db.run(
    'delete from store.project_names; delete from store.project_merges; delete from store.project_moves',
  );
  await db.append(
    'project_names',
    [...projectNames].map(([projectId, name]) => ({ projectId, name })),
  );
  await db.append(
    'project_merges',
    [...projectMerges].map(([projectKey, projectId]) => ({ projectKey, projectId })),
  );
  await db.append(
    'project_moves',
    [...projectMoves].map(([runId, projectId]) => ({ runId, projectId })),
  );
  await placeRuns(db);
}

async function* readAgain(library: Library, entries: ImportEntry[]): AsyncIterable<IncomingArchive> {
  let done = 0;
  const report = (step: string, fraction: number) =>
    library.announce({ done: done + fraction, total: entries.length, step });
  const read = async ({ files, archiveId }: ImportEntry, index: number) => {
    for (const { sha256 } of files) {
      if (!(await library.originals.isIntact(sha256))) throw new Error('it is missing or has been changed');
    }
    const { readers, paths, closing } = library;
    const shares = readers.read(library.storedFiles(archiveId), paths.staging, closing, (step, fraction) => {
      if (index === done) report(step, fraction);
    });
    await wholeOf(shares);
    return shares;
  };
  for (const { item: entry, index, started } of startedAhead(entries, read)) {
    done = index;
    report(`Reading ${entry.name}`, 0);
    const shares = await started.catch((error) => {
      if (library.closing.aborted || isDiskFull(error)) throw error;
      // One lost original must not keep the rest of the library shut.
      const message = `The library's copy of ${entry.name} cannot be read (${messageOf(error)}). Import it again to restore it.`;
      return onlyGap({ path: entry.name, message });
    });
    yield { archive: recordOf(entry), shares };
  }
}

async function dropRemoved(db: Database, archiveIds: string[]): Promise<void> {
  await db.transaction(async (queries) => {
    await unloadArchives(queries, archiveIds);
    await queries.append('meta', [{ name: 'holds removed rows' }]);
  });
}

/** Makes the index agree with the journal: after a removal, after a crash, or from nothing. */
export async function catchUp(library: Library): Promise<{ holdsRemovedRows: boolean }> {
  const { db, holdings } = library;
  const indexed = new Set(await db.values(z.string(), 'select archive_id from store.archives'));
  const removed = [...indexed].filter((archiveId) => !holdings.archives.has(archiveId));
  if (removed.length > 0) await dropRemoved(db, removed);

  const missing = [...holdings.archives.values()].filter(({ archiveId }) => !indexed.has(archiveId));
  await inBatches(readAgain(library, missing), async (batch) => {
    await db.transaction((queries) => loadArchives(queries, batch), library.closing);
    await Promise.all(batch.map(({ shares }) => discardStaged(shares)));
  });
  if (holdings.projectNames.size + holdings.projectMerges.size > 0) {
    await db.transaction((queries) => writeProjects(queries, holdings));
  }
  const marks = await db.values(z.string(), 'select name from store.meta');
  return { holdsRemovedRows: marks.includes('holds removed rows') };
}
