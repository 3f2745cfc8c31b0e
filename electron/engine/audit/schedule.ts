// Holds what ran against the schedule that the user states.

import type { Schedule, Scope } from '../../../shared/audit/scope.ts';
import { dayAfter, dayIn, daysOf, instantAt, weekdayOf } from '../../../shared/audit/time.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { remembered } from '../library/remember.ts';
import { buildsOrTests, type DatedRun, populationOf, userOf } from './population.ts';
import type { HistoryRow } from './reconcile.ts';

/** A run, or an execution that the library lacks. */
export type Start = DatedRun | (HistoryRow & { startedAt: string });

export interface Slot {
  /** In the audit's zone. */
  day: string;
  /** Null where any time of the day will do. */
  at: string | null;
  /** As the schedule states it. */
  clock: string | null;
  from: number;
  to: number;
}

function slotsOf({ from, to, timeZone }: Scope, schedule: Schedule): Slot[] {
  const instant = (day: string, clock: string) => instantAt(day, clock, schedule.timeZone);
  const grace = schedule.graceMinutes * 60_000;
  // The schedule's days reach past the audit's where their zones differ.
  return daysOf({ from: dayAfter(from, -2), to: dayAfter(to, 2) })
    .filter((day) => schedule.days.includes(weekdayOf(day)) && !schedule.holidays.includes(day))
    .flatMap((day): Slot[] => {
      if (schedule.times.length === 0) {
        const [start, end] = [instant(day, '00:00'), instant(dayAfter(day), '00:00')];
        return [{ day, at: null, clock: null, from: Date.parse(start), to: Date.parse(end) - 1 }];
      }
      return [...new Map(schedule.times.map((clock) => [instant(day, clock), clock]))]
        .sort()
        .map(([at, clock]) => ({
          day: dayIn(at, timeZone),
          at,
          clock,
          from: Date.parse(at) - grace,
          to: Date.parse(at) + grace,
        }));
    });
}

/** A step of the job comes with at least this share of the scheduled times that were met. */
const ROUTINE_SHARE = 0.25;

function startsWithin(slots: Slot[], starts: Start[]) {
  const timed = starts
    .map((start) => ({ start, at: Date.parse(start.startedAt) }))
    .sort((a, b) => a.at - b.at);
  let first = 0;
  const pairs = slots.flatMap((slot) => {
    while ((timed[first]?.at ?? Infinity) < slot.from) first++;
    let last = first;
    while ((timed[last]?.at ?? Infinity) <= slot.to) last++;
    const middle = (slot.from + slot.to) / 2;
    return timed
      .slice(first, last)
      .map(({ start, at }) => ({ slot, start, distance: Math.abs(at - middle) }));
  });
  return pairs.sort((a, b) => a.distance - b.distance);
}
type Pair = ReturnType<typeof startsWithin>[number];

const stepOf = ({ start }: Pair) =>
  JSON.stringify([start.command, start.options?.select, start.options?.macro]);

/** A job is often several commands, such as `deps`, `run` and `test`. Each routine one is expected once a time. */
function furtherSteps(pairs: Pair[], met: Map<Slot, Start>): Start[] {
  const ofMet = pairs.filter(
    ({ slot, start }) => met.has(slot) && userOf(met.get(slot) as Start) === userOf(start),
  );
  return [...groupBy(ofMet, stepOf).values()].flatMap((step) => {
    const bySlot = groupBy(step, ({ slot }) => slot);
    if (bySlot.size < Math.max(2, met.size * ROUTINE_SHARE)) return [];
    return [...bySlot].flatMap(([slot, own]) =>
      own.some(({ start }) => start === met.get(slot)) ? [] : (own[0] as Pair).start,
    );
  });
}

/** A scheduled time is met by one run: the usual command before others, and then the nearest. */
export const scheduleOf = remembered(async (library, scope: Scope) => {
  const { lane, notArchived, inPeriod } = await populationOf(library, scope);
  const { schedule } = scope.rules;
  if (!schedule) return { due: [], missed: [], offSchedule: [] };
  const starts = [...lane.filter(({ deploy }) => !deploy), ...notArchived].filter(
    (start): start is Start => start.startedAt !== null,
  );
  const slots = slotsOf(scope, schedule);
  const pairs = startsWithin(slots, starts);
  const uses = groupBy(
    starts.filter(({ command }) => buildsOrTests(command)),
    ({ command }) => command,
  );
  const usage = ({ start }: Pair) => uses.get(start.command)?.length ?? 0;
  const fitting = pairs.filter((pair) =>
    schedule.command ? pair.start.command === schedule.command : usage(pair) > 0,
  );
  const met = new Map<Slot, Start>();
  const expected = new Set<Start>();
  for (const { slot, start } of fitting.sort((a, b) => usage(b) - usage(a))) {
    if (slot.at !== null && (met.has(slot) || expected.has(start))) continue;
    if (!met.has(slot)) met.set(slot, start);
    expected.add(start);
  }
  for (const start of furtherSteps(pairs, met)) expected.add(start);
  const due = slots.filter((slot) => inPeriod(slot) && (met.has(slot) || slot.to < Date.now()));
  return {
    due,
    missed: due.filter((slot) => !met.has(slot)),
    offSchedule: starts.filter((start) => inPeriod(start) && !expected.has(start)),
  };
});
