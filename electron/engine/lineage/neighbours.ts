import { groupBy } from '../../../shared/group-by.ts';
import { TABLE } from '../catalog/project.ts';
import type { Queries } from '../duckdb/database.ts';

export interface Neighbour {
  projectId: string;
  project: string | null;
  runId: string;
  contentId: number;
  tables: string[];
}

/** Warehouses fold the case of unquoted names, and projects spell them as they like. */
export const tableKey = (table: (string | null)[]): string => JSON.stringify(table).toLowerCase();

/**
 * The other projects on the same kind of warehouse, each with one manifest for each of its targets:
 * the newest that is not after this run, or else the nearest. Samples and real projects are kept apart.
 */
export async function neighboursOf(db: Queries, runId: string): Promise<Neighbour[][]> {
  const found = await db.list<Omit<Neighbour, 'tables'> & { tables: (string | null)[][] }>(
    'neighbour',
    `from (
      with nearest as (
        select other.project_id, other.project, other.run_id, content_id
        from store.run_list me
        join store.run_list other on other.project_id <> me.project_id and other.sample = me.sample
          and coalesce(other.adapter = me.adapter, true)
        join store.run_contents c on c.run_id = other.run_id and kind = 'manifest'
        where me.run_id = $runId
        qualify row_number() over (
          partition by other.project_id, other.target
          order by other.started_at > me.started_at, abs(epoch(other.started_at - me.started_at)), other.position desc
        ) = 1
      )
      select {projectId: project_id, project: project, runId: run_id, contentId: content_id, tables: list(${TABLE})} as neighbour
      from nearest join store.members using (content_id) join store.definitions using (definition_id)
      where enabled and ${TABLE} is not null
      group by project_id, project, run_id, content_id
    )`,
    { runId },
  );
  const neighbours = found
    .map((neighbour) => ({ ...neighbour, tables: neighbour.tables.map(tableKey) }))
    .sort((a, b) => a.runId.localeCompare(b.runId));
  return [...groupBy(neighbours, ({ projectId }) => projectId).values()];
}
