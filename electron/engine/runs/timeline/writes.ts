import * as z from 'zod';
import type { FileWrite, Timeline } from '../../../../shared/contract/timeline.ts';
import { bareName, isHook } from '../../../../shared/node-names.ts';
import { ONLY_COMPILING } from '../../../../shared/statuses.ts';
import { baseName } from '../../archive/paths.ts';
import type { Queries } from '../../duckdb/database.ts';
import type { Library } from '../../library/library.ts';
import { nearestArtifact } from '../find.ts';
import { statedPlace } from '../written-file.ts';
import { timelineOf } from './timeline.ts';

type Folder = 'compiled' | 'run';
type PathOf = (folder: Folder, node: string) => string;

const NODE_WRITE = /^Writing (injected|runtime) sql for node "([^"]+)"/i;
const STATED_WRITE =
  /^(?:Wrote artifact \w+ to|(?:Artifact|Catalog) written to|Compiled SQL for node (\S+) at) (.+)/;

/** Unless the manifest says where, by dbt's rule: a file that defines several nodes, as a YAML file does tests, becomes a folder. */
async function nodePaths(db: Queries, runId: string): Promise<PathOf> {
  const manifest = await nearestArtifact(db, runId, 'manifest');
  const rows = await db.list<[uniqueId: string, runPath: string | null, place: string | null]>(
    `[d.unique_id, run_path,
      package || '/' || path || if(parse_filename(path) = parse_filename(inner_path), '', '/' || inner_path)]`,
    `from store.members join (select *, details->>'inner_path' as inner_path from store.definitions) d using (definition_id)
    where content_id = $contentId`,
    { contentId: manifest?.contentId ?? 0 },
  );
  const places = new Map(
    rows.map(([uniqueId, runPath, place]) => [
      uniqueId,
      statedPlace(runPath) ?? place?.replaceAll('/./', '/'),
    ]),
  );
  return (folder, node) => `${folder}/${places.get(node) ?? `…/${bareName(node)}.sql`}`;
}

async function loggedWrites(db: Queries, runId: string, pathOf: PathOf): Promise<FileWrite[]> {
  const events = await db.rows(
    z.object({ clock: z.number(), message: z.string() }),
    `select clock / 1000 as clock, message from store.run_events
    where run_id = $runId and regexp_matches(message, '^(Writing (injected|runtime)|Wrote artifact|(Artifact|Catalog) written|Compiled SQL for)')
    order by seq`,
    { runId },
  );
  return events.flatMap(({ clock, message }) => {
    const [, kind, id] = NODE_WRITE.exec(message) ?? [];
    if (id)
      return {
        clock,
        path: pathOf(kind === 'injected' ? 'compiled' : 'run', id),
        node: id,
        isInferred: false,
      };
    const [, node = null, stated] = STATED_WRITE.exec(message.replaceAll('\\', '/')) ?? [];
    if (!stated) return [];
    const path = node ? stated.replace(/^.*?(?=compiled\/)/, '') : baseName(stated);
    return { clock, path, node, isInferred: false };
  });
}

/** Without debug lines: a node that ended well was compiled and, if the command runs nodes, wrapped. */
function impliedWrites({ tasks }: Timeline, runsNodes: boolean, pathOf: PathOf): FileWrite[] {
  return tasks.flatMap(({ node, status, spans }) => {
    const last = spans.at(-1);
    if (!last || isHook(node) || !['success', 'pass', 'fail', 'warn'].includes(status ?? '')) return [];
    const clock = last.phase === 'run' ? last.from : last.to;
    const folders: Folder[] = [];
    if (/^(model|test|analysis)\b/.test(node)) folders.push('compiled');
    if (runsNodes && /^(model|test|seed|snapshot)\b/.test(node)) folders.push('run');
    return folders.map((folder) => ({ clock, path: pathOf(folder, node), node, isInferred: true }));
  });
}

/** What the run wrote into `target/`, and when. */
export async function writesOf(library: Library, runId: string): Promise<FileWrite[]> {
  const { db } = library;
  const pathOf = await nodePaths(db, runId);
  const [writes, kinds, run] = await Promise.all([
    loggedWrites(db, runId, pathOf),
    db.values(
      z.string(),
      "select distinct kind from store.run_contents where run_id = $runId and kind in ('manifest', 'run_results', 'sources', 'catalog')",
      { runId },
    ),
    db.row(
      z.object({ hasDebugLog: z.boolean(), runsNodes: z.boolean() }),
      'select has_debug_log, coalesce(not list_contains($onlyCompiling, task), true) as runs_nodes from store.runs where run_id = $runId',
      { runId, onlyCompiling: ONLY_COMPILING },
    ),
  ]);
  // Before 1.9 no line says that an artifact was written.
  const unlogged = kinds
    .map((kind) => `${kind}.json`)
    .filter((name) => !writes.some(({ path }) => path === name));
  const timeline = run && (unlogged.length > 0 || !run.hasDebugLog) ? await timelineOf(library, runId) : null;
  if (!run || !timeline) return writes.sort((a, b) => a.clock - b.clock);

  // dbt saves its manifest once it has parsed, and the other artifacts at the end.
  const parsed = timeline.stages.find(({ phase }) => phase === 'run')?.from ?? timeline.to;
  const artifacts = unlogged.map((path) => {
    const clock = path === 'manifest.json' ? parsed : timeline.to;
    return { clock, path, node: null, isInferred: true };
  });
  const implied = run.hasDebugLog ? [] : impliedWrites(timeline, run.runsNodes, pathOf);
  return [...writes, ...implied, ...artifacts].sort((a, b) => a.clock - b.clock);
}
