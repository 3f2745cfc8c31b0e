import type { Phase } from '../../../shared/contract/logs.ts';
import type { Interval, Span, Stage, Task, Timeline } from '../../../shared/contract/timeline.ts';
import { countUntil } from '../../../shared/count-until.ts';
import { hullOf } from '../../../shared/intervals.ts';

/** A span with its node. */
export interface Bar extends Span {
  task: Task;
}

/** `working` is compile or run, where the archive cannot tell which; `between` is compiled, and waiting to run. */
export type NodeState = 'waiting' | 'compile' | 'between' | 'run' | 'working' | 'ended';

const itself = (clock: number) => clock;
const ascending = (clocks: number[]) => clocks.sort((a, b) => a - b);

/** The first of the moments after this one, or the last before it. */
export const neighbour = (moments: number[], clock: number, forward: boolean): number | undefined =>
  forward ? moments.find((moment) => moment > clock) : moments.findLast((moment) => moment < clock);

/** A timeline, arranged to answer for any moment within a frame. */
export class Recording {
  /** Tells it from an earlier reading of the same run. */
  readonly id = crypto.randomUUID();
  readonly timeline: Timeline;
  readonly tasks: Map<string, Task>;
  /** Each lane's bars, from first to last. */
  readonly lanes: Bar[][];
  /** Every moment at which a phase or a node's state changes. */
  readonly changes: number[];
  /** From the first node's start to the last one's end, hooks aside. */
  readonly working: Interval | undefined;
  /** Where nodes without a time of their own are taken to end. */
  readonly #workEnd: number;
  readonly #ends: number[];

  constructor(timeline: Timeline) {
    const { tasks, stages, to } = timeline;
    this.timeline = timeline;
    this.tasks = new Map(tasks.map((task) => [task.node, task]));
    this.lanes = timeline.lanes.map(() => []);
    for (const task of tasks) for (const span of task.spans) this.lanes[span.lane]?.push({ ...span, task });
    for (const bars of this.lanes) bars.sort((a, b) => a.from - b.from || a.to - b.to);
    this.changes = ascending([
      ...new Set([...stages, ...this.lanes.flat()].flatMap(({ from, to }) => [from, to])),
    ]);
    this.working = hullOf(this.lanes.slice(1).flat());
    this.#workEnd = stages.findLast(({ phase }) => phase === 'run')?.to ?? to;
    this.#ends = ascending(tasks.map((task) => this.endOf(task)));
  }

  /** Infinite for a node that was still at work when the log stopped. */
  endOf({ spans, isCutOff }: Task): number {
    return isCutOff ? Number.POSITIVE_INFINITY : (spans.at(-1)?.to ?? this.#workEnd);
  }

  stateOf(task: Task, clock: number): NodeState {
    if (clock >= this.endOf(task)) return 'ended';
    const span = task.spans.findLast(({ from }) => from <= clock);
    if (!span) return 'waiting';
    return clock < span.to || span === task.spans.at(-1) ? (span.phase ?? 'working') : 'between';
  }

  endedBy(clock: number): number {
    return countUntil(this.#ends, clock, itself);
  }

  stageAt(clock: number): Stage | undefined {
    return this.timeline.stages.findLast(({ from, to }) => from <= clock && clock <= to);
  }

  /** The lane's latest bar, and whether it is still going. */
  laneAt(lane: number, clock: number): { bar: Bar; isBusy: boolean } | undefined {
    const bars = this.lanes[lane] ?? [];
    const bar = bars[countUntil(bars, clock, ({ from }) => from) - 1];
    return bar && { bar, isBusy: clock < bar.to || (bar.task.isCutOff && bar.to === this.timeline.to) };
  }

  /** Several while some threads compile and others run; none where the archive is silent. */
  phasesAt(clock: number): Phase[] {
    const stage = this.stageAt(clock);
    if (stage?.phase !== 'run') return stage ? [stage.phase] : [];
    const busy = this.lanes.flatMap((_, lane) => {
      const at = this.laneAt(lane, clock);
      return at?.isBusy ? (at.bar.phase ? [at.bar.phase] : ['compile', 'run']) : [];
    });
    return busy.length === 0
      ? ['run']
      : (['compile', 'run'] as const).filter((phase) => busy.includes(phase));
  }
}

/** Whether a statement of the node's has been sent and not yet answered. */
export const awaitsAnswer = ({ waits }: Task, clock: number): boolean =>
  countUntil(waits, clock, itself) % 2 === 1;
