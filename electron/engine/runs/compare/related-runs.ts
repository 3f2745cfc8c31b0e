import * as z from 'zod';
import type { Attempt } from '../../../../shared/contract/failures.ts';
import { RunRow } from '../../../../shared/contract/runs.ts';
import type { Queries } from '../../duckdb/database.ts';

const Stamp = RunRow.pick({ runId: true, command: true, target: true, startedAt: true, localTime: true });
type Related = z.infer<typeof Stamp> & Pick<Attempt, 'when'>;

/** The times are in microseconds. A run without a date began between the dated runs around it in its log. */
const Placed = Stamp.extend({
  projectId: z.string(),
  hasProject: z.boolean(),
  earliest: z.number().nullable(),
  latest: z.number().nullable(),
});
type Placed = z.infer<typeof Placed>;

/** It names no run, so that one answer serves them all. */
const PLACED = `with logged as (
    select run_id, max(r.started_at) over (log order by part_id) as not_before,
      min(r.started_at) over (log order by part_id desc) as not_after
    from store.parts join store.runs r using (run_id) where kind = 'log'
    window log as (partition by archive_id, folder)
  ),
  bounds as (select run_id, max(not_before) as not_before, min(not_after) as not_after from logged group by run_id)
  select run_id, command, target, started_at, local_time, project_id, project is not null as has_project,
    coalesce(epoch_us(started_at), not_before) as earliest, coalesce(epoch_us(started_at), not_after) as latest
  from store.run_list left join bounds using (run_id) order by earliest nulls first, position`;

/** The runs that share a log with this one. */
const BESIDE = `select other.run_id, bool_or(other.part_id < mine.part_id) as is_earlier
  from store.parts mine join store.parts other using (archive_id, folder, kind)
  where mine.run_id = $runId and kind = 'log' and other.run_id is not null group by other.run_id`;

const ORDER: Related['when'][] = ['unknown', 'before', 'this', 'after'];

function whenOf(other: Placed, me: Placed, isEarlierInLog: boolean | undefined): Related['when'] {
  if (other === me) return 'this';
  const areDatedApart = other.startedAt && me.startedAt && other.earliest !== me.earliest;
  if (!areDatedApart && isEarlierInLog !== undefined) return isEarlierInLog ? 'before' : 'after';
  if ((other.latest ?? Infinity) <= (me.earliest ?? -Infinity)) return 'before';
  return (other.earliest ?? -Infinity) >= (me.latest ?? Infinity) ? 'after' : 'unknown';
}

/**
 * The runs of a run's project and target, itself included, oldest first. A run that names no target may be of any.
 * Runs without a date are placed by their order in a log, and by the dated runs around them there.
 */
export async function relatedRuns(db: Queries, runId: string): Promise<Related[]> {
  const [runs, beside] = await Promise.all([
    db.rows(Placed, PLACED),
    db.rows(z.object({ runId: z.string(), isEarlier: z.boolean() }), BESIDE, { runId }),
  ]);
  const me = runs.find((run) => run.runId === runId);
  if (!me) return [];
  const isEarlier = new Map(beside.map((run) => [run.runId, run.isEarlier]));
  return runs
    .filter(
      (other) =>
        other.projectId === me.projectId &&
        (other.target ?? me.target) === (me.target ?? other.target) &&
        (me.hasProject || other === me || isEarlier.has(other.runId)),
    )
    .map((other) => {
      const { runId, command, target, startedAt, localTime } = other;
      return { runId, command, target, startedAt, localTime, when: whenOf(other, me, isEarlier.get(runId)) };
    })
    .sort((a, b) => ORDER.indexOf(a.when) - ORDER.indexOf(b.when));
}
