import type { PitfallId } from '../../../../shared/snapshots/pitfalls.ts';
import type { Fate, FrameSummary, Strike } from '../../../../shared/snapshots/report.ts';
import type { Step } from '../run/step.ts';
import type { Workspace } from '../run/workspace.ts';
import { decide } from './decide.ts';
import { HINTS, pitfallsIn } from './pitfall-signs.ts';

const KEYS_SHOWN = 8;

export interface Extent {
  lanes: number;
  closed: number;
  opened: number;
  first: number | null;
  last: number | null;
}

const extents = new WeakMap<object, Extent>();

/** The size of a browsable table, in keys and in time. */
export async function extentOf(workspace: Workspace, { after }: Step): Promise<Extent> {
  if (!after) return { lanes: 0, closed: 0, opened: 0, first: null, last: null };
  const [extent] = extents.has(after)
    ? [extents.get(after)]
    : await workspace.sandbox.rows<Extent>(
        `SELECT coalesce(max(__lane) + 1, 0)::INTEGER AS lanes,
           count(*) FILTER (__mark = 'closed')::INTEGER AS closed, count(*) FILTER (__mark = 'opened')::INTEGER AS opened,
           epoch_ms(min(least(__from, __to)))::DOUBLE AS first, epoch_ms(max(__from))::DOUBLE AS last
         FROM ${(await after.relation()).sql}`,
      );
  extents.set(after, extent as Extent);
  return extent as Extent;
}

interface Group {
  fate: Fate | null;
  pitfalls: bigint;
  rows: number;
  keys: string[];
}

function strikesIn(groups: Group[], index: number, earlier: Strike[]): Strike[] {
  const strikes = new Map<PitfallId, Strike>();
  for (const group of groups) {
    for (const pitfall of pitfallsIn(group.pitfalls)) {
      const { rows = 0, keys = [] } = strikes.get(pitfall) ?? {};
      strikes.set(pitfall, {
        pitfall,
        rows: rows + group.rows,
        keys: [...new Set([...keys, ...group.keys])].slice(0, KEYS_SHOWN),
        since: earlier.find((strike) => strike.pitfall === pitfall)?.since ?? index,
        isHint: HINTS.includes(pitfall),
      });
    }
  }
  return [...strikes.values()].sort((a, b) => Number(a.isHint) - Number(b.isHint) || b.since - a.since);
}

const summaries = new WeakMap<Step, FrameSummary>();

/** A failed run that compared nothing neither ends a pitfall nor begins one. */
const lastComparison = (step: Step | undefined): Step | undefined =>
  !step || step.plan ? step : lastComparison(step.previous);

export async function summarise(workspace: Workspace, step: Step): Promise<FrameSummary> {
  const known = summaries.get(step);
  if (known) return known;
  const { index, failure, nondeterministic } = step;
  const { table } = await decide(workspace, step);
  const groups = await workspace.sandbox.rows<Group>(
    `SELECT __fate AS fate, pitfalls, count(*)::INTEGER AS rows,
       coalesce(arg_min(__key, rowid, ${KEYS_SHOWN * 4}) FILTER (pitfalls > 0), []) AS keys
     FROM ${table} GROUP BY ALL ORDER BY min(rowid)`,
  );
  const previous = groups.some(({ pitfalls }) => pitfalls > 0n) ? lastComparison(step.previous) : undefined;
  const earlier = previous ? (await summarise(workspace, previous)).strikes : [];
  await workspace.setClock(step.clock);

  const fates: FrameSummary['fates'] = {};
  for (const { fate, rows } of groups) if (fate) fates[fate] = (fates[fate] ?? 0) + rows;
  const { opened, closed } = failure ? { opened: 0, closed: 0 } : await extentOf(workspace, step);
  const summary: FrameSummary = {
    frame: index,
    failure: failure ? { message: failure.message, pitfall: failure.pitfall } : null,
    fates,
    opened,
    closed,
    strikes: strikesIn(groups, index, earlier),
    nondeterministic,
  };
  summaries.set(step, summary);
  return summary;
}
