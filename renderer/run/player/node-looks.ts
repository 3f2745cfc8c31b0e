import type { Task } from '../../../shared/contract/timeline.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import type { NodeLook } from '../../graph/draw.ts';
import type { NodeState, Recording } from './recording.ts';

const RUNNING: NodeLook = { ink: 'page', fill: 'phase-run', block: 'phase-run', glyph: '▶', isMarked: true };

const LOOKS = {
  absent: { ink: 'text-faint', fill: 'page', block: 'line', glyph: '', isDashed: true },
  waiting: { ink: 'text-soft', fill: 'raised', block: 'line-strong', glyph: '○' },
  compile: { ink: 'page', fill: 'phase-compile', block: 'phase-compile', glyph: '{}', isMarked: true },
  between: { ink: 'phase-compile', fill: 'raised', block: 'phase-compile', glyph: '…' },
  run: RUNNING,
  working: RUNNING,
  good: { ink: 'good', fill: 'good-wash', block: 'good', glyph: '✓' },
  failed: { ink: 'bad', fill: 'bad-wash', block: 'bad', glyph: '✕', isMarked: true },
  warn: { ink: 'warn', fill: 'warn-wash', block: 'warn', glyph: '!', isMarked: true },
  skipped: { ink: 'text-faint', fill: 'hover', block: 'text-faint', glyph: 'ø' },
  other: { ink: 'text-soft', fill: 'hover', block: 'text-soft', glyph: '–' },
} satisfies Record<string, NodeLook>;

function lookOf(state: NodeState, { status }: Task): NodeLook {
  if (state !== 'ended') return LOOKS[state];
  if (status === 'success' || status === 'pass') return LOOKS.good;
  if (status === 'warn' || status === 'skipped') return LOOKS[status];
  return hasFailed(status) ? LOOKS.failed : LOOKS.other;
}

/** How each of these nodes looks at a moment. Nearly all have ended or not begun, which two flat lists answer quickest. */
export function looksOf(recording: Recording, ids: string[]): (clock: number) => (node: number) => NodeLook {
  const tasks = ids.map((id) => recording.tasks.get(id));
  const ends = Float64Array.from(tasks, (task) => (task ? recording.endOf(task) : Number.NEGATIVE_INFINITY));
  const starts = Float64Array.from(tasks, (task) => task?.spans[0]?.from ?? Number.POSITIVE_INFINITY);
  const lasts = tasks.map((task) => (task ? lookOf('ended', task) : LOOKS.absent));
  return (clock) => (node) => {
    if (clock >= (ends[node] as number)) return lasts[node] as NodeLook;
    if (clock < (starts[node] as number)) return LOOKS.waiting;
    const task = tasks[node] as Task;
    return lookOf(recording.stateOf(task, clock), task);
  };
}
