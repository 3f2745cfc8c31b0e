import * as z from 'zod';
import type { Attempt } from '../../../../shared/contract/failures.ts';
import { RunRow } from '../../../../shared/contract/runs.ts';
import type { Queries } from '../../duckdb/database.ts';

const Related = RunRow.pick({
  runId: true,
  command: true,
  target: true,
  startedAt: true,
  localTime: true,
}).extend({
  when: z.enum(['before', 'this', 'after', 'unknown']) satisfies z.ZodType<Attempt['when']>,
});

/**
 * The runs of a run's project and target, itself included, oldest first. A run that names no target may be of any.
 * Runs without a date are placed by their order in a log, and by the dated runs around them there.
 */
export function relatedRuns(db: Queries, runId: string) {
  return db.rows(
    Related,
    `with logged as (
      select run_id, archive_id, folder, part_id,
        max(r.started_at) over (log order by part_id) as not_before,
        min(r.started_at) over (log order by part_id desc) as not_after
      from store.parts join store.run_list r using (run_id) where kind = 'log'
      window log as (partition by archive_id, folder)
    ),
    beside as (
      select other.run_id, bool_or(other.part_id < mine.part_id) as is_earlier
      from logged mine join logged other using (archive_id, folder) where mine.run_id = $runId group by other.run_id
    ),
    bounds as (select run_id, max(not_before) as not_before, min(not_after) as not_after from logged group by run_id),
    placed as (
      select r.*, coalesce(started_at, not_before) as earliest, coalesce(started_at, not_after) as latest
      from store.run_list r left join bounds using (run_id)
    ),
    related as (
      select other.*, case
          when other.run_id = me.run_id then 'this'
          when other.started_at < me.started_at then 'before'
          when other.started_at > me.started_at then 'after'
          when is_earlier is not null then if(is_earlier, 'before', 'after')
          when other.latest <= me.earliest then 'before'
          when other.earliest >= me.latest then 'after'
          else 'unknown'
        end as "when"
      from placed me join placed other using (project_id) left join beside on beside.run_id = other.run_id
      where me.run_id = $runId and coalesce(other.target = me.target, true)
        and (me.project is not null or is_earlier is not null or other.run_id = me.run_id)
    )
    from related order by list_position(['unknown', 'before', 'this', 'after'], "when"), earliest nulls first, position`,
    { runId },
  );
}
