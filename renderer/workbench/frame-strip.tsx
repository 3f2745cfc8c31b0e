import './frame-strip.css';
import { CircleX, Pause, Play, Plus, SkipBack, SkipForward, TriangleAlert } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { addFrame, momentOf, momentText } from '../../shared/snapshots/edits.ts';
import { FATES, type FrameSummary } from '../../shared/snapshots/report.ts';
import { countsInWords, strikeName } from '../../shared/snapshots/summary-words.ts';
import { Button } from '../ui/controls.tsx';
import { FateLabel } from './parts.tsx';
import type { Draft } from './use-draft.ts';

const PLAY_MS = 1600;
const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });

/** To the minute or, where that would make two frames look alike, to the second. */
function clockTexts(clocks: string[]): string[] {
  const cutAt = (length: number) =>
    clocks.map((at) => (Number.isNaN(momentOf(at)) ? at : momentText(momentOf(at)).slice(0, length)));
  const minutes = cutAt(16);
  return new Set(minutes).size < minutes.length ? cutAt(19) : minutes;
}

function Outcome({ summary }: { summary: FrameSummary | undefined }) {
  if (!summary) return <span className="faint">…</span>;
  if (summary.failure) {
    return (
      <span className="status tone-bad">
        <CircleX aria-hidden /> fails
      </span>
    );
  }
  const fates = FATES.filter((fate) => fate !== 'unchanged' && summary.fates[fate]);
  if (fates.length === 0) return <span className="faint">no change</span>;
  return fates.map((fate) => (
    <FateLabel key={fate} fate={fate}>
      {compact.format(summary.fates[fate] ?? 0)}
    </FateLabel>
  ));
}

interface FrameStripProps {
  draft: Draft;
  summaries: (FrameSummary | undefined)[];
  /** Playing waits for each frame to be on screen. */
  isSettled: boolean;
}

export function FrameStrip({ draft, summaries, isSettled }: FrameStripProps) {
  const { scenario, frame, goTo } = draft;
  const last = scenario.frames.length - 1;
  const clocks = clockTexts(scenario.frames.map(({ at }) => at));
  const [isPlaying, setIsPlaying] = useState(false);
  const list = useRef<HTMLDivElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: goTo is new on every render but does the same
  useEffect(() => {
    if (!isPlaying || !isSettled) return;
    if (frame === last) return setIsPlaying(false);
    const timer = setTimeout(() => goTo(frame + 1), PLAY_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, isSettled, frame, last]);

  // What is typed into a field would land in whichever frame is shown by then.
  useEffect(() => {
    const pause = ({ target }: FocusEvent) =>
      (target as Element).matches('input, select') && setIsPlaying(false);
    window.addEventListener('focusin', pause);
    return () => window.removeEventListener('focusin', pause);
  }, []);

  useEffect(() => {
    const tab = list.current?.children[frame] as HTMLElement | undefined;
    tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (list.current?.contains(document.activeElement)) tab?.focus();
  }, [frame]);

  function togglePlay() {
    if (!isPlaying && frame === last) goTo(0);
    setIsPlaying(!isPlaying);
  }

  return (
    <div className="wb-strip">
      <Button look="quiet" icon={SkipBack} title="Previous frame ([)" onClick={() => goTo(frame - 1)} />
      <Button icon={isPlaying ? Pause : Play} title={isPlaying ? 'Pause' : 'Play'} onClick={togglePlay} />
      <Button look="quiet" icon={SkipForward} title="Next frame (])" onClick={() => goTo(frame + 1)} />
      <div
        ref={list}
        className="wb-frames"
        role="tablist"
        aria-label="Frames"
        onKeyDown={(event) => {
          const to = { ArrowLeft: frame - 1, ArrowRight: frame + 1, Home: 0, End: last }[event.key];
          if (to === undefined || event.altKey) return;
          event.preventDefault();
          goTo(to);
        }}
      >
        {scenario.frames.map(({ at, note, config, columns }, index) => {
          const summary = summaries[index];
          const begun = summary?.strikes.filter(({ since }) => since === index).map(strikeName) ?? [];
          const changes = [config && 'config', columns && 'columns'].filter(Boolean).join(', ');
          const outcome = summary && (summary.failure ? 'the run fails' : countsInWords(summary));
          return (
            <button
              // biome-ignore lint/suspicious/noArrayIndexKey: a frame is known by its place
              key={index}
              type="button"
              role="tab"
              aria-selected={index === frame}
              aria-label={[`Frame ${index + 1}`, at, outcome, ...begun].filter(Boolean).join(', ')}
              title={[at, note, outcome, ...begun].filter(Boolean).join('\n')}
              tabIndex={index === frame ? 0 : -1}
              onClick={() => goTo(index)}
            >
              <span className="row">
                <b>{index + 1}</b>
                {clocks[index]}
              </span>
              <span className="row">
                <Outcome summary={summary} />
                {changes && <span className="faint">new {changes}</span>}
                {begun.length > 0 && <TriangleAlert className="wb-begins" aria-hidden />}
              </span>
            </button>
          );
        })}
      </div>
      <span className="faint small">UTC</span>
      <Button
        look="quiet"
        icon={Plus}
        title="Add a frame after this one"
        {...draft.button((edited) => addFrame(edited, frame), { goTo: frame + 1 })}
      />
      <p className="wb-frame-note soft">{scenario.frames[frame]?.note}</p>
    </div>
  );
}
