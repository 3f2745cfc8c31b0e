import * as z from 'zod';
import type { Page } from '../../../shared/contract/paging.ts';
import { type RunFilter, RunRow } from '../../../shared/contract/runs.ts';
import type { Queries } from '../duckdb/database.ts';
import { allOf, containsWords, pageOf, type Range } from '../duckdb/paging.ts';

/** Runs without a date come last, in the order of their logs. */
export const NEWEST_FIRST = 'started_at desc nulls last, position desc';

export function listRuns(db: Queries, filter: RunFilter & Range): Promise<Page<RunRow>> {
  const searched =
    "concat_ws(' ', run_id, query_id, object_name, project, target, command, command_line, status, dbt_version, adapter, started_at, user_name, if(deploy, 'deploy', null))";
  const where = allOf(filter, {
    status: 'status = $status',
    command: 'command = $command',
    projectId: 'project_id = $projectId',
    target: 'target = $target',
    archiveId: 'run_id in (select run_id from store.parts where archive_id = $archiveId)',
    search: containsWords(searched),
  });
  return pageOf(db, RunRow, `from store.run_list where ${where}`, NEWEST_FIRST, { ...filter });
}

export async function facets(db: Queries) {
  const valuesOf = (column: string) =>
    db.values(z.string(), `select distinct ${column} from store.runs where ${column} is not null order by 1`);
  const [commands, targets] = await Promise.all([valuesOf('command'), valuesOf('target')]);
  return { commands, targets };
}
