import { useEffect } from 'react';
import { engine } from '../../engine/client.ts';
import { listenForKeys, onKeys } from '../../ui/keys.ts';
import { createStore, useStore } from '../../ui/store.ts';
import { showsDebug } from '../log/debug-lines.tsx';
import { setPlayhead } from './playhead.ts';
import { neighbour } from './recording.ts';
import { clockOf, type Playing } from './use-recording.ts';

export const SPEEDS = [0.01, 0.05, 0.25, 0.5, 1, 2, 5, 20, 100, 500];
/** A window that was hidden draws no frames, and should not come back to a run that has ended. */
const LONGEST_FRAME_MS = 250;

export const isPlaying = createStore(false);
export const speed = createStore(1);

/** Stops play, and moves the playhead. */
export function seek({ runId, recording: { timeline } }: Playing, clock: number): void {
  isPlaying.set(false);
  setPlayhead(runId, Math.max(timeline.from, Math.min(timeline.to, clock)));
}

export function transportOf(playing: Playing) {
  const { runId, recording } = playing;
  const { from, to, stages } = recording.timeline;
  const goTo = (clock: number | null | undefined, forward: boolean) =>
    seek(playing, clock ?? (forward ? to : from));
  const stepThrough = (moments: number[]) => (forward: boolean) =>
    goTo(neighbour(moments, clockOf(playing), forward), forward);
  const stepChange = stepThrough(recording.changes);
  return {
    toggle() {
      if (!isPlaying.get() && clockOf(playing) === to) setPlayhead(runId, from);
      isPlaying.set(!isPlaying.get());
    },
    stepChange,
    stepPhase: stepThrough(stages.map((stage) => stage.from)),
    async stepLine(forward: boolean) {
      isPlaying.set(false);
      const clock = await engine.timeline.step({
        runId,
        clock: clockOf(playing),
        forward,
        withDebug: showsDebug.get() ?? false,
      });
      if (clock === null) stepChange(forward);
      else seek(playing, clock);
    },
    changeSpeed: (step: number) => speed.set(SPEEDS[SPEEDS.indexOf(speed.get()) + step] ?? speed.get()),
  };
}

/** Moves the playhead while playing, and takes the player's keys wherever no text is being typed. */
export function useTransport({ runId, recording }: Playing): void {
  const plays = useStore(isPlaying);
  useEffect(() => {
    if (!plays) return;
    let last: number | undefined;
    let frame = requestAnimationFrame(function advance(now) {
      const passed = Math.min(now - (last ?? now), LONGEST_FRAME_MS);
      const clock = Math.min(clockOf({ runId, recording }) + passed * speed.get(), recording.timeline.to);
      last = now;
      setPlayhead(runId, clock);
      if (clock === recording.timeline.to) isPlaying.set(false);
      else frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [plays, runId, recording]);

  useEffect(() => {
    const { toggle, stepLine, stepChange, stepPhase, changeSpeed } = transportOf({ runId, recording });
    const act = onKeys({
      ' ': toggle,
      k: toggle,
      j: () => stepChange(false),
      l: () => stepChange(true),
      ',': () => stepLine(false),
      '.': () => stepLine(true),
      '[': () => stepPhase(false),
      ']': () => stepPhase(true),
      '<': () => changeSpeed(-1),
      '>': () => changeSpeed(1),
    });
    return listenForKeys(act);
  }, [runId, recording]);

  useEffect(() => () => isPlaying.set(false), []);
}
