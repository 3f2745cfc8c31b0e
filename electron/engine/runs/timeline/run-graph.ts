import { z } from 'zod';
import { type Graph, graphOf } from '../../../../shared/graph.ts';
import type { Queries } from '../../duckdb/database.ts';
import { nearestArtifact } from '../find.ts';

/** The enabled nodes of the manifest that describes a run. Project hooks are outside the graph. */
export async function runGraph(db: Queries, runId: string): Promise<Graph | null> {
  const manifest = await nearestArtifact(db, runId, 'manifest');
  if (!manifest) return null;
  const [ids, edges] = await Promise.all([
    db.values(
      z.string(),
      `select m.unique_id from store.members m join store.definitions using (definition_id)
      where content_id = $contentId and enabled and resource_type <> 'operation' order by 1`,
      manifest,
    ),
    db.rows(
      z.object({ parentId: z.string(), childId: z.string() }),
      'select parent_id, child_id from store.edges where content_id = $contentId order by all',
      manifest,
    ),
  ]);
  return graphOf(
    ids,
    edges.map(({ parentId, childId }) => [parentId, childId]),
  );
}
