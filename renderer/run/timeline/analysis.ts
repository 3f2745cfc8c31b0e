import type { Interval, Task } from '../../../shared/contract/timeline.ts';
import { lengthOf } from '../../../shared/intervals.ts';
import type { Recording } from '../player/recording.ts';

/** Slow is at least this many times the usual, and this many seconds over it. */
const SLOW = { ratio: 2, seconds: 1 };

export function secondsIn({ spans, steps }: Task, phase: 'compile' | 'run'): number | null {
  const own = spans.filter((span) => span.phase === phase);
  return steps[phase] ?? (own.length === 0 ? null : lengthOf(own) / 1000);
}

/** dbt's own figure, or else the time between the node's first and last lines. */
export const secondsOf = ({ seconds, spans, status }: Task): number | null =>
  status === 'skipped' ? null : (seconds ?? (spans.length > 0 ? lengthOf(spans) / 1000 : null));

export function againstUsual(task: Task): { extra: number; ratio: number; isSlow: boolean } | null {
  const seconds = secondsOf(task);
  if (seconds === null || !task.usual?.seconds) return null;
  const [extra, ratio] = [seconds - task.usual.seconds, seconds / task.usual.seconds];
  return { extra, ratio, isSlow: ratio >= SLOW.ratio && extra >= SLOW.seconds };
}

export interface Idleness extends Interval {
  /** For each lane, the share of this interval in which it had no node. */
  shares: number[];
  /** Of all threads together, those that never had a node included. */
  share: number;
  unusedThreads: number;
}

/** From the first node's start to the last one's end. The main thread is no worker, and does not count. */
export function idlenessOf({ lanes, timeline, working }: Recording): Idleness | null {
  const workers = lanes.slice(1);
  const bars = workers.flat();
  if (!working || working.to === working.from || timeline.isCoarse || timeline.lanesAreInferred) return null;
  const { from, to } = working;
  const threads = Math.max(workers.length, timeline.threads ?? 0);
  const idleShare = (busy: Interval[], count: number) =>
    Math.max(0, 1 - lengthOf(busy) / (count * (to - from)));
  return {
    from,
    to,
    shares: lanes.map((own) => idleShare(own, 1)),
    share: idleShare(bars, threads),
    unusedThreads: threads - workers.length,
  };
}

export const formatShare = (share: number): string => `${Math.round(share * 100)}%`;
