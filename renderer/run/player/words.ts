import type { Task } from '../../../shared/contract/timeline.ts';
import type { NodeState } from './recording.ts';

/** `1:02.345`, or `1:01:02.345` after an hour. */
export function formatElapsed(milliseconds: number, decimals = 3): string {
  const text = new Date(Math.round(milliseconds)).toISOString();
  const hours = Math.floor(Math.round(milliseconds) / 3_600_000);
  const rest = text.slice(14, decimals > 0 ? 20 + decimals : 19);
  return hours > 0 ? `${hours}:${rest}` : rest.replace(/^0/, '');
}

const STATES: Record<Exclude<NodeState, 'ended'>, string> = {
  waiting: 'not started',
  compile: 'compiling',
  between: 'compiled, waiting to run',
  run: 'running',
  working: 'at work',
};

export const stateName = (state: NodeState, { status }: Task): string =>
  state === 'ended' ? (status ?? 'done') : STATES[state];
