import { rmSync } from 'node:fs';
import type { ArchiveRecord, ReadArchive } from '../indexing/load-archives.ts';
import type { ImportEntry } from './holdings.ts';

const BATCH_MS = 1500;

export const recordOf = ({ archiveId, name, origin, at, sample, files }: ImportEntry): ArchiveRecord => ({
  archiveId,
  name,
  origin,
  sample,
  importedAt: at,
  bytes: files.reduce((sum, { size }) => sum + size, 0),
});

export function discardStaged({ reading }: Pick<ReadArchive, 'reading'>): void {
  for (const path of reading.staged.flatMap(({ paths }) => Object.values(paths)))
    rmSync(path, { force: true });
}

/**
 * Loading costs much the same for one small archive as for fifty, so archives are loaded in batches,
 * each while the next is being read.
 */
export async function inBatches<Item>(
  items: AsyncIterable<Item>,
  load: (batch: Item[]) => Promise<void>,
): Promise<void> {
  let batch: Item[] = [];
  let started = performance.now();
  let loading = Promise.resolve();
  try {
    for await (const item of items) {
      batch.push(item);
      if (performance.now() - started < BATCH_MS) continue;
      await loading;
      loading = load(batch);
      loading.catch(() => {});
      [batch, started] = [[], performance.now()];
    }
  } finally {
    await loading;
  }
  if (batch.length > 0) await load(batch);
}
