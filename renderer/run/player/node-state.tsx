import { Braces, CircleDashed, CirclePause, CirclePlay, type LucideIcon } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import type { Task } from '../../../shared/contract/timeline.ts';
import { Status } from '../../ui/status.tsx';
import { playhead, playheadOf } from './playhead.ts';
import type { NodeState } from './recording.ts';
import { clockOf, type Playing } from './use-recording.ts';
import { stateName } from './words.ts';

const LOOKS: Record<Exclude<NodeState, 'ended'>, [className: string, LucideIcon]> = {
  waiting: ['phase-start', CircleDashed],
  compile: ['phase-compile', Braces],
  between: ['phase-compile', CirclePause],
  run: ['phase-run', CirclePlay],
  working: ['phase-run', CirclePlay],
};

/** Something that follows from the playhead. It renders again only when the answer changes. */
export const useAtPlayhead = <Value,>(playing: Playing, read: (clock: number) => Value): Value =>
  useSyncExternalStore(playhead.subscribe, () => read(clockOf(playing)));

/** Whether the playhead has yet to reach a moment. */
export const useIsAhead = (runId: string, clock: number | null | undefined): boolean =>
  useSyncExternalStore(playhead.subscribe, () => clock != null && clock > (playheadOf(runId) ?? clock));

/** A node's state at the playhead, which becomes its status once it has ended. */
export function StateAtPlayhead({
  task,
  iconOnly,
  ...playing
}: Playing & { task: Task; iconOnly?: boolean }) {
  const state = useAtPlayhead(playing, (clock) => playing.recording.stateOf(task, clock));
  if (state === 'ended') return <Status status={task.status} iconOnly={iconOnly} />;
  const [className, Icon] = LOOKS[state];
  const word = stateName(state, task);
  return (
    <span className={`status node-state ${className}`} title={word}>
      {iconOnly ? <Icon role="img" aria-label={word} /> : <Icon aria-hidden />}
      {!iconOnly && word}
    </span>
  );
}
