import { memo, type PointerEvent } from 'react';
import { hasFailed } from '../../../shared/statuses.ts';
import { formatSeconds } from '../../../shared/words.ts';
import { onKeys } from '../../ui/keys.ts';
import type { Recording } from './recording.ts';
import { seek, transportOf } from './transport.ts';
import { type Playing, useClock } from './use-recording.ts';
import { formatElapsed } from './words.ts';

/** Failures closer together than one part in this many share a mark. */
const MARK_PLACES = 150;
const ARROW_STEPS = 100;

const shareOf = ({ timeline: { from, to } }: Recording, clock: number) =>
  to > from ? (clock - from) / (to - from) : 1;

const Track = memo(function Track({ recording }: { recording: Recording }) {
  const { stages, tasks } = recording.timeline;
  const failures = tasks
    .filter(({ status, spans }) => hasFailed(status) && spans.length > 0)
    .map((task) => shareOf(recording, recording.endOf(task)));
  const marks = new Map(failures.map((share) => [Math.round(share * MARK_PLACES), share]));
  return (
    <div className="scrubber-track">
      {stages.map(({ phase, from, to }) => (
        <span
          key={`${phase} ${from} ${to}`}
          className={`scrubber-stage phase-${phase}`}
          title={`${phase}: ${formatSeconds((to - from) / 1000)}`}
          style={{
            left: `min(${100 * shareOf(recording, from)}%, 100% - 3px)`,
            right: `${100 - 100 * shareOf(recording, to)}%`,
          }}
        >
          <span>{phase === 'run' ? 'compile and run' : phase}</span>
        </span>
      ))}
      {[...marks].map(([place, share]) => (
        <span
          key={place}
          className="scrubber-failure"
          title="A node failed"
          style={{ left: `${100 * share}%` }}
        >
          ✕
        </span>
      ))}
    </div>
  );
});

export function Scrubber(playing: Playing) {
  const { recording } = playing;
  const { from, to } = recording.timeline;
  const clock = useClock(playing);
  function drag({ currentTarget, clientX }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(playing, from + ((clientX - left) / width) * (to - from));
  }
  const nudge = (steps: number) => () => seek(playing, clock + (steps * (to - from)) / ARROW_STEPS);
  return (
    <div
      className="scrubber"
      role="slider"
      aria-label="Playhead"
      aria-valuemin={0}
      aria-valuemax={Math.round(to - from)}
      aria-valuenow={Math.round(clock - from)}
      aria-valuetext={formatElapsed(clock - from)}
      tabIndex={0}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        drag(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && drag(event)}
      onKeyDown={onKeys({
        ArrowLeft: nudge(-1),
        ArrowRight: nudge(1),
        PageUp: () => transportOf(playing).stepPhase(false),
        PageDown: () => transportOf(playing).stepPhase(true),
        Home: () => seek(playing, from),
        End: () => seek(playing, to),
      })}
    >
      <Track recording={recording} />
      <div className="scrubber-thumb" style={{ translate: `${100 * shareOf(recording, clock)}%` }} />
    </div>
  );
}
