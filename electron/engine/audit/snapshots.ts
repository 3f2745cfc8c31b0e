// Snapshot runs that were missed, or that overlapped.

import * as z from 'zod';
import { dayIn, daysOf, shortTime } from '../../../shared/audit/time.ts';
import type { Finding } from '../../../shared/contract/audit.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { shownName } from '../../../shared/node-names.ts';
import { counted, shortId } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import { finding } from './finding.ts';
import type { DetailedRow } from './grid.ts';
import { executes, type Population } from './population.ts';
import { QUERIES } from './queries.ts';
import type { Slot } from './schedule.ts';

/** A day or a scheduled time at which a snapshot was due. */
interface Turn {
  day: string;
  at: string | null;
  runIds: string[];
  isMissed: boolean;
}

/** The scheduled times, each with the runs from then to the next, since a late run makes up for it. */
function windowsOf({ lane, notArchived }: Population, due: Slot[]) {
  const starts = [...lane.filter(executes), ...notArchived]
    .flatMap((start) => (start.startedAt ? { start, at: Date.parse(start.startedAt) } : []))
    .sort((a, b) => a.at - b.at);
  let first = 0;
  return due.map((slot, place) => {
    const end = Math.max(slot.to, due[place + 1]?.from ?? 0);
    while ((starts[first]?.at ?? Infinity) < slot.from) first++;
    let last = first;
    while ((starts[last]?.at ?? Infinity) < end) last++;
    const own = starts.slice(first, last).map(({ start }) => start);
    return {
      slot,
      runIds: own.flatMap(({ runId }) => runId ?? []),
      isHidden: own.some((start) => !('status' in start) || start.status === 'unknown'),
    };
  });
}

/** The times of day at which it mostly succeeds are the ones at which it is due. */
function timedTurns(windows: ReturnType<typeof windowsOf>, successes: Set<string>): Turn[] {
  const succeeded = ({ runIds }: { runIds: string[] }) => runIds.some((runId) => successes.has(runId));
  const usual = [...groupBy(windows, ({ slot }) => slot.clock)].flatMap(([clock, own]) =>
    own.filter(succeeded).length * 2 >= own.length ? clock : [],
  );
  return windows
    .filter(({ slot }) => usual.includes(slot.clock))
    .map(({ slot: { day, at }, runIds, isHidden }) => ({
      day,
      at,
      runIds,
      isMissed: !isHidden && !succeeded({ runIds }),
    }));
}

function daysInProject({ cells }: DetailedRow, days: string[]): Set<string> {
  let exists = false;
  return new Set(
    days.filter((_, at) => {
      if (cells[at] !== '.' && cells[at] !== '?') exists = cells[at] !== '-';
      return exists;
    }),
  );
}

/** Where no time of day is its own, a snapshot is due on each scheduled day or, without a schedule, whenever anything ran. */
export async function missedSnapshots(
  db: Queries,
  population: Population,
  rows: DetailedRow[],
  due: Slot[],
): Promise<Finding[]> {
  if (rows.length === 0) return [];
  const { scope, lane, runs } = population;
  const Successes = z.object({ node: z.string(), runIds: z.array(z.string()) });
  const successes = new Map(
    (
      await db.rows(Successes, QUERIES.snapshots, { runIds: lane.filter(executes).map(({ runId }) => runId) })
    ).map(({ node, runIds }) => [node, new Set(runIds)]),
  );
  const windows = windowsOf(
    population,
    due.filter(({ at }) => at !== null),
  );
  const days = daysOf(scope);
  const runsOn = groupBy(runs, ({ day }) => day);
  const dueDays = new Set((scope.rules.schedule ? due : runs.filter(executes)).map(({ day }) => day));
  const whenOf = ({ at, day }: Turn) => (at ? shortTime(at, scope.timeZone) : day);

  return rows.flatMap((row) => {
    const { node, name, cells } = row;
    const own = successes.get(node) ?? new Set<string>();
    const present = daysInProject(row, days);
    const dailyTurns = () =>
      days.flatMap((day, place): Turn[] => {
        const runIds = (runsOn.get(day) ?? []).map(({ runId }) => runId);
        const isCovered = cells[place] === '?' || runIds.some((runId) => own.has(runId));
        return isCovered || (dueDays.has(day) && present.has(day))
          ? [{ day, at: null, runIds, isMissed: !isCovered }]
          : [];
      });
    const timed = timedTurns(
      windows.filter(({ slot }) => present.has(slot.day)),
      own,
    );
    const stretches: Turn[][] = [[]];
    for (const turn of timed.length > 0 ? timed : dailyTurns()) {
      if (turn.isMissed) stretches.at(-1)?.push(turn);
      else stretches.push([]);
    }
    return stretches.flatMap((missed) => {
      const [first, last] = [missed[0], missed.at(-1)];
      if (!first || !last) return [];
      const turns = counted(missed.length, first.at ? 'scheduled time' : 'day');
      const when = first === last ? whenOf(first) : `${turns}, from ${whenOf(first)} to ${whenOf(last)}`;
      return finding(
        'snapshot-missed',
        { day: first.day, startedAt: first.at, forTarget: scope.target },
        `${name} had no successful run for ${when}.`,
        {
          node,
          runIds: [...new Set(missed.flatMap(({ runIds }) => runIds))],
        },
      );
    });
  });
}

export async function overlaps(db: Queries, { scope, lane, inPeriod }: Population): Promise<Finding[]> {
  const runIds = lane.filter(executes).map(({ runId }) => runId);
  if (runIds.length === 0) return [];
  const Overlap = z.object({ node: z.string(), runId: z.string(), at: z.string(), otherRunId: z.string() });
  const rows = await db.rows(Overlap, QUERIES.overlaps, { runIds });
  return rows
    .map(({ node, runId, at, otherRunId }) =>
      finding(
        'snapshot-overlap',
        { runId, startedAt: at, day: dayIn(at, scope.timeZone) },
        `${shownName(node)} began in run ${shortId(runId)} while run ${shortId(otherRunId)} was still at it.`,
        { node, runIds: [otherRunId, runId] },
      ),
    )
    .filter(inPeriod);
}
