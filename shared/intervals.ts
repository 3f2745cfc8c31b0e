import type { Interval } from './contract/timeline.ts';

export const lengthOf = (intervals: Interval[]): number =>
  intervals.reduce((sum, { from, to }) => sum + to - from, 0);

/** From the first start to the last end. */
export const hullOf = (intervals: Interval[]): Interval | undefined =>
  intervals.reduce<Interval | undefined>(
    (hull, { from, to }) => ({ from: Math.min(from, hull?.from ?? from), to: Math.max(to, hull?.to ?? to) }),
    undefined,
  );
