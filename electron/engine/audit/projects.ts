import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { type ProjectChoice, Scope } from '../../../shared/audit/scope.ts';
import { jsonOf } from '../duckdb/json-of.ts';
import type { Library } from '../library/library.ts';

const text = z.string().nullable();
const Row = z.object({
  projectId: z.string(),
  name: z.string(),
  objectName: text,
  sample: z.boolean(),
  targets: z.array(z.string()),
  commands: z.array(z.string()),
  firstRun: text,
  lastRun: text,
});

/** Newest first. One that was changed outside Runback is not used; verifying names it. */
async function keptScopes({ holdings, originals }: Library): Promise<Scope[]> {
  const scopes: Scope[] = [];
  for (const { kind, sha256 } of holdings.work.values()) {
    if (kind === 'audit' && (await originals.isIntact(sha256)))
      scopes.unshift(jsonOf(Scope).parse(await readFile(originals.pathOf(sha256), 'utf8')));
  }
  return scopes;
}

/** Real projects before samples, and the largest first. */
export async function projectsOf(library: Library): Promise<ProjectChoice[]> {
  const rows = await library.db.rows(
    Row,
    `with targets as (
      select project_id, list(target order by not regexp_matches(target, '(?i)^(prod|prd|live)'), runs desc, target) as targets
      from (select project_id, target, count(*) as runs from store.run_list where target is not null group by all) group by all
    )
    select project_id, coalesce(arg_max(project, position), any_value(object_name), 'Unknown project') as name,
      arg_max(object_name, position) as object_name, bool_and(sample) as sample, coalesce(any_value(targets), []) as targets,
      coalesce(list(distinct command order by command) filter (command is not null and not deploy), []) as commands,
      min(started_at) as first_run, max(started_at) as last_run
    from store.run_list left join targets using (project_id)
    group by project_id order by bool_and(sample), count(*) desc, project_id`,
  );
  const kept = await keptScopes(library);
  return rows.map((row) => ({ ...row, kept: kept.filter(({ projectId }) => projectId === row.projectId) }));
}
