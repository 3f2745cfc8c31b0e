import * as z from 'zod';
import type { Queries } from '../../duckdb/database.ts';

const text = z.string().nullable();

/** One batch of a microbatch model, from its first line to its result. */
const Batch = z.object({
  /** Null where the log has no threads and several nodes are at work. */
  node: text,
  thread: text,
  /** Such as 2026-12-01. */
  name: z.string(),
  alias: z.string(),
  from: z.number(),
  opens: z.number(),
  /** These two are null if the log stops first. */
  to: z.number().nullable(),
  closes: z.number().nullable(),
  hasFailed: z.boolean(),
});
export type Batch = z.infer<typeof Batch>;

const BATCH_LINE = String.raw`^Batch \d+ of \d+ ([A-Z]+) .*?batch (.+?) of (\S*\.([^\s.]+))`;

export const batchesOf = (db: Queries, runId: string): Promise<Batch[]> =>
  db.rows(
    Batch,
    `select arg_min_null(node, seq) as node, arg_min_null(thread, seq) as thread, line.name, line.alias,
      min(clock) / 1000 as "from", min(seq) as opens,
      max(clock) filter (line.word <> 'START') / 1000 as "to", max(seq) filter (line.word <> 'START') as closes,
      bool_or(line.word = 'ERROR') as has_failed
    from (
      select *, regexp_extract(message, '${BATCH_LINE}', ['word', 'name', 'relation', 'alias']) as line
      from store.run_events where run_id = $runId and starts_with(message, 'Batch ')
    )
    group by line.name, line.relation, line.alias having bool_or(line.word = 'START') order by opens`,
    { runId },
  );

/** The batch whose compiled SQL stands for its model: the first that failed, or else the first. None if it did not compile. */
export async function tellingBatch(db: Queries, runId: string, node: string): Promise<string | undefined> {
  const batches = (await batchesOf(db, runId)).filter((batch) => batch.node === node);
  const batch = batches.find(({ hasFailed }) => hasFailed) ?? batches[0];
  if (!batch) return undefined;
  const writes = await db.values(
    z.number(),
    `select seq from store.run_events
    where run_id = $runId and node = $node and thread = $thread and starts_with(message, 'Writing injected')
      and seq > $opens and seq < coalesce($closes, seq + 1)`,
    { runId, node, thread: batch.thread, opens: batch.opens, closes: batch.closes },
  );
  return writes.length > 0 ? batch.name : undefined;
}
