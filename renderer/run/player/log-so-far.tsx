import { memo, useEffect, useState } from 'react';
import type { LogEvent } from '../../../shared/contract/logs.ts';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { withoutQueryComment } from '../../../shared/query-comment.ts';
import { engine } from '../../engine/client.ts';
import { Failure } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';
import { useStore } from '../../ui/store.ts';
import { DebugToggle, showsDebug } from '../log/debug-lines.tsx';
import { playhead } from './playhead.ts';
import { clockOf, type Playing } from './use-recording.ts';
import { formatElapsed } from './words.ts';

const LINES = 30;
/** Text that changes faster than this cannot be read, and would take time from the drawing. */
const REST_MS = 150;

export const tailInput = (runId: string, clock: number, withDebug: boolean) => ({
  runId,
  clock,
  withDebug,
  limit: LINES,
});

/** Asks for one moment at a time, and always ends on the latest. */
function useLogUntilPlayhead({ runId, recording }: Playing, withDebug: boolean) {
  const [answer, setAnswer] = useState<{ events?: LogEvent[]; error?: unknown }>({});
  useEffect(() => {
    let [isAsking, isStopped] = [false, false];
    let asked: number | undefined;
    async function catchUp() {
      if (isAsking) return;
      isAsking = true;
      while (!isStopped && asked !== clockOf({ runId, recording })) {
        asked = clockOf({ runId, recording });
        const next = await engine.timeline.logUntil(tailInput(runId, asked, withDebug)).then(
          (events) => ({ events }),
          (error) => ({ error }),
        );
        if (!isStopped) setAnswer(next);
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      isAsking = false;
    }
    catchUp();
    const unsubscribe = playhead.subscribe(catchUp);
    return () => {
      isStopped = true;
      unsubscribe();
    };
  }, [runId, recording, withDebug]);
  return answer;
}

const Line = memo(function Line({
  event: { clock, level, phase, message },
  start,
}: {
  event: LogEvent;
  start: number;
}) {
  return (
    <li className={`row mono tail-line tail-${level} phase-${phase}`} title={`${phase}: ${message}`}>
      <span className="faint">{formatElapsed(clock - start)}</span>
      {(level === 'warn' || level === 'error') && <b>{level}</b>}
      <span className="clip">
        {withoutQueryComment(message)
          .replace(/ ?\.{4,} /, ' ')
          .slice(0, 160)}
      </span>
    </li>
  );
});

function Tail({ withDebug, ...playing }: Playing & { withDebug: boolean }) {
  const { events, error } = useLogUntilPlayhead(playing, withDebug);
  if (error) return <Failure error={error} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <div className="scroll tail" tabIndex={0}>
      <ol className="moment-list">
        {events?.map((event) => (
          <Line key={event.seq} event={event} start={playing.recording.timeline.from} />
        ))}
      </ol>
    </div>
  );
}

export function LogSoFar({ run, ...playing }: Playing & { run: RunDetail }) {
  const withDebug = useStore(showsDebug) ?? false;
  return (
    <section className="fill log-so-far" aria-label="Log so far">
      <div className="pane-head">
        <h3 className="grow">Log so far</h3>
        <a href={runHref(run.runId, 'log')}>All of it</a>
        {run.hasDebugLog && <DebugToggle isOn={withDebug} />}
      </div>
      <Tail {...playing} withDebug={withDebug} />
    </section>
  );
}
