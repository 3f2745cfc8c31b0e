import * as z from 'zod';
import type { SnapshotNode } from '../../../shared/contract/runs.ts';
import type { Queries } from '../duckdb/database.ts';
import { jsonOf } from '../duckdb/json-of.ts';
import { nearestArtifact } from './find.ts';

const text = z.string().nullable();
const Columns = z.array(z.object({ name: z.string(), type: text }));

const Stored = z.object({
  uniqueId: z.string(),
  name: z.string(),
  manifestRunId: z.string(),
  contentId: z.number(),
  project: text,
  adapter: text,
  relation: text,
  path: text,
  description: text,
  config: jsonOf(z.record(z.string(), z.unknown())),
  columns: jsonOf(Columns),
  rawCode: text,
  compiledCode: text,
});

/** The snapshots in the manifest that describes a run or, without a run, the newest of each in the library. */
export async function snapshotNodes(db: Queries, runId?: string): Promise<SnapshotNode[]> {
  const manifest = runId === undefined ? undefined : await nearestArtifact(db, runId, 'manifest');
  if (runId !== undefined && !manifest) return [];
  const stored = await db.rows(
    Stored,
    `with chosen as (
      select d.*, c.content_id, m.compiled_id, r.run_id as manifest_run_id, r.project, r.adapter
      from store.run_list r
      join store.run_contents c using (run_id)
      join store.members m using (content_id)
      join store.definitions d using (definition_id)
      where d.resource_type = 'snapshot' ${manifest ? 'and r.run_id = $runId' : ''}
      qualify row_number() over (partition by r.project_id, d.unique_id order by r.started_at desc nulls last) = 1
    )
    select chosen.*, text as compiled_code from chosen left join store.texts on text_id = compiled_id
    order by project, name`,
    { runId: manifest?.runId },
  );

  const catalogs = new Map<string, number | undefined>();
  for (const { manifestRunId } of stored) {
    if (!catalogs.has(manifestRunId))
      catalogs.set(manifestRunId, (await nearestArtifact(db, manifestRunId, 'catalog'))?.contentId);
  }
  const ids = { ids: stored.map(({ uniqueId }) => uniqueId) };
  if (stored.length === 0) return [];
  const [cataloged, edges] = await Promise.all([
    db.rows(
      z.object({ contentId: z.number(), uniqueId: z.string(), columns: jsonOf(Columns) }),
      'from store.catalog where unique_id in (select unnest($ids))',
      ids,
    ),
    db.rows(
      z.object({ contentId: z.number(), childId: z.string(), parentId: z.string() }),
      'from store.edges where content_id in (select unnest($contents)) and child_id in (select unnest($ids))',
      { ...ids, contents: stored.map(({ contentId }) => contentId) },
    ),
  ]);
  return stored.map(({ contentId, ...node }) => {
    const table = cataloged.find(
      (row) => row.uniqueId === node.uniqueId && row.contentId === catalogs.get(node.manifestRunId),
    );
    return {
      ...node,
      columns: table?.columns ?? node.columns,
      columnsFrom: table ? 'catalog' : 'manifest',
      parents: edges
        .filter((edge) => edge.contentId === contentId && edge.childId === node.uniqueId)
        .map(({ parentId }) => parentId),
    };
  });
}
