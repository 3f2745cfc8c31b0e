import { zonedTimeOf } from '../log/clock-text.ts';
import './player.css';
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import type { Phase } from '../../../shared/contract/logs.ts';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { Button, Select } from '../../ui/controls.tsx';
import { useStore } from '../../ui/store.ts';
import { Scrubber } from './scrubber.tsx';
import { isPlaying, SPEEDS, speed, transportOf, useTransport } from './transport.ts';
import { type Playing, useClock, useRecording } from './use-recording.ts';
import { formatElapsed } from './words.ts';

/** What Jinja's `execute` is. Outside these phases no node's Jinja is rendered. */
const EXECUTE: Partial<Record<Phase, boolean>> = { parse: false, compile: true, run: true };

function Readout({ run, ...playing }: Playing & { run: RunDetail }) {
  const { from, to, stages } = playing.recording.timeline;
  const clock = useClock(playing);
  const phases = playing.recording.phasesAt(clock);
  const execute = phases[0] && EXECUTE[phases[0]];
  // A log that does not mark its parse has it hidden in the start.
  const isOutsideNodes =
    phases[0] === 'finish' || (phases[0] === 'start' && stages.some(({ phase }) => phase === 'parse'));
  return (
    <>
      <div className="player-readout player-time numeric" role="timer" aria-label="Time">
        <span>
          {formatElapsed(clock - from)} <span className="faint">/ {formatElapsed(to - from)}</span>
        </span>
        <span className="faint small">{zonedTimeOf(clock, run)}</span>
      </div>
      <section className="player-readout player-phase" aria-label="Phase">
        <span>
          {phases.map((phase, at) => (
            <span key={phase}>
              {at > 0 && ' and '}
              <span className={`phase-name phase-${phase}`}>{phase}</span>
            </span>
          ))}
          {phases.length === 0 && <span className="soft">not recorded</span>}
        </span>
        {execute === undefined ? (
          <span className="faint small">{isOutsideNodes ? 'no node is rendered' : 'execute is unknown'}</span>
        ) : (
          <code className="soft">execute = {String(execute)}</code>
        )}
      </section>
    </>
  );
}

function Controls({ run, ...playing }: Playing & { run: RunDetail }) {
  useTransport(playing);
  const { toggle, stepLine, stepChange } = transportOf(playing);
  const plays = useStore(isPlaying);
  const hasNoLog = !run.hasLog;
  return (
    <>
      <div className="player-buttons">
        <Button
          look="quiet"
          icon={ChevronFirst}
          title="Previous change of a node or phase (J)"
          onClick={() => stepChange(false)}
        />
        <Button
          look="quiet"
          icon={ChevronLeft}
          title="Previous log line (,)"
          disabled={hasNoLog}
          onClick={() => stepLine(false)}
        />
        <Button
          look="primary"
          icon={plays ? Pause : Play}
          title={plays ? 'Pause (Space)' : 'Play (Space)'}
          onClick={toggle}
        />
        <Button
          look="quiet"
          icon={ChevronRight}
          title="Next log line (.)"
          disabled={hasNoLog}
          onClick={() => stepLine(true)}
        />
        <Button
          look="quiet"
          icon={ChevronLast}
          title="Next change of a node or phase (L)"
          onClick={() => stepChange(true)}
        />
      </div>
      <Select
        label="Speed"
        value={String(useStore(speed))}
        options={SPEEDS.map((factor) => [String(factor), `${factor}×`] as const)}
        onChange={(factor) => speed.set(Number(factor))}
      />
      <Scrubber {...playing} />
      <Readout run={run} {...playing} />
    </>
  );
}

/** Keeps its room while it loads, so that nothing above it jumps. */
export function PlayerBar({ run }: { run: RunDetail }) {
  const { data: recording, error } = useRecording(run.runId);
  if (recording === null || error) return null;
  return (
    <section className="player-bar" aria-label="Player">
      {recording && <Controls key={run.runId} run={run} runId={run.runId} recording={recording} />}
    </section>
  );
}
