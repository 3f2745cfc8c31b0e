import type { Queries } from '../duckdb/database.ts';

/** Gives each run its project, as users have renamed, split and merged them. Call it after runs or projects changed. */
export function placeRuns(db: Queries): Promise<void> {
  return db.run(`
    with placed as (
      select run_id, project, project_key, coalesce(moves.project_id, merges.project_id, project_key) as id
      from store.runs left join store.project_moves moves using (run_id) left join store.project_merges merges using (project_key)
    ),
    -- Runs that were merged or split into a project take its name.
    inherited as (select project_key as id, arg_max(project, position) as name from store.runs group by all),
    named as (
      select run_id, placed.id, coalesce(names.name, if(placed.id <> project_key, inherited.name, null), project) as name
      from placed left join store.project_names names on names.project_id = placed.id left join inherited using (id)
    )
    update store.runs r set project_id = named.id, project_name = named.name
    from named where named.run_id = r.run_id and (named.id, named.name) is distinct from (r.project_id, r.project_name)`);
}
