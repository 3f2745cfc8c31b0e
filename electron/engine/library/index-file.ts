import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import { Database } from '../duckdb/database.ts';
import { OFFLINE_SETTINGS } from '../duckdb/offline.ts';
import { quoteText } from '../duckdb/quote.ts';
import storeSql from '../indexing/store.sql?raw';
import viewsSql from '../indexing/views.sql?raw';
import type { LibraryPaths } from './folder.ts';

export const isDamage = (error: unknown): boolean =>
  /Corrupt database|Serialization Error|Data Corruption|Could not read (enough bytes|from file).*index\.duckdb/i.test(
    messageOf(error),
  );

/** After a failed write, such as on a full disk, DuckDB refuses all work until it is opened again. */
export const needsReopening = (error: unknown): boolean =>
  /FATAL|has been invalidated/.test(messageOf(error));

export function discardIndex({ index }: LibraryPaths): void {
  for (const path of [`${index}.wal`, index]) rmSync(path, { force: true });
}

async function openFile(paths: LibraryPaths): Promise<Database> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const db = new Database(
    await DuckDBInstance.create(paths.index, {
      ...OFFLINE_SETTINGS,
      memory_limit: '1GB',
      // DuckDB takes an unnested list for one row, and would then compare every pair of rows.
      asof_loop_join_threshold: '0',
      // A commit of more than this goes straight into the file, and not first into DuckDB's log as well.
      checkpoint_threshold: '4MB',
      temp_directory: join(paths.staging, 'spill'),
    }),
  );
  await db.run(`
    set global TimeZone = 'UTC';
    set allowed_directories = [${quoteText(paths.staging)}];
    set enable_external_access = false;
    set lock_configuration = true`);
  return db;
}

const VERSION = "select value from store.meta where name = 'version'";

/** Opens the index, or starts an empty one if it is missing, damaged or from another version. */
export async function openIndex(paths: LibraryPaths, version: string): Promise<Database> {
  if (existsSync(paths.index)) {
    const found = await openFile(paths).catch(() => undefined);
    const stored = await found?.values(z.string(), VERSION).catch(() => undefined);
    if (found && stored?.[0] === version) return found;
    await found?.close();
  }
  discardIndex(paths);
  const db = await openFile(paths);
  await db.transaction(async (queries) => {
    await queries.run(storeSql + viewsSql);
    await queries.run("insert into store.meta values ('version', $version)", { version });
  });
  return db;
}

/** Deleted rows linger in a DuckDB file, so erasing them takes a fresh copy. Closes `db`. */
export async function replaceWithCompactCopy(db: Database, paths: LibraryPaths): Promise<void> {
  const copy = join(paths.staging, 'compact.duckdb');
  rmSync(copy, { force: true });
  await db.run(`
    attach ${quoteText(copy)} as compact;
    copy from database "index" to compact;
    delete from compact.store.meta where name = 'holds removed rows';
    detach compact`);
  await db.close();
  discardIndex(paths);
  renameSync(copy, paths.index);
}
