// Every query behind an audit's figures. The evidence pack prints them, with PARAMETERS.

import { FAILED_STATUSES } from '../../../shared/statuses.ts';
import { quoteText } from '../duckdb/quote.ts';
import { DECLARED } from '../runs/compare/declared.ts';
import { CODE_WITH_OVERLOADS } from '../runs/compare/own-code.ts';
import { READS_NO_ROWS } from '../runs/empty-runs.ts';
import { WAS_SPARED } from '../runs/spared.ts';
import { TABLE_NAME } from '../runs/table-name.ts';

export const PARAMETERS =
  '$runIds are runs of the project and target, oldest first, and $starts and $days are when they started. ' +
  '$recovers says which of them execute nodes and name the target. $manifests are the manifests of runs, in order. ' +
  '$otherRunIds are runs of other targets, each held against the manifest that this target then had.';

const FAILED = `(${FAILED_STATUSES.map(quoteText).join(', ')})`;

const ON_NO_ROWS = `(run_id in (select run_id from store.runs where ${READS_NO_ROWS}))`;

const isControl = (column: string) =>
  `(starts_with(${column}, 'test.') or starts_with(${column}, 'unit_test.') or starts_with(${column}, 'snapshot.'))`;

/** What a definition does, apart from its documentation and what dbt adds when it compiles it. */
const LOGIC = `logic as (
  select definition_id, unique_id,
    hash(unique_id, enabled, raw_code, checksum, config, relation, ${DECLARED}) as logic
  from store.definitions
),
held as not materialized (
  select content_id, definition_id from store.members union all from store.macros union all from store.disabled
)`;

export const QUERIES = {
  runs: `select r.run_id, r.query_id, r.object_name, target, r.command, status, r.dbt_version, adapter, results, failed,
  r.sample, deploy, r.user_name, options, vars, error, c.content_id as manifest, task,
  epoch_ms(coalesce(r.started_at, store.instant(e.started_at)))::double as started_at, epoch_ms(r.ended_at)::double as ended_at,
  r.started_at is null and e.started_at is not null as dated_by_history
from store.run_list r
left join store.executions e on e.query_id = r.query_id
left join store.run_contents c on c.run_id = r.run_id and c.kind = 'manifest'
where project_id = $projectId
order by coalesce(r.started_at, store.instant(e.started_at)), position`,

  // Other projects that name none, or have this one's name where nothing else tells the two apart.
  filedElsewhere: `with projects as (
  select project_id, max(project) as name, max(adapter) as adapter, max(object_name) as object_name, sample,
    list(run_id order by position) as run_ids
  from store.run_list group by project_id, sample
)
select other.project_id, other.name, other.run_ids
from projects other join projects own using (sample)
where own.project_id = $projectId and other.project_id <> $projectId
  and (other.object_name is null or own.object_name is null and other.name is not null)
  and (other.name is null or other.name = own.name) and coalesce(other.adapter = own.adapter, true)
order by other.project_id`,

  history: `select query_id, run_id, object_name, epoch_ms(started_at)::double as started_at,
  epoch_ms(ended_at)::double as ended_at, start_as_written, command, args, state, path, archive_id, conflicting, sample,
  -- Any other source may name the object's creator.
  if(source = 'account_usage', user_name, null) as user_name
from executions
where run_id is null or run_id in (select run_id from runs where project_id = $projectId)
order by executions.started_at, query_id`,

  failures: `with lane as (
  select unnest($runIds::varchar[]) as run_id, unnest($starts::bigint[]) as start, unnest($recovers::boolean[]) as recovers
),
failure as materialized (
  select node, run_id, status, message, coalesce(ended_at, start) as ended
  from store.run_results join lane using (run_id) where status in ${FAILED}
),
success as (
  select node, run_id as recovered_in, coalesce(ended_at, start) as ended
  from (select node, min(ended) as first_failure from failure group by node)
  join store.run_results using (node) join lane using (run_id)
  where status in ('success', 'pass') and recovers and not ${ON_NO_ROWS} and coalesce(ended_at, start) > first_failure
    and not ${WAS_SPARED}
)
select failure.node, run_id, status, message, store.instant(failure.ended) as "at",
  recovered_in, store.instant(success.ended) as recovered_at
from failure asof left join success on success.node = failure.node and success.ended > failure.ended
order by failure.ended, failure.node`,

  fates: `select node, case
    when enabled is not true and store.unique_id_of(node) is not null and not starts_with(node, 'macro.')
      then 'It has since been removed or disabled, without a success.'
    when lower(config->>'severity') = 'warn' then 'It has since been lowered to a warning, without a pass.'
  end as fate
from (select unnest($nodes::varchar[]) as node)
left join (select unique_id as node, definition_id from store.members where content_id = $manifest) using (node)
left join store.definitions using (definition_id)`,

  fingerprints: `with ${LOGIC}
select content_id, sum(logic)::varchar as fingerprint
from held join logic using (definition_id)
where content_id in (select unnest($manifests::integer[])) group by content_id`,

  changes: `with ${LOGIC},
steps as (select unnest($manifests::integer[]) as content_id, unnest(range(len($manifests::integer[]))) as step),
present as (select step, logic, definition_id from steps join held using (content_id) join logic using (definition_id)),
sides as (
  select step, true as is_after, definition_id from present now
  anti join present old on old.step = now.step - 1 and old.logic = now.logic where step > 0
  union all
  select step + 1, false, definition_id from present old
  anti join present now on now.step = old.step + 1 and now.logic = old.logic
  where step + 1 < len($manifests::integer[])
)
select step, is_after, unique_id, resource_type, name, enabled, package, path, raw_code, checksum, config, relation,
  ${DECLARED} as declared
from sides join store.definitions using (definition_id) order by step, unique_id, enabled desc`,

  // The file beside a log is as the log's last invocation read it.
  projectFiles: `select file, text, list(run_id) as run_ids from store.project_files
join (select archive_id, folder, arg_max(run_id, part_id) as run_id from store.parts where kind = 'log' group by all)
using (archive_id, folder) group by file, text order by file, text`,

  firstRan: `with lane as (select unnest($runIds::varchar[]) as run_id, unnest($starts::bigint[]) as start),
changed as (select unnest($nodes::varchar[]) as node, unnest($seen::bigint[]) as seen),
ran as (
  select node, run_id, start from store.run_results semi join changed using (node) join lane using (run_id)
  where status <> 'skipped'
)
select changed.node, seen, run_id from changed asof join ran on ran.node = changed.node and start >= seen`,

  grid: `with lane as (select unnest($runIds::varchar[]) as run_id, unnest($days::integer[]) as day),
manifests as (select distinct content_id, day from lane join store.run_contents using (run_id) where kind = 'manifest'),
marks as (
  select node, day, case when status in ${FAILED} then 'F' when status = 'warn' then 'W'
    when status in ('pass', 'success') and not ${WAS_SPARED} then 'P' else 'S' end as mark
  from store.run_results join lane using (run_id)
  where (${isControl('node')} or starts_with(node, 'test '))
    and not (status in ('pass', 'success') and ${ON_NO_ROWS})
  union all
  select unique_id, day, if(definition_id in (select definition_id from store.definitions where not enabled), 'D', 'N')
  from manifests join store.members using (content_id) where ${isControl('unique_id')}
  union all
  select unique_id, day, 'D' from manifests join store.disabled using (content_id)
  join store.definitions using (definition_id) where ${isControl('unique_id')}
)
select node, mark, bitstring_agg(day, 0, $lastDay::integer)::varchar as days from marks group by all order by node, mark`,

  unselected: `with built as (from store.run_results where run_id in (select unnest($runIds::varchar[]))),
due as (
  select run_id, child_id as node from store.run_contents join store.edges using (content_id)
  left join (select run_id, node as parent_id, status from built) using (run_id, parent_id)
  where run_id in (select unnest($runIds::varchar[])) and starts_with(child_id, 'test.')
    and not exists (
      from store.members m join store.definitions using (definition_id)
      where m.content_id = edges.content_id and m.unique_id = child_id and not enabled
    )
  group by all having bool_or(status = 'success')
)
select node, list(run_id) as run_ids from due anti join built using (run_id, node) group by node`,

  snapshots: `select node, list(run_id) as run_ids from store.run_results
where starts_with(node, 'snapshot.') and status = 'success' and run_id in (select unnest($runIds::varchar[]))
  and not ${WAS_SPARED}
group by node`,

  overlaps: `with snapshots as materialized (
  select node, run_id, started_at, ended_at from store.run_results
  where starts_with(node, 'snapshot.') and status <> 'skipped' and run_id in (select unnest($runIds::varchar[]))
),
only_logged as materialized (
  select run_id, node, content_id, from_seq, to_seq, clock_shift from snapshots join store.run_contents using (run_id)
  where started_at is null and gives_events and dated
),
spans as (
  from snapshots where started_at is not null
  union all
  select node, run_id, min(clock + clock_shift), max(clock + clock_shift)
  from store.events join only_logged using (content_id, node)
  where seq between from_seq and to_seq and phase = 'run' group by all
)
select node, run_id, store.instant(started_at) as "at", arg_max(run_id, ended_at) over earlier as other_run_id
from spans
window earlier as (partition by node order by started_at rows between unbounded preceding and 1 preceding)
qualify started_at < max(ended_at) over earlier`,

  sharedTables: `with others as (select unnest($otherRunIds::varchar[]) as run_id, unnest($manifests::integer[]) as content_id),
kept as (
  select run_id, m.unique_id as node, ${TABLE_NAME} as table_name
  from others join store.members m using (content_id) join store.definitions using (definition_id)
  where resource_type = 'snapshot' and enabled and schema is not null
),
namesakes as materialized (
  select run_id, unique_id as node, table_name from store.run_contents semi join others using (run_id)
  join store.members using (content_id)
  join (
    select definition_id, ${TABLE_NAME} as table_name from store.definitions
    where resource_type in ('snapshot', 'model', 'seed') and table_name in (select table_name from kept)
  ) using (definition_id)
),
written as (from namesakes semi join (from store.run_results where status = 'success') using (run_id, node))
from kept semi join written using (run_id, table_name) order by node`,

  parts: String.raw`select unique_id as node, name, resource_type as type,
  case when resource_type <> 'macro' then concat_ws('.', database, schema, alias) end as relation, parents,
  details->>'$.macros[*]' as macros,
  regexp_extract_all(coalesce(${CODE_WITH_OVERLOADS}, ''), '\bvar\(\s*["'']([^"'']+)', 1) as vars
from (select content_id, definition_id from store.members union all from store.macros)
join store.definitions using (definition_id)
left join (select child_id as unique_id, list(parent_id order by parent_id) as parents from store.edges where content_id = $manifest group by all)
  using (unique_id)
where content_id = $manifest and resource_type in ('model', 'seed', 'snapshot', 'source', 'macro', 'function')`,
} as const;
