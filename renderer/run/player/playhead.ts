import { useSyncExternalStore } from 'react';
import { createStore } from '../../ui/store.ts';

/** One moment of one run, in milliseconds on the clock of its log events. It serves all tabs. */
export const playhead = createStore<{ runId: string; clock: number } | null>(null);

export const setPlayhead = (runId: string, clock: number): void => playhead.set({ runId, clock });

/** Null until the user has moved it in this run, which stands for the run's end. */
export function playheadOf(runId: string): number | null {
  const at = playhead.get();
  return at?.runId === runId ? at.clock : null;
}

/** Renders again on every frame of play, so keep it to small components. */
export const usePlayhead = (runId: string): number | null =>
  useSyncExternalStore(playhead.subscribe, () => playheadOf(runId));
