import './log.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { LogEvent, LogFilter } from '../../../shared/contract/logs.ts';
import { bareName } from '../../../shared/node-names.ts';
import { counted } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { PagedList } from '../../ui/paged-list.tsx';
import { runHref } from '../../ui/route.ts';
import { pagesOf } from '../../ui/use-pages.ts';

const PREVIEW = { lines: 12, characters: 1500 };

/** Debug messages are many and long, so they fold to one line: for SQL, its first words. */
const isMinor = ({ level }: LogEvent) => level === 'debug' || level === null;

function Folded({ event }: { event: LogEvent }) {
  const lines = event.message.split('\n');
  const isWhole = event.length <= event.message.length;
  const more = (
    <span className="event-more">{isWhole && lines.length > 1 ? counted(lines.length, 'line') : 'more'}</span>
  );
  if (isMinor(event)) {
    const start = event.message.slice(0, PREVIEW.characters).replace(/\/\* \{"app".*?\*\//, '');
    return (
      <>
        <span className="clip grow">{start}</span>
        {lines.length > 1 && more}
      </>
    );
  }
  const start = lines.slice(0, PREVIEW.lines).join('\n').slice(0, PREVIEW.characters);
  return (
    <span className="event-message">
      {/* dbt pads its progress lines with dots for a terminal's width. */}
      {start.replace(/ ?\.{4,} (?=\[)/, ' ')}
      {start.length < event.message.length && more}
    </span>
  );
}

function Unfolded({ runId, event }: { runId: string; event: LogEvent }) {
  const input = { runId, offset: event.seq, limit: 1, whole: true };
  const whole = useQuery(
    api.logs.events.queryOptions({ input, enabled: event.length > event.message.length }),
  );
  return <span className="event-message">{whole.data?.rows[0]?.message ?? event.message}</span>;
}

interface EventListProps {
  label: string;
  filter: LogFilter;
  /** Adds each event's phase, thread and node. */
  wide?: boolean;
  scrollTo?: number | undefined;
  empty: ReactNode;
}

/** A click or Enter unfolds a message. */
export function EventList({ label, filter, wide, scrollTo, empty }: EventListProps) {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const toggle = ({ seq }: LogEvent) =>
    setUnfolded(unfolded.includes(seq) ? unfolded.filter((other) => other !== seq) : [...unfolded, seq]);
  return (
    <PagedList
      label={label}
      source={pagesOf(api.logs.events, filter)}
      rowHeight={22}
      growing
      onOpen={toggle}
      scrollTo={scrollTo}
      empty={empty}
    >
      {(event) => (
        <div className={`event mono level-${event.level} phase-${event.phase}`}>
          <span className="faint">{new Date(event.clock).toISOString().slice(11, 23)}</span>
          {event.level && (wide || event.level === 'warn' || event.level === 'error') && (
            <span className="event-level">{event.level}</span>
          )}
          {wide && (
            <>
              <span className="event-phase">{event.phase}</span>
              <span className="event-thread faint clip">{event.thread}</span>
              <span className="event-node clip" title={event.node ?? undefined}>
                {event.node && (
                  <a href={runHref(filter.runId, 'phases', { node: event.node })} tabIndex={-1}>
                    {bareName(event.node)}
                  </a>
                )}
              </span>
            </>
          )}
          {unfolded.includes(event.seq) ? (
            <Unfolded runId={filter.runId} event={event} />
          ) : (
            <Folded event={event} />
          )}
        </div>
      )}
    </PagedList>
  );
}
