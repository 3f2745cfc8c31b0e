import { groupBy } from '../../../shared/group-by.ts';
import type { Queries } from '../duckdb/database.ts';
import { DAY } from '../logs/record.ts';
import { align } from './align-logs.ts';
import type { Part } from './part.ts';

/** The events `fromSeq` to `toSeq` of one copy, and where they stand in the run's whole log. */
export interface Stretch {
  part: Part;
  fromSeq: number;
  toSeq: number;
  seqShift: number;
  clockShift: number;
}

export interface StitchedLog {
  stretches: Stretch[];
  /** Copies that say something else than the stitched log does. */
  contradicting: Part[];
  /** True if two stretches do not overlap, so that events between them may be missing. */
  mayHaveGap: boolean;
  overlap: Part['overlap'];
}

const endOf = ({ toSeq, seqShift }: Stretch) => toSeq + seqShift + 1;

const WORTH: Record<string, number> = { console: 0.5, fusion_console: 0 };

/** One invocation can be logged as text, as JSON and on the console; the fullest that is its own is shown. */
function fullestLayout(copies: Part[]): Part[] {
  const weightOf = (parts: Part[]) => Math.max(...parts.map(({ weight }) => weight));
  const rank = (parts: Part[]) => weightOf(parts) * (WORTH[parts[0]?.layout ?? ''] ?? 1);
  const isShared = (parts: Part[]) => Number(parts.some(({ overlap }) => overlap));
  const layouts = [...groupBy(copies, ({ layout }) => layout).values()];
  return layouts.sort((a, b) => isShared(a) - isShared(b) || rank(b) - rank(a))[0] ?? [];
}

/** Lays the partial and repeated copies of one invocation's log end to end. */
export async function stitchLog(db: Queries, copies: Part[]): Promise<StitchedLog> {
  const distinct = [...groupBy(copies, ({ contentId }) => contentId).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const candidates = fullestLayout(distinct);
  const head = candidates.find(({ hasStart }) => hasStart);
  const sinceStart = ({ firstClock, dated }: Part) => {
    const since = (firstClock ?? 0) - (head?.firstClock ?? 0);
    return !head || (dated && head.dated) ? since : ((since % DAY) + DAY) % DAY;
  };
  const [first, ...rest] = candidates.sort((a, b) => sinceStart(a) - sinceStart(b) || b.weight - a.weight);
  if (!first) return { stretches: [], contradicting: [], mayHaveGap: false, overlap: null };

  let last: Stretch = { part: first, fromSeq: 0, toSeq: first.weight - 1, seqShift: 0, clockShift: 0 };
  // An earlier copy of the file may end before the other process shows.
  const shared = copies.flatMap(({ layout, overlap }) => (layout === first.layout && overlap) || []);
  const log: StitchedLog = {
    stretches: [last],
    contradicting: [],
    mayHaveGap: false,
    overlap: shared.includes('mixed') ? 'mixed' : (shared[0] ?? null),
  };
  for (const part of rest) {
    const start = (first.firstClock ?? 0) + sinceStart(part) - sinceStart(first);
    const follows = start >= (last.part.lastClock ?? 0) + last.clockShift;
    const overlap = await align(db, last.part.contentId, part.contentId);
    if (overlap ? !overlap.agrees : !follows || part.hasStart) {
      log.contradicting.push(part);
      continue;
    }
    const seqShift = overlap ? last.seqShift + overlap.seqShift : endOf(last);
    if (seqShift + part.weight <= endOf(last)) continue;
    // The earlier copy may end inside its last record, which the later one has whole.
    if (overlap) last.toSeq--;
    else log.mayHaveGap = true;
    const clockShift = overlap ? last.clockShift + overlap.clockShift : start - (part.firstClock ?? 0);
    last = { part, fromSeq: endOf(last) - seqShift, toSeq: part.weight - 1, seqShift, clockShift };
    log.stretches.push(last);
  }
  return log;
}
