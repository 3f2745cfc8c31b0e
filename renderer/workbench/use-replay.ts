import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { Page } from '../../shared/contract/paging.ts';
import type { PagedInput, RowFilter } from '../../shared/contract/replay.ts';
import type { FrameSummary, FrameView } from '../../shared/snapshots/report.ts';
import { fileNamesOf, type ReplayInput } from '../../shared/snapshots/scenario.ts';
import { engine } from '../engine/client.ts';
import type { PageSource } from '../ui/use-pages.ts';

const revisions = new WeakMap<ReplayInput, number>();
let lastRevision = 0;

/** Stands for a scenario in query keys, which would otherwise be spelled out on every render. */
export function revisionOf(input: ReplayInput): number {
  if (!revisions.has(input)) revisions.set(input, ++lastRevision);
  return revisions.get(input) ?? 0;
}

/** A view with what it was made from, since it stays on screen while the next one is on its way. */
export interface Shown {
  input: ReplayInput;
  frame: number;
  filter: RowFilter;
  view: FrameView;
}

export function useFrameView(input: ReplayInput, frame: number, filter: RowFilter) {
  const [frameInHand, setFrameInHand] = useState(0);
  const query = useQuery({
    queryKey: ['replay', 'view', revisionOf(input), frame, filter],
    placeholderData: keepPreviousData,
    structuralSharing: false,
    async queryFn({ signal }): Promise<Shown> {
      // Files can be large, so their frames are asked for one by one, to show progress.
      for (let earlier = 0; earlier <= frame && fileNamesOf(input.scenario).length > 0; earlier++) {
        setFrameInHand(earlier);
        await engine.replay.summary({ ...input, frame: earlier }, { signal });
      }
      return {
        input,
        frame,
        filter,
        view: await engine.replay.view({ ...input, frame, filter }, { signal }),
      };
    },
  });
  return {
    query,
    frameInHand: fileNamesOf(input.scenario).length > 0 ? Math.min(frameInHand, frame) : frame,
  };
}

/** Lets a quick series of edits through before the other frames are replayed. */
const SETTLE_MS = 120;

/** Every frame's summary. Those of the previous edit stay until their successors arrive. */
export function useSummaries(input: ReplayInput | undefined): (FrameSummary | undefined)[] {
  const [summaries, setSummaries] = useState<(FrameSummary | undefined)[]>([]);
  const first = useRef<ReplayInput>(undefined);
  useEffect(() => {
    if (!input) return;
    first.current ??= input;
    const stop = new AbortController();
    const timer = setTimeout(
      async () => {
        for (const frame of input.scenario.frames.keys()) {
          // A frame that cannot be replayed shows its error when it is opened.
          const summary = await engine.replay
            .summary({ ...input, frame }, { signal: stop.signal })
            .catch(() => undefined);
          if (stop.signal.aborted) return;
          setSummaries((known) =>
            summary ? Object.assign([...known], { [frame]: summary }) : known.slice(0, frame),
          );
          if (!summary) return;
        }
      },
      input === first.current ? 0 : SETTLE_MS,
    );
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [input]);
  return summaries;
}

/** The later pages of one of a view's lists. */
export function laterPages<Row>(
  list: string,
  { input, frame, filter }: Omit<Shown, 'view'>,
  call: (input: PagedInput, options: { signal: AbortSignal }) => Promise<Page<Row>>,
): PageSource<Row> {
  return {
    key: ['replay', list, revisionOf(input), frame, filter],
    fetch: ({ offset }, signal) => call({ ...input, frame, filter, offset }, { signal }),
  };
}
