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

const FOLDED = { debug: { lines: 1, characters: 150 }, other: { lines: 12, characters: 1500 } };

/** Debug messages are many and long, so they fold to one line: for SQL, its first words. */
function folded({ message, level, length }: LogEvent): { text: string; more: string | null } {
  const { lines, characters } = FOLDED[level === 'debug' || level === null ? 'debug' : 'other'];
  const allLines = message.split('\n');
  if (allLines.length <= lines && length <= characters) return { text: message, more: null };
  const start =
    lines === 1
      ? message.replace(/\/\* \{"app".*?\*\//, '').replace(/\s+/g, ' ')
      : allLines.slice(0, lines).join('\n');
  const text = start.length > characters ? `${start.slice(0, characters)}…` : start;
  return {
    text,
    more: allLines.length > 1 && length === message.length ? counted(allLines.length, 'line') : 'more',
  };
}

function Message({ runId, event, isOpen }: { runId: string; event: LogEvent; isOpen: boolean }) {
  const input = { runId, offset: event.seq, limit: 1, whole: true };
  const whole = useQuery(
    api.logs.events.queryOptions({ input, enabled: isOpen && event.length > event.message.length }),
  );
  const { text, more } = isOpen
    ? { text: whole.data?.rows[0]?.message ?? event.message, more: null }
    : folded(event);
  return (
    <span className="event-message">
      {text}
      {more && <span className="event-more">{more}</span>}
    </span>
  );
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
          {event.level && <span className="event-level">{event.level}</span>}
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
          <Message runId={filter.runId} event={event} isOpen={unfolded.includes(event.seq)} />
        </div>
      )}
    </PagedList>
  );
}
