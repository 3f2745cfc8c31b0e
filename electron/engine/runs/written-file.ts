// Finds the SQL file that dbt wrote for a node in an archive's `target/`.

import { posix } from 'node:path';
import * as z from 'zod';
import { ONLY_COMPILING } from '../../../shared/statuses.ts';
import { baseName, directoryOf } from '../archive/paths.ts';
import type { Library } from '../library/library.ts';
import { Masker } from '../secrets/mask.ts';

type Whereabouts = Record<
  'resourceType' | 'name' | 'package' | 'path' | 'innerPath' | 'runPath',
  string | null
>;

const LARGEST_SQL_FILE = 4 * 1024 ** 2;

/** What follows `target/run/` or `target/compiled/` in the path that a manifest gives for a node. */
export const statedPlace = (runPath: string | null): string | undefined =>
  /(?:^|\/)(?:run|compiled)\/(.+)$/.exec(runPath?.replaceAll('/./', '/') ?? '')?.[1];

/** dbt repeats the folder of a unit test's YAML file below that file. */
export const unitTestPlace = (owner: string, path: string, name: string): string =>
  posix.join(owner, path, posix.dirname(path), `${name}.sql`);

/** Each batch of a microbatch model has a file of its own, in a folder named after the model. */
export function batchPlace(place: string, batch: string): string {
  const { dir, name, ext } = posix.parse(place);
  return `${dir}/${name}/${name}_${batch}${ext}`;
}

/** Where dbt writes a node's SQL, below `target/compiled/` or `target/run/`; versions differ. */
function placesOf({ resourceType, package: owner, path, innerPath, runPath, name }: Whereabouts): string[] {
  const stated = statedPlace(runPath);
  const nested = [innerPath && baseName(innerPath), innerPath, `${name}.sql`].map(
    (inner) => `${owner}/${path}/${inner}`,
  );
  const ofUnitTest =
    resourceType === 'unit_test' && owner && path && name ? unitTestPlace(owner, path, name) : '';
  return [...new Set([stated || '', ofUnitTest, `${owner}/${path}`, ...nested, path ?? ''])].filter(Boolean);
}

/**
 * After the node's own statement, dbt writes each overload of a function to the same file, and likewise the
 * view that points to a model's latest version. `pointedAt` is the table of such a version.
 */
export function isOverwritten(
  sql: string,
  node: { hasOverloads: boolean; pointedAt: string | null },
): boolean {
  if (node.hasOverloads) return true;
  const read = /\bview\b.*?select \* from ([^\n;)]+)/is.exec(sql)?.[1] ?? '';
  const bare = (table: string) => table.replace(/["`[\]\s]/g, '').toLowerCase();
  return node.pointedAt !== null && bare(read) === bare(node.pointedAt);
}

/**
 * `target/` keeps only the last file written for a node. It is this run's if the run is known to have
 * worked in that folder, and no later invocation in the folder's log got as far with the node.
 */
export async function writtenFile(
  library: Library,
  runId: string,
  node: string,
  definition: Whereabouts,
  phase: 'compile' | 'run',
  batch?: string,
) {
  const targets = await library.db.rows(
    z.object({ archiveId: z.string(), path: z.string() }),
    `select distinct artifact.archive_id, artifact.path
    from store.parts artifact
    join store.parts mine on mine.archive_id = artifact.archive_id and mine.folder = artifact.folder and mine.run_id = $runId
    where artifact.kind in ('manifest', 'run_results') and not exists (
      from store.parts own_log
      join store.parts later on later.archive_id = own_log.archive_id and later.folder = own_log.folder
        and later.kind = 'log' and later.part_id > own_log.part_id and later.run_id <> $runId
      join store.events e on e.content_id = later.content_id and e.node = $node and e.phase = $phase
      where own_log.archive_id = mine.archive_id and own_log.folder = mine.folder
        and own_log.kind = 'log' and own_log.run_id = $runId
    ) and not exists (
      from store.parts newer join store.results r using (content_id)
      where newer.archive_id = mine.archive_id and newer.folder = mine.folder and newer.kind = 'run_results'
        and newer.generated_at > mine.generated_at and newer.run_id <> $runId and r.node = $node
        and ($phase = 'compile' or not list_contains($onlyCompiling, coalesce(newer.retried_command, newer.command)))
    )
    order by artifact.path`,
    { runId, node, phase, onlyCompiling: ONLY_COMPILING },
  );
  for (const { archiveId, path } of targets) {
    const target = directoryOf(path);
    const places = placesOf(definition).map(
      (place) =>
        `${target}/${phase === 'run' ? 'run' : 'compiled'}/${batch ? batchPlace(place, batch) : place}`,
    );
    const found = await library.files.firstBeside(archiveId, path, places);
    const bytes = found && (await library.files.read(archiveId, found, LARGEST_SQL_FILE).catch(() => null));
    if (bytes && bytes.length <= LARGEST_SQL_FILE) {
      const from = baseName(target) + found.slice(target.length);
      return { text: new Masker().text(new TextDecoder().decode(bytes)), from };
    }
  }
  return undefined;
}
