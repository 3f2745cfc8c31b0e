// A project's results stage, put together from the runs, the history and the event table.

import * as z from 'zod';
import { StageEntry, StageProject } from '../../../shared/contract/stages.ts';
import { Refusal } from '../../../shared/errors.ts';
import { RETENTION_DAYS } from '../../../shared/snowflake-sql.ts';
import type { Queries } from '../duckdb/database.ts';
import { allOf, containsWords, pageOf, type Range } from '../duckdb/paging.ts';
import { findRun } from '../runs/find.ts';

/** What has no run goes to the project of its object's newest run. */
const OBJECT_PROJECTS = `(
  select object_name, sample, arg_max(project_id, position) as object_project_id
  from store.run_list where object_name is not null group by all
)`;
const PROJECT_OF_OBJECT =
  "coalesce(object_project_id, if(sample, 'sample:', '') || coalesce(object_name, 'unknown'))";

export const ENTRIES = `(
  with told as (
    select query_id, ${PROJECT_OF_OBJECT} as project_id, object_name, sample, q.deploy, e.command, e.args,
      coalesce(q.user_name, e.user_name) as user_name,
      store.instant(q.started_at) as started_at, store.instant(e.ended_at) as ended_at,
      case when e.state = 'SUCCESS' then 'success' when suffix(e.state, 'ERROR') then 'error' end as status
    from store.queries q
    left join ${OBJECT_PROJECTS} using (object_name, sample)
    left join (select * exclude (object_name, sample) from store.executions) e using (query_id)
  )
  select coalesce(query_id, run_id) as id, query_id, run_id, r.project as name, r.position, t.args,
    coalesce(t.status, r.status, 'unknown') as status, coalesce(t.ended_at, r.ended_at) as ended_at,
    ${['project_id', 'object_name', 'sample', 'command', 'started_at', 'user_name', 'deploy'].map((column) => `coalesce(r.${column}, t.${column}) as ${column}`)}
  from store.run_list r full join told t using (query_id)
)`;

export function listProjects(db: Queries): Promise<StageProject[]> {
  return db.rows(
    StageProject,
    `with live as (
      select coalesce(beside.project_id, ${PROJECT_OF_OBJECT}) as project_id, max(object_name) as object_name,
        bool_and(sample) as sample,
        list({archiveId: archive_id, folder: folder, version: version, importedAt: imported_at}
          order by position desc, version = 'live' desc, length(version) desc, version desc) as live_copies
      from store.live_stages join store.archives using (archive_id)
      left join ${OBJECT_PROJECTS} using (object_name, sample)
      left join (
        select archive_id, folder, max(project_id) as project_id from store.parts join store.run_list using (run_id) group by all
      ) beside using (archive_id, folder)
      group by 1
    ),
    results as (
      select project_id, arg_max(name, position) as name, mode(object_name) as object_name, bool_and(sample) as sample,
        count(*) as entries, count(query_id) > 0 as has_queries, max(started_at) as latest
      from ${ENTRIES} group by project_id
    )
    select project_id, name, coalesce(r.object_name, l.object_name) as object_name, coalesce(r.sample, l.sample) as sample,
      coalesce(entries, 0) as entries, coalesce(live_copies, []) as live_copies
    from results r full join live l using (project_id)
    order by 4, has_queries desc nulls last, latest desc nulls last, project_id`,
  );
}

export function listEntries(db: Queries, filter: { projectId: string; search?: string | undefined } & Range) {
  const searched = `concat_ws(' ', 'query_id_' || query_id, run_id, command, args, status, user_name, started_at,
    if(deploy, 'deploy', null), if(run_id is null, 'no files', null))`;
  const where = allOf(filter, { projectId: 'project_id = $projectId', search: containsWords(searched) });
  const order = 'started_at desc nulls last, position desc, id';
  return pageOf(db, StageEntry, `from ${ENTRIES} where ${where}`, order, { ...filter });
}

export const listExpiring = (db: Queries, objectName: string): Promise<string[]> =>
  db.values(
    z.string(),
    `select query_id from executions
    where object_name = $objectName and run_id is null and not sample and object_type is distinct from 'WORKSPACE'
      and epoch_ms(coalesce(ended_at, started_at)) > $since
    order by started_at`,
    { objectName, since: Date.now() - RETENTION_DAYS * 86_400_000 },
  );

/** By query id, also as part of a stage's path, or by run id; or by a prefix of either. */
export async function findEntry(db: Queries, given: string): Promise<StageEntry> {
  const name = /query_id_([0-9a-f-]+)/i.exec(given)?.[1] ?? given;
  const [queryId, other] = await db.values(
    z.string(),
    `from (select query_id from store.queries union select query_id from store.runs)
    where starts_with(query_id, lower($name)) order by 1 limit 2`,
    { name },
  );
  if (other) throw new Refusal(`"${name}" fits several queries, among them ${queryId} and ${other}.`);
  const [rival] = queryId
    ? await db.values(
        z.string(),
        `select run_id from store.runs
        where starts_with(run_id, lower($name)) and query_id is distinct from $queryId order by 1 limit 1`,
        { name, queryId },
      )
    : [];
  if (rival) throw new Refusal(`"${name}" fits both query ${queryId} and run ${rival}.`);
  const id = queryId ?? (await findRun(db, name));
  const entry = await db.row(
    StageEntry,
    `from ${ENTRIES} where $id in (query_id, run_id) order by position limit 1`,
    { id },
  );
  if (!entry) throw new Error(`The index lacks ${id}.`);
  return entry;
}
