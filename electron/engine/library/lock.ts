import { rmSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { OFFLINE_SETTINGS } from '../duckdb/offline.ts';

export interface Lock {
  release(): void;
}

/** On Windows DuckDB gives the system's own reason, in the user's language. */
const HELD_ELSEWHERE = process.platform === 'win32' ? 'Cannot open file' : 'Could not set lock';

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
    if (messageOf(error).includes(HELD_ELSEWHERE)) return null;
    if (!mayReplace) throw error;
    rmSync(path, { force: true });
    return tryLock(path, false);
  }
}
