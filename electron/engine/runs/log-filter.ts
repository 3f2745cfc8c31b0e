import * as z from 'zod';
import type { LogFilter } from '../../../shared/contract/logs.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import type { Queries } from '../duckdb/database.ts';
import { allOf } from '../duckdb/paging.ts';
import type { Library } from '../library/library.ts';
import { remembered } from '../library/remember.ts';
import { printedSeqs } from './why/messages.ts';

const LEVELS = "['debug', 'info', 'warn', 'error']";

async function checkPattern(db: Queries, search: string): Promise<void> {
  await db.values(z.boolean(), "select regexp_matches('', $search)", { search }).catch((error) => {
    throw new Refusal(`The pattern cannot be read: ${messageOf(error).replace(/^.*?Error: /s, '')}`);
  });
}

/** The filter as SQL over `store.run_events`, with its members as parameters. */
export async function conditionsOf(db: Queries, filter: Omit<LogFilter, 'runId'>): Promise<string> {
  if (filter.isPattern && filter.search) await checkPattern(db, filter.search);
  return allOf(filter, {
    phase: 'phase = $phase',
    node: filter.node === null ? 'node is null' : 'node = $node',
    level: `coalesce(list_position(${LEVELS}, level) >= list_position(${LEVELS}, $level), true)`,
    thread: 'thread = $thread',
    from: 'clock / 1000 >= $from',
    to: 'clock / 1000 <= $to',
    search: filter.isPattern
      ? "regexp_matches(message, $search, 'i')"
      : 'contains(lower(message), lower($search))',
  });
}

export async function filteredEvents(library: Library, filter: LogFilter) {
  const conditions = await conditionsOf(library.db, filter);
  const sql = `from store.run_events where run_id = $runId and ${conditions}`;
  if (!filter.printed) return { sql, parameters: filter };
  const seqs = [-1, ...(await printedSeqs(library, filter.runId))];
  return { sql: `${sql} and seq in (select unnest($seqs))`, parameters: { ...filter, seqs } };
}

/** The numbers of the events that pass a filter, in order. */
class Matches {
  readonly #seqs: Int32Array;

  /** Bit n is set if event n passes. */
  constructor(bits: string) {
    const seqs = new Int32Array(bits.length);
    let count = 0;
    for (let seq = bits.indexOf('1'); seq >= 0; seq = bits.indexOf('1', seq + 1)) seqs[count++] = seq;
    this.#seqs = seqs.slice(0, count);
  }

  get total(): number {
    return this.#seqs.length;
  }

  slice(start: number, end: number): number[] {
    return [...this.#seqs.subarray(start, end)];
  }

  countBefore(seq: number): number {
    const at = this.#seqs.findIndex((other) => other >= seq);
    return at < 0 ? this.total : at;
  }
}

/** Scrolling asks for page after page of one filter, so the log is searched once and its matches are kept. */
export const matchesOf = remembered(async (library: Library, filter: LogFilter) => {
  const { sql, parameters } = await filteredEvents(library, filter);
  const [events = 0] = await library.db.values(
    z.number(),
    'select coalesce(max(seq), 0) + 1 from store.run_events where run_id = $runId',
    filter,
  );
  const [bits] = await library.db.values(
    z.string().nullable(),
    `select bitstring_agg(seq, 0, ${events})::varchar ${sql}`,
    parameters,
  );
  return new Matches(bits ?? '');
});
