import * as z from 'zod';
import { Phase } from '../../../../shared/contract/logs.ts';
import type { Stage } from '../../../../shared/contract/timeline.ts';
import type { Queries } from '../../duckdb/database.ts';

/** The run's phases one after another. `docs generate` goes back from finish to run, so one can recur. */
export async function loggedStages(db: Queries, runId: string, end: number): Promise<Stage[]> {
  const changes = await db.rows(
    z.object({ phase: Phase.exclude(['compile']), from: z.number() }),
    `select phase,
      -- dbt writes no line when it starts to parse, so the parse begins just after the line before.
      max(if(phase = 'parse', coalesce(least(clock_before + 1, clock), clock), clock)) over (order by seq) / 1000 as "from"
    from (
      select *, lag(clock) over (order by seq) as clock_before
      from (select seq, clock, if(phase = 'compile', 'run', phase) as phase from store.run_events where run_id = $runId)
      qualify phase is distinct from lag(phase) over (order by seq)
    )
    order by seq`,
    { runId },
  );
  // A run starts once, whatever lines come later that a reader can place nowhere else.
  const onward = changes.filter(({ phase }, at) => at === 0 || phase !== 'start');
  const stages = onward.filter(({ phase }, at) => phase !== onward[at - 1]?.phase);
  return stages.map((stage, at) => ({ ...stage, to: stages[at + 1]?.from ?? end }));
}
