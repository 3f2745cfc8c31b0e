import { unlink } from 'node:fs/promises';
import type { ArchiveRecord } from '../indexing/load-archives.ts';
import type { Shares } from '../indexing/reading.ts';
import type { ImportEntry } from './holdings.ts';

const FIRST_BATCH_MS = 1500;
const LONGEST_BATCH_MS = 6000;

export const recordOf = ({ archiveId, name, origin, at, sample, files }: ImportEntry): ArchiveRecord => ({
  archiveId,
  name,
  origin,
  sample,
  importedAt: at,
  bytes: files.reduce((sum, { size }) => sum + size, 0),
});

/** Not synchronous, since deleting a batch's files would hold up the engine's answers. */
export async function discardStaged(shares: Shares): Promise<void> {
  const outcomes = await Promise.allSettled(Object.values(shares));
  const staged = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value.staged : []));
  const files = staged.flatMap(({ paths }) => Object.values(paths));
  await Promise.allSettled(files.map((path) => unlink(path)));
}

/**
 * Loading costs much the same for one small archive as for fifty, so archives are loaded in batches,
 * each while the next is being read. The first shows soon; later ones are longer, since each commit
 * compresses the end of every table again.
 */
export async function inBatches<Item>(
  items: AsyncIterable<Item>,
  load: (batch: Item[]) => Promise<void>,
): Promise<void> {
  let batch: Item[] = [];
  let started = performance.now();
  let batchMs = FIRST_BATCH_MS;
  let loading = Promise.resolve();
  try {
    for await (const item of items) {
      batch.push(item);
      if (performance.now() - started < batchMs) continue;
      await loading;
      loading = load(batch);
      loading.catch(() => {});
      [batch, started] = [[], performance.now()];
      batchMs = Math.min(2 * batchMs, LONGEST_BATCH_MS);
    }
  } finally {
    await loading;
  }
  if (batch.length > 0) await load(batch);
}
