import * as z from 'zod';
import type { SearchHits } from '../../../shared/contract/runs.ts';
import { TITLE } from '../catalog/project.ts';
import type { Queries } from '../duckdb/database.ts';
import { containsWords } from '../duckdb/paging.ts';
import { listRuns } from './list.ts';

const NodeHit = z.object({
  uniqueId: z.string(),
  name: z.string(),
  resourceType: z.string(),
  runId: z.string(),
  project: z.string().nullable(),
});

/** Each node is offered in the open run if that has it, and otherwise in the newest run that does. */
export async function search(db: Queries, text: string, runId = ''): Promise<SearchHits> {
  const [runs, nodes] = await Promise.all([
    listRuns(db, { search: text, offset: 0, limit: 6 }),
    db.rows(
      NodeHit,
      `with best as (
        select unique_id, any_value(name) as name, any_value(${TITLE}) as title, any_value(resource_type) as resource_type
        from store.definitions where $search <> '' and ${containsWords('unique_id')} group by unique_id
        order by lower(any_value(name)) <> lower($search), any_value(resource_type) = 'macro', any_value(resource_type) = 'test', length(any_value(name)), unique_id limit 12
      ),
      held as (
        select unique_id, content_id from store.members semi join best using (unique_id)
        union all
        select unique_id, content_id from store.macros join store.definitions using (definition_id) semi join best using (unique_id)
      )
      select unique_id, title as name, resource_type, r.run_id, r.project
      from best join held using (unique_id) join store.run_contents using (content_id) join store.run_list r using (run_id)
      qualify row_number() over (partition by r.project_id, unique_id order by r.run_id = $runId desc, r.started_at desc nulls last) = 1
      order by lower(best.name) <> lower($search), resource_type = 'macro', resource_type = 'test', length(best.name), unique_id limit 12`,
      { search: text.trim(), runId },
    ),
  ]);
  return { runs: runs.rows, nodes };
}
