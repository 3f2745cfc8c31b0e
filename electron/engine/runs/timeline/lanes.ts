import type { Span } from '../../../../shared/contract/timeline.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { isHook } from '../../../../shared/node-names.ts';
import { ONLY_COMPILING } from '../../../../shared/statuses.ts';
import type { Stretch, Work } from './work.ts';

const MAIN = 'Main thread';

export interface Lanes {
  names: string[];
  areInferred: boolean;
  spansOf(work: Work): Span[];
}

const threadOf = (work: Work, stretch: Stretch) => stretch.thread ?? work.thread ?? '';

/** Each stretch goes into a free lane, that of the node's last stretch if it can. */
function pack(works: Work[]): { laneOf: Map<Stretch, number>; count: number } {
  const queue = works
    .flatMap(({ stretches }) => stretches.map((stretch, at) => ({ stretch, before: stretches[at - 1] })))
    .sort((a, b) => a.stretch.opens - b.stretch.opens);
  const laneOf = new Map<Stretch, number>();
  const busyUntil: number[] = [];
  for (const { stretch, before } of queue) {
    const isFree = (until = Number.POSITIVE_INFINITY) => until <= stretch.opens;
    const own = (before && laneOf.get(before)) ?? -1;
    const free = isFree(busyUntil[own]) ? own : busyUntil.findIndex((until) => isFree(until));
    const lane = free === -1 ? busyUntil.length : free;
    busyUntil[lane] = stretch.closes;
    laneOf.set(stretch, lane);
  }
  return { laneOf, count: busyUntil.length };
}

/** A thread works on one node at a time, so names that say otherwise cannot be lanes. */
function threadsOverlap(works: Work[]): boolean {
  const all = works.flatMap((work) =>
    work.stretches.map((stretch) => ({ ...stretch, thread: threadOf(work, stretch) })),
  );
  return [...groupBy(all, ({ thread }) => thread).values()].some((own) => {
    const inOrder = own.sort((a, b) => a.opens - b.opens);
    return inOrder.some(({ opens }, at) => opens < (inOrder[at - 1]?.closes ?? opens));
  });
}

/** dbt 2.0's thread names are those of its runtime, among which a node moves, so they say nothing. */
export function lanesOf(works: Work[], isFusion: boolean, task: string | null): Lanes {
  // Where dbt Core only compiles, a project hook is a node like any other.
  const runsHooks = isFusion || !ONLY_COMPILING.includes(task ?? '');
  const isOnMain = ({ node }: Work) =>
    task === 'run-operation' || (runsHooks && isHook(node)) || node.startsWith('macro.');
  const onWorkers = works.filter((work) => !isOnMain(work) && work.stretches.length > 0);
  const areInferred =
    onWorkers.some(({ thread }) => isFusion || thread === null) || threadsOverlap(onWorkers);
  const packed = areInferred ? pack(onWorkers) : undefined;
  const names = packed
    ? Array.from({ length: packed.count }, (_, lane) => `Lane ${lane + 1}`)
    : [
        ...new Set(onWorkers.flatMap((work) => work.stretches.map((stretch) => threadOf(work, stretch)))),
      ].sort(new Intl.Collator('en', { numeric: true }).compare);
  const laneOf = (work: Work, stretch: Stretch) =>
    isOnMain(work) ? 0 : 1 + (packed?.laneOf.get(stretch) ?? names.indexOf(threadOf(work, stretch)));
  return {
    names: [MAIN, ...names],
    areInferred,
    spansOf: (work) =>
      work.stretches.map((stretch) => {
        const { phase, from, to } = stretch;
        return { phase, from, to, lane: laneOf(work, stretch) };
      }),
  };
}
