import { useEffect, useState } from 'react';
import type { LogEvent, LogFilter } from '../../../shared/contract/logs.ts';
import { engine } from '../../engine/client.ts';
import { playhead, playheadOf } from '../player/playhead.ts';

/** The row to keep in view: the selected event's or, once the playhead moves away from that, the playhead's. */
export function useLogPosition(filter: LogFilter, seq: number | undefined, selected: LogEvent | undefined) {
  const [position, setPosition] = useState<{ of: string; index: number }>();
  const filterKey = JSON.stringify(filter);
  const selectedClock = selected?.clock;

  useEffect(() => {
    const input: LogFilter = JSON.parse(filterKey);
    const stop = new AbortController();
    let shownClock: number | null = null;
    let isAsking = false;
    async function show(wanted: number) {
      const index = await engine.logs.position({ ...input, seq: wanted });
      if (!stop.signal.aborted) setPosition({ of: filterKey, index });
    }
    // One question at a time, however fast the playhead moves.
    async function follow() {
      if (isAsking) return;
      isAsking = true;
      for (;;) {
        const clock = playheadOf(input.runId);
        if (clock === null || clock === shownClock || clock === selectedClock || stop.signal.aborted) break;
        shownClock = clock;
        await show((await engine.logs.eventAt({ ...input, clock })) ?? 0);
      }
      isAsking = false;
    }
    // The list itself reports a filter that the engine refuses.
    const quietly = (work: Promise<void>) => work.catch(() => {});
    quietly(seq === undefined ? follow() : show(seq));
    const unsubscribe = playhead.subscribe(() => quietly(follow()));
    return () => {
      stop.abort();
      unsubscribe();
    };
  }, [filterKey, seq, selectedClock]);

  return position?.of === filterKey ? position.index : undefined;
}
