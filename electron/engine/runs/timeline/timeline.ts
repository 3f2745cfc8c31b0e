import * as z from 'zod';
import type { Task, Timeline } from '../../../../shared/contract/timeline.ts';
import { hullOf, lengthOf } from '../../../../shared/intervals.ts';
import type { Queries } from '../../duckdb/database.ts';
import { remembered } from '../../library/remember.ts';
import { criticalPath, type Timed } from './critical-path.ts';
import { lanesOf } from './lanes.ts';
import { runGraph } from './run-graph.ts';
import { loggedStages } from './stages.ts';
import { usualTimes } from './usual.ts';
import { type Work, workOf } from './work.ts';

const figure = z.number().nullable();

const Outline = z.object({
  task: z.string().nullable(),
  hasDebugLog: z.boolean(),
  isFusion: z.boolean(),
  isUnfinished: z.boolean(),
  startedAt: figure,
  endedAt: figure,
  first: figure,
  last: figure,
  resultsFitClock: z.boolean(),
  isTimed: z.boolean(),
  isCoarse: z.boolean(),
  threads: figure,
});

const OUTLINE = String.raw`
  select task, has_debug_log, coalesce(starts_with(dbt_version, '2.'), false) as is_fusion,
    status = 'unknown' as is_unfinished, started_at / 1000 as started_at, ended_at / 1000 as ended_at, logged.*, threads
  from store.runs, (
    select min(clock) / 1000 as first, max(clock) / 1000 as last, coalesce(bool_and(dated), true) as results_fit_clock,
      coalesce(bool_and(timed), true) as is_timed, coalesce(bool_and(clock % 1000000 = 0), false) as is_coarse
    from store.run_events where run_id = $runId
  ) logged, (
    select max(try_cast(regexp_extract(message, '^Concurrency: (\d+)', 1) as integer)) as threads
    from store.run_events where run_id = $runId and node is null
  )
  where run_id = $runId`;

/** Batches that run at once overlap, and then make one wait. */
function inTurn(waits: [number, number][]): number[] {
  const times: number[] = [];
  for (const [from, to] of waits) {
    const until = times.at(-1) ?? from;
    if (from < until) times[times.length - 1] = Math.max(until, to);
    else times.push(from, to);
  }
  return times;
}

async function waitsOf(db: Queries, runId: string): Promise<Map<string, number[]>> {
  const waits = await db.list<{ node: string; times: [number, number][] }>(
    '{node: node, times: times}',
    `from (
      select s.node, list([clock / 1000, clock / 1000 + duration_s * 1000] order by clock, seq) as times
      from store.run_statements s join store.run_events using (run_id, seq)
      where run_id = $runId and s.node is not null and duration_s is not null group by s.node
    )`,
    { runId },
  );
  return new Map(waits.map(({ node, times }) => [node, inTurn(times)]));
}

/** How long each node that did any work held a thread. A coarse clock knows less than dbt's own figure. */
function timesAtWork(works: Work[], isCoarse: boolean): Map<string, Timed> {
  const times = new Map<string, Timed>();
  for (const { node, status, stretches, seconds } of works) {
    const spans = stretches.filter(({ thread }) => thread === undefined);
    if (spans.length > 0 && status !== 'skipped')
      times.set(node, { spans, seconds: (isCoarse ? seconds : null) ?? lengthOf(spans) / 1000 });
  }
  return times;
}

export const timelineOf = remembered(async ({ db }, runId: string): Promise<Timeline | null> => {
  const run = await db.row(Outline, OUTLINE, { runId });
  if (!run?.isTimed) return null;
  const { first, last, isFusion, isCoarse, threads } = run;
  const [works, usual, waits, graph, logged] = await Promise.all([
    workOf(db, { ...run, runId, cutAt: run.isUnfinished ? last : null }),
    usualTimes(db, runId),
    waitsOf(db, runId),
    runGraph(db, runId),
    loggedStages(db, runId, last ?? 0),
  ]);
  const lanes = lanesOf(works, isFusion, run.task);
  const tasks = works.map((work): Task => {
    const { node, status, seconds, steps, isCutOff } = work;
    const spans = lanes.spansOf(work);
    return {
      node,
      status,
      seconds,
      steps,
      isCutOff,
      spans,
      usual: usual.get(node) ?? null,
      waits: waits.get(node) ?? [],
    };
  });

  const worked = hullOf(tasks.flatMap((task) => task.spans));
  const whole = hullOf(worked ? [...logged, worked] : logged);
  if (!whole) return null;
  return {
    from: Math.min(first ?? run.startedAt ?? whole.from, whole.from),
    to: Math.max(last ?? run.endedAt ?? whole.to, whole.to),
    stages: logged.length > 0 ? logged : [{ ...whole, phase: 'run' }],
    lanes: lanes.names,
    lanesAreInferred: lanes.areInferred,
    threads,
    isCoarse,
    tasks,
    criticalPath: graph && criticalPath(graph, timesAtWork(works, isCoarse), run.task === 'build'),
  };
});
