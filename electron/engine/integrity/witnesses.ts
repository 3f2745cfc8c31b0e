// What each run's log, manifest and results say, side by side. agreement.ts judges it.

import * as z from 'zod';
import { Notice } from '../../../shared/contract/runs.ts';
import type { Queries } from '../duckdb/database.ts';
import { jsonOf } from '../duckdb/json-of.ts';

const ASKED = 'run_id in (select unnest($runIds))';
const IS_RESULTS = "kind in ('run_results', 'sources')";

const Run = z.object({
  runId: z.string(),
  startedAt: z.string().nullable(),
  command: z.string().nullable(),
  conflicting: z.boolean(),
  notices: jsonOf(z.array(Notice)),
});
export type Run = z.infer<typeof Run>;

const clock = z.number().nullable();

/** A file that a run is shown from. A log's clocks are in UTC if it is `dated`. */
const Witness = z.object({
  runId: z.string(),
  role: z.enum(['log', 'manifest', 'results']),
  path: z.string(),
  hasId: z.boolean(),
  dbtVersion: z.string().nullable(),
  generatedAt: clock,
  workedAt: clock,
  firstClock: clock,
  lastClock: clock,
  hasStart: z.boolean(),
  hasEnd: z.boolean(),
  dated: z.boolean(),
  copies: z.number(),
});
export type Witness = z.infer<typeof Witness>;

const WITNESSES = `
  select run_id, if(${IS_RESULTS}, 'results', kind) as role, path, has_id, dbt_version, generated_at, worked_at,
    first_clock + clock_shift as first_clock, last_clock + clock_shift as last_clock, has_start,
    status is not null as has_end, coalesce(c.dated, false) as dated, copies
  from store.run_contents c
  join (select *, count(*) over (partition by run_id, kind) as copies from store.parts) p using (run_id, kind, content_id)
  where ${ASKED} and kind in ('log', 'manifest', 'run_results', 'sources')
  qualify part_id = min(part_id) over (partition by run_id, kind, content_id)
  order by run_id, part_id`;

/** An artifact beside a run's log that names another invocation, of which the library has no log. */
const Stranger = z.object({
  runId: z.string(),
  path: z.string(),
  otherId: z.string(),
  generatedAt: z.number(),
});
export type Stranger = z.infer<typeof Stranger>;

const STRANGERS = `
  select distinct log.run_id, a.path, a.run_id as other_id, a.generated_at
  from (from store.parts where kind = 'log' and has_id and ${ASKED}) log
  join (from store.parts anti join (from store.parts where kind = 'log') using (run_id)) a using (archive_id, folder)
  where a.kind in ('manifest', 'run_results') and a.has_id and a.generated_at is not null
    and not exists (from store.parts own where own.run_id = log.run_id and own.kind = a.kind)`;

const some = z
  .array(z.string())
  .nullable()
  .transform((names) => names?.sort() ?? []);

const Nodes = z.object({
  runId: z.string(),
  listed: z.number(),
  logged: z.number(),
  /** Log results whose node is known only by a label, and so cannot be matched. */
  labelled: z.number(),
  matched: z.number(),
  undefinedNodes: some,
  otherStatus: some,
  onlyLogged: some,
  onlyListed: some,
});
export type Nodes = z.infer<typeof Nodes>;

const NODES = `
  with contents as (from store.run_contents where ${ASKED}),
  listed as (
    select run_id, node, status from contents join store.results using (content_id) where ${IS_RESULTS}
  ),
  logged as (
    select run_id, node, status from contents join store.results using (content_id)
    where kind = 'log' and seq between from_seq and to_seq
  ),
  undefined as (
    select run_id, list(node) as nodes
    from listed join contents manifest using (run_id)
    anti join store.members m on m.content_id = manifest.content_id and m.unique_id = node
    where kind = 'manifest' and not regexp_matches(node, '^(macro|operation|sql_operation)\\.')
    group by run_id
  ),
  paired as (
    select run_id, count(a.status) as listed, count(b.status) as logged,
      count(*) filter (a.status is null and store.unique_id_of(node) is null) as labelled,
      count(*) filter (a.status is not null and b.status is not null) as matched,
      list(node || ' (' || b.status || ' in the log, ' || a.status || ' in the results)')
        filter (a.status <> b.status) as other_status,
      -- Some versions list no hooks in their results, and no source whose freshness query failed.
      list(node) filter (a.status is null and store.unique_id_of(node) is not null
        and not starts_with(node, 'operation.') and b.status <> 'runtime error') as only_logged,
      list(node) filter (b.status is null) as only_listed
    from listed a full join logged b using (run_id, node) group by run_id
  )
  select paired.*, nodes as undefined_nodes from paired left join undefined using (run_id)`;

/** Most runs of a project have the same nodes and statuses, so one is compared for all that are alike. */
const ALIKE = `
  with contents as (from store.run_contents where ${ASKED}),
  sums as (
    select run_id, kind, sum(hash(node, status)) as total from contents join store.results using (content_id)
    where seq between from_seq and to_seq group by all
    union all
    select run_id, kind, total from contents
    join (select content_id, sum(hash(unique_id)) as total from store.members group by all) using (content_id)
  )
  select list(run_id) from (select run_id, list_sort(list((kind, total))) as totals from sums group by run_id)
  group by totals`;

async function readNodes(db: Queries, runIds: string[]): Promise<Nodes[]> {
  const groups = await db.values(z.array(z.string()), ALIKE, { runIds });
  const alike = new Map(groups.map((group) => [group[0] ?? '', group]));
  const compared = alike.size > 0 ? await db.rows(Nodes, NODES, { runIds: [...alike.keys()] }) : [];
  return compared.flatMap((nodes) => alike.get(nodes.runId)?.map((runId) => ({ ...nodes, runId })) ?? []);
}

export async function readWitnesses(db: Queries, runIds: string[]) {
  const [runs, witnesses, strangers, nodes] = await Promise.all([
    db.rows(
      Run,
      `select run_id, started_at, command, conflicting, notices from store.run_list where ${ASKED}`,
      { runIds },
    ),
    db.rows(Witness, WITNESSES, { runIds }),
    db.rows(Stranger, STRANGERS, { runIds }),
    readNodes(db, runIds),
  ]);
  return { runs, witnesses, strangers, nodes };
}
