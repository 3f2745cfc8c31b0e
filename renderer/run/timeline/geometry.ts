import type { Interval } from '../../../shared/contract/timeline.ts';
import type { Size } from '../../graph/camera.ts';

export const AXIS_HEIGHT = 24;
export const GUTTER = 140;
const END_MARGIN = 16;
const LANE_HEIGHT = { least: 15, most: 40 };
const NARROWEST_MS = 2;

/** What is in view: a stretch of time, and how many pixels of lanes lie above the top. */
export interface Viewport extends Interval {
  scroll: number;
}

/** The height that gives every lane room. */
export const roomFor = (lanes: number): number => AXIS_HEIGHT + lanes * LANE_HEIGHT.most;

export function geometryOf({ from, to, scroll }: Viewport, lanes: number, { width, height }: Size) {
  const perMs = Math.max(1, width - GUTTER - END_MARGIN) / (to - from);
  const laneHeight = Math.max(LANE_HEIGHT.least, Math.floor((height - AXIS_HEIGHT) / lanes));
  return {
    perMs,
    laneHeight,
    mostScroll: Math.max(0, lanes * laneHeight - height + AXIS_HEIGHT),
    xOf: (clock: number) => GUTTER + (clock - from) * perMs,
    clockAt: (x: number) => from + (x - GUTTER) / perMs,
    topOf: (lane: number) => AXIS_HEIGHT + lane * laneHeight - scroll,
    laneAt: (y: number) => Math.floor((y - AXIS_HEIGHT + scroll) / laneHeight),
  };
}
export type Geometry = ReturnType<typeof geometryOf>;

/** A stretch of this length from this moment, as nearly as the run allows. */
export function stretchWithin(run: Interval, from: number, length: number): Interval {
  const fitting = Math.max(NARROWEST_MS, Math.min(length, run.to - run.from));
  const start = Math.max(run.from, Math.min(from, run.to - fitting));
  return { from: start, to: start + fitting };
}

export function zoomedAbout(run: Interval, { from, to }: Interval, factor: number, clock: number): Interval {
  const length = Math.max(NARROWEST_MS, (to - from) / factor);
  return stretchWithin(run, clock - ((clock - from) * length) / (to - from), length);
}

const STEPS_MS = [
  ...[1, 10, 100].flatMap((unit) => [1, 2, 5].map((count) => count * unit)),
  ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
];
const HOUR = 3_600_000;

/** The shortest round step of at least this many milliseconds. */
export const roundStep = (least: number): number =>
  STEPS_MS.find((step) => step >= least) ?? Math.ceil(least / HOUR) * HOUR;
