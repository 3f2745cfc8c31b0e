import { momentOf } from '../../../shared/snapshots/edits.ts';
import type { Shown } from '../use-replay.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const STEPS = [
  1000,
  5000,
  15_000,
  60_000,
  HOUR / 4,
  HOUR,
  6 * HOUR,
  DAY,
  2 * DAY,
  7 * DAY,
  14 * DAY,
  30 * DAY,
  91 * DAY,
];
const MOST_TICKS = 7;

export interface TimeAxis {
  start: number;
  end: number;
  /** Each frame's clock. */
  clocks: number[];
  /** From 0 to 100; moments beyond the axis lie at its ends. */
  place(moment: number): number;
  ticks: { moment: number; label: string }[];
}

/** Spans all frames, so that it stands still while stepping. A start far in the future does not stretch it. */
export function timeAxis({ input, view }: Shown): TimeAxis {
  const clocks = input.scenario.frames.map(({ at }) => momentOf(at));
  const known = clocks.filter(Number.isFinite);
  const [lastClock, first] = [Math.max(...known), Math.min(...known, ...(view.span ?? []))];
  const length = lastClock - first || DAY;
  const start = first - length * 0.02;
  const end = Math.min(Math.max(lastClock, view.span?.[1] ?? 0), lastClock + length / 2) + length * 0.1;

  const least = (end - start) / MOST_TICKS;
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / (365 * DAY)) * 365.25 * DAY;
  const ticks = [];
  for (let moment = Math.ceil(start / step) * step; moment < end - length * 0.11; moment += step) {
    const text = new Date(moment).toISOString();
    ticks.push({
      moment,
      label: step >= DAY ? text.slice(0, 10) : text.slice(5, step < 60_000 ? 19 : 16).replace('T', ' '),
    });
  }
  const place = (moment: number) => Math.max(0, Math.min(100, ((moment - start) / (end - start)) * 100));
  return { start, end, clocks, place, ticks };
}
