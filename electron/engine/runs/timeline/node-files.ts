// Where dbt puts a node's SQL below `target/`.

import { posix } from 'node:path';
import * as z from 'zod';
import { bareName, isHook, typeOf } from '../../../../shared/node-names.ts';
import type { Queries } from '../../duckdb/database.ts';
import { nearestArtifact } from '../find.ts';
import { IS_MICROBATCH } from '../microbatch.ts';
import { batchPlace, statedPlace, unitTestPlace } from '../written-file.ts';

type Folder = 'compiled' | 'run';

interface Known {
  id: string;
  alias: string | null;
  package: string | null;
  path: string | null;
  innerPath: string | null;
  runPath: string | null;
  isBatched: boolean | null;
  isCompiled: boolean;
}

/** Unless the manifest says where, by dbt's rule: a file that defines several nodes, as a YAML file does tests, becomes a folder. */
function placeOf({ id, package: owner, path, innerPath, runPath }: Known, nestsSnapshots: boolean) {
  const stated = statedPlace(runPath);
  if (stated || owner === null || path === null || innerPath === null) return stated;
  const file = posix.join(owner, path);
  if (typeOf(id) === 'unit_test') return unitTestPlace(owner, path, bareName(id));
  if (typeOf(id) === 'snapshot' && nestsSnapshots) return `${file}/${bareName(id)}.sql`;
  return posix.basename(path) === posix.basename(innerPath) ? file : posix.join(file, innerPath);
}

export async function nodeFiles(db: Queries, runId: string) {
  const manifest = await nearestArtifact(db, runId, 'manifest');
  const [rows, [version]] = await Promise.all([
    db.list<Known>(
      `{id: d.unique_id, alias: alias, package: package, path: path, innerPath: details->>'inner_path', runPath: run_path,
        isBatched: ${IS_MICROBATCH},
        isCompiled: compiled_id is not null}`,
      'from store.members join store.definitions d using (definition_id) where content_id = $contentId',
      { contentId: manifest?.contentId ?? 0 },
    ),
    db.values(z.string().nullable(), 'select dbt_version from store.runs where run_id = $runId', { runId }),
  ]);
  const nodes = new Map(rows.map((node) => [node.id, node]));
  const minor = Number(/^1\.(\d+)/.exec(version ?? '')?.[1]);
  // The manifest that dbt writes at the end has the SQL of the hooks too.
  const tellsOfHooks = minor >= 10 && manifest?.runId === runId && rows.some(({ isCompiled }) => isCompiled);
  // Since dbt 1.12 a snapshot has a compiled file, and always a folder.
  const hasNewSnapshots = minor >= 12;
  const isFusion = version?.startsWith('2.');
  return {
    aliasOf: (node: string) => nodes.get(node)?.alias ?? bareName(node),
    isBatched: (node: string) => nodes.get(node)?.isBatched === true,
    /** dbt logs the write of a hook that came out empty, and makes no file. */
    isEmpty: (node: string) => tellsOfHooks && isHook(node) && nodes.get(node)?.isCompiled === false,

    foldersOf(node: string, runsNodes: boolean): Folder[] {
      const type = typeOf(node);
      const hasBoth = /^(model|test)$/.test(type) || (!isFusion && /^(function|unit_test)$/.test(type));
      const isCompiled = hasBoth || type === 'analysis' || (type === 'snapshot' && hasNewSnapshots);
      const isRun = hasBoth || type === 'seed' || type === 'snapshot';
      // A unit test is compiled as part of its run.
      if (type === 'unit_test' && !runsNodes) return [];
      return (['compiled', 'run'] as const).filter((folder) =>
        folder === 'run' ? runsNodes && isRun : isCompiled,
      );
    },

    pathOf(folder: Folder, node: string, batch?: string): string {
      const known = nodes.get(node);
      const place =
        (known && placeOf(known, hasNewSnapshots)) ??
        `…/${bareName(node)}${typeOf(node) === 'sql_operation' ? '' : '.sql'}`;
      return `${folder}/${batch ? batchPlace(place, batch) : place}`;
    },
  };
}

export type NodeFiles = Awaited<ReturnType<typeof nodeFiles>>;
