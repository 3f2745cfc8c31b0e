import * as z from 'zod';
import type { Queries } from '../duckdb/database.ts';
import { DAY } from '../logs/record.ts';

export interface Alignment {
  /** Add to a seq of the later copy to get the same event's seq in the earlier one. */
  seqShift: number;
  /** Likewise for clocks; whole days, when the later copy starts after a midnight. */
  clockShift: number;
  /** Whether the two copies say the same wherever both speak. */
  agrees: boolean;
}

/**
 * Finds where one copy of a log begins inside another. An event's microsecond and text identify it.
 * A copy may be cut inside its first or last record, so those two are not held against it.
 */
export async function align(db: Queries, earlier: number, later: number): Promise<Alignment | undefined> {
  const found = await db.row(
    z.object({ seqShift: z.number(), clockShift: z.number() }),
    `select a.seq - b.seq as seq_shift, a.clock - b.clock as clock_shift
    from store.events a join store.events b on a.message = b.message and (a.clock - b.clock) % ${DAY} = 0
    where a.content_id = $earlier and b.content_id = $later and b.seq <= 1
    order by b.seq, a.seq limit 1`,
    { earlier, later },
  );
  if (!found) return undefined;
  const [differences] = await db.values(
    z.number(),
    `with a as (from store.events where content_id = $earlier), b as (from store.events where content_id = $later)
    select count(*) from a join b on a.seq = b.seq + $seqShift
    where a.message <> b.message
      and not (b.seq = 0 and ends_with(a.message, b.message))
      and not (a.seq = (select max(seq) from a) and starts_with(b.message, split_part(a.message, chr(10), 1)))
      and not (b.seq = (select max(seq) from b) and starts_with(a.message, split_part(b.message, chr(10), 1)))`,
    { earlier, later, ...found },
  );
  return { ...found, agrees: differences === 0 };
}
