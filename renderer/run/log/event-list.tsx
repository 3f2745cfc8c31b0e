import './log.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { LogEvent, LogFilter } from '../../../shared/contract/logs.ts';
import { api } from '../../engine/client.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { pagesOf } from '../../ui/use-pages.ts';
import { EventDetail } from './event-detail.tsx';
import { EventRow } from './event-row.tsx';

interface EventListProps {
  label: string;
  filter: LogFilter;
  /** Adds each event's phase, thread and node. */
  wide?: boolean;
  scrollTo?: number | undefined;
  /** For a list that shows the chosen event beside it. */
  selection?: { seq: number | undefined; onSelect(event: LogEvent): void };
  empty: ReactNode;
}

const asSet = (seqs: number[]) => new Set(seqs);

/** Without a selection, a click or Enter unfolds a message or, if the project printed it, says why. */
export function EventList({ label, filter, wide = false, scrollTo, selection, empty }: EventListProps) {
  const { runId } = filter;
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const [asked, setAsked] = useState<LogEvent>();
  const printed = useQuery(api.why.messages.queryOptions({ input: { runId }, select: asSet })).data;
  function open(event: LogEvent) {
    const { seq } = event;
    if (printed?.has(seq)) setAsked(event);
    else setUnfolded(unfolded.includes(seq) ? unfolded.filter((other) => other !== seq) : [...unfolded, seq]);
  }
  return (
    <>
      <PagedList
        label={label}
        source={pagesOf(api.logs.events, filter)}
        rowHeight={22}
        growing
        onOpen={selection?.onSelect ?? open}
        isSelected={selection && (({ seq }) => seq === selection.seq)}
        scrollTo={scrollTo}
        empty={empty}
      >
        {(event) => (
          <EventRow
            runId={runId}
            event={event}
            wide={wide}
            isUnfolded={unfolded.includes(event.seq)}
            isPrinted={printed?.has(event.seq) ?? false}
          />
        )}
      </PagedList>
      {asked && (
        <Dialog label="Why this printed" onClose={() => setAsked(undefined)}>
          <EventDetail runId={runId} event={asked} onClose={() => setAsked(undefined)} />
        </Dialog>
      )}
    </>
  );
}
