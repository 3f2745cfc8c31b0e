import { rmSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { OFFLINE_SETTINGS } from '../duckdb/offline.ts';

export interface Lock {
  release(): void;
}

const isHeldElsewhere = (error: unknown) =>
  /Could not set lock|already open in|used by another process/i.test(messageOf(error));

/**
 * Null if another process holds the lock. It is an empty DuckDB file, because Node has no file lock that
 * the system releases when its holder is killed. The index cannot serve: it gets deleted and replaced.
 */
export async function tryLock(path: string, mayReplace = true): Promise<Lock | null> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  try {
    const instance = await DuckDBInstance.create(path, { ...OFFLINE_SETTINGS, threads: '1' });
    return { release: () => instance.closeSync() };
  } catch (error) {
    if (isHeldElsewhere(error)) return null;
    if (!mayReplace) throw error;
    rmSync(path, { force: true });
    return tryLock(path, false);
  }
}
