import { hash } from 'node:crypto';
import * as z from 'zod';
import { isUniqueId } from '../../../shared/node-names.ts';
import type { Queries } from '../duckdb/database.ts';
import { joinExports } from '../stages/exports/join-exports.ts';
import { loadExports, unloadExports } from '../stages/exports/load-exports.ts';
import { assembleRuns } from './assemble-runs.ts';
import { loadRows } from './load-rows.ts';
import { idsByLabel } from './node-labels.ts';
import { isLog, type Part } from './part.ts';
import { type PlacedPart, placeParts } from './place-parts.ts';
import { placeRuns } from './place-runs.ts';
import type { Reading } from './reading.ts';
import { wellFormed } from './staged-rows.ts';

export interface ArchiveRecord {
  archiveId: string;
  name: string;
  origin: string;
  importedAt: string;
  bytes: number;
  sample: boolean;
}

export interface ReadArchive {
  archive: ArchiveRecord;
  reading: Reading;
}

/** Gives each part the id of its content, and lists the parts whose content the index lacks. */
class Contents {
  readonly #db: Queries;
  readonly #ids = new Map<string, number>();
  #next: number;

  constructor(db: Queries, next: number) {
    this.#db = db;
    this.#next = next;
  }

  idOf(digest: string): number {
    return this.#ids.get(digest) ?? 0;
  }

  async admit(parts: PlacedPart[]): Promise<void> {
    if (parts.length === 0) return;
    const known = await this.#db.rows(
      z.object({ digest: z.string(), contentId: z.number() }),
      'select distinct digest, content_id from store.parts semi join (select unnest($digests) as digest) using (digest)',
      { digests: parts.map(({ facts }) => facts.digest) },
    );
    for (const { digest, contentId } of known) this.#ids.set(digest, contentId);
    const fresh = parts.filter(
      ({ facts }) => !this.#ids.has(facts.digest) && this.#ids.set(facts.digest, this.#next++),
    );
    await this.#db.append(
      'loading_parts',
      fresh.map(({ part, facts, skippedHourAt, nodeNames }) => ({
        part,
        contentId: this.idOf(facts.digest),
        skippedHourAt,
        nodeNames: wellFormed(JSON.stringify([null, ...nodeNames])),
      })),
    );
  }
}

/** Swaps a log's labels for unique ids where the manifest beside it has them. */
async function nameNodes(db: Queries, logs: PlacedPart[], contents: Contents): Promise<void> {
  const labels = new Map<number, Map<string, string>>();
  for (const log of logs) {
    if (!log.manifest || log.nodeNames.every((name) => name === null || isUniqueId(name))) continue;
    const contentId = contents.idOf(log.manifest.facts.digest);
    const ids = labels.get(contentId) ?? (await idsByLabel(db, contentId));
    labels.set(contentId, ids);
    log.nodeNames = log.nodeNames.map((name) => (name && ids.get(name)) ?? name);
    log.facts = { ...log.facts, digest: hash('sha256', [log.facts.digest, ...log.nodeNames].join('\n')) };
  }
}

/** Adds archives that have been read to the index. Call it in a transaction. */
export async function loadArchives(db: Queries, archives: ReadArchive[]): Promise<void> {
  const next = await db.row(
    z.object({ partId: z.number(), contentId: z.number(), position: z.number() }),
    `select coalesce(max(part_id), 0) + 1 as part_id, coalesce(max(content_id), 0) + 1 as content_id,
      (select coalesce(max(position), 0) + 1 from store.archives) as position
    from store.parts`,
  );
  const { partId = 1, contentId = 1, position = 1 } = next ?? {};
  const staged = archives.flatMap(({ reading }) => reading.staged);
  const placed = archives.flatMap(({ archive, reading }) =>
    placeParts(reading).map((part) => ({ ...part, archiveId: archive.archiveId })),
  );
  const logs = placed.filter(({ facts }) => isLog(facts));
  const contents = new Contents(db, contentId);

  await contents.admit(placed.filter(({ facts }) => !isLog(facts)));
  await loadRows(db, ['definitions', 'texts', 'members', 'macros', 'disabled', 'edges', 'catalog'], staged);
  await nameNodes(db, logs, contents);
  await contents.admit(logs);
  await loadRows(db, ['results', 'events', 'statements'], staged);
  await db.run('delete from store.loading_parts');

  const parts: Part[] = placed.map(({ facts, ...surroundings }, index) => ({
    ...surroundings,
    ...facts,
    partId: partId + index,
    contentId: contents.idOf(facts.digest),
    matchedRunId: facts.ownRunId,
    runId: facts.ownRunId,
  }));
  await db.append('parts', parts);
  await db.append(
    'archives',
    archives.map(({ archive, reading: { gaps, secrets } }, index) => ({
      ...archive,
      gaps,
      secrets,
      position: position + index,
    })),
  );
  await db.append(
    'project_files',
    archives.flatMap(({ archive: { archiveId }, reading }) =>
      reading.projectFiles.map((file) => ({ ...file, archiveId })),
    ),
  );
  await loadExports(db, archives);
  await assembleRuns(db, partId);
  await joinExports(db);
  await placeRuns(db);
}

/** Drops archives, and whatever only they held. Call it in a transaction. */
export async function unloadArchives(db: Queries, archiveIds: string[]): Promise<void> {
  for (const table of ['archives', 'parts', 'project_files']) {
    await db.run(`delete from store.${table} where list_contains($archiveIds, archive_id)`, { archiveIds });
  }
  for (const table of [
    'members',
    'macros',
    'disabled',
    'edges',
    'catalog',
    'results',
    'events',
    'statements',
  ]) {
    await db.run(`delete from store.${table} where content_id not in (select content_id from store.parts)`);
  }
  await db.run(`
    delete from store.definitions where definition_id not in (
      select definition_id from store.members union select definition_id from store.macros
      union select definition_id from store.disabled
    );
    delete from store.texts where text_id not in (
      select compiled_id from store.members where compiled_id is not null
      union select compiled_id from store.results where compiled_id is not null
    );
    update store.parts set matched_run_id = own_run_id, run_id = own_run_id;
    delete from store.runs;
    delete from store.run_contents`);
  await unloadExports(db);
  await assembleRuns(db, 0);
  await joinExports(db);
  await placeRuns(db);
}
