import * as z from 'zod';
import { type Graph, graphOf } from '../../../../shared/graph.ts';
import type { Queries } from '../../duckdb/database.ts';
import { idsByLabel } from '../../indexing/node-labels.ts';
import { nearestArtifact } from '../find.ts';

/** A console log without a manifest of its own knows its nodes by label only, so its graph must too. */
async function labelsById(
  db: Queries,
  runId: string,
  contentId: number,
): Promise<Map<string | undefined, string>> {
  const labels = await db.values(
    z.string(),
    'select node from store.run_results where run_id = $runId and store.unique_id_of(node) is null',
    { runId },
  );
  const ids = labels.length > 0 ? await idsByLabel(db, contentId) : undefined;
  return new Map(labels.map((label) => [ids?.get(label), label]));
}

/** The enabled nodes of the manifest that describes a run. Project hooks are outside the graph. */
export async function runGraph(db: Queries, runId: string): Promise<Graph | null> {
  const manifest = await nearestArtifact(db, runId, 'manifest');
  if (!manifest) return null;
  const [labels, ids, edges] = await Promise.all([
    labelsById(db, runId, manifest.contentId),
    db.list<string>(
      'm.unique_id order by m.unique_id',
      `from store.members m join store.definitions using (definition_id)
      where content_id = $contentId and enabled and resource_type <> 'operation'`,
      manifest,
    ),
    db.list<[string, string]>(
      '[parent_id, child_id] order by parent_id, child_id',
      'from store.edges where content_id = $contentId',
      manifest,
    ),
  ]);
  const named = (id: string) => labels.get(id) ?? id;
  return graphOf(
    ids.map(named),
    edges.map(([parent, child]) => [named(parent), named(child)]),
  );
}
