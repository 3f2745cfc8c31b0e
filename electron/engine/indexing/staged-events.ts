import type { Hash } from 'node:crypto';
import type { LoggedEvent } from '../logs/invocation.ts';
import { FLUSH_CHARACTERS, type StagedRows } from './staged-rows.ts';

/** About what an event takes besides its message. */
const EVENT_CHARACTERS = 20;

/** One invocation's share of a log. */
export interface EventOwner {
  part: number;
  /** Takes in all that is staged of its events. */
  digest: Hash;
}

/** What many events have alike. */
type Kind = Pick<LoggedEvent, 'level' | 'thread' | 'phase' | 'jinja'>;

const columnsFrom = ({ clock, seq }: LoggedEvent) => ({
  first_seq: seq,
  first_clock: clock,
  kinds: [] as Kind[],
  /** Small numbers are much quicker to write and to read. */
  since_first: [] as number[],
  kind: [] as number[],
  slot: [] as (number | null)[],
  message: [] as string[],
});

/** Counts from 1, as DuckDB's lists do. */
function numberOfKind(kinds: Kind[], { level, thread, phase, jinja }: Kind): number {
  const found = kinds.findIndex(
    (kind) => kind.thread === thread && kind.phase === phase && kind.level === level && kind.jinja === jinja,
  );
  return found < 0 ? kinds.push({ level, thread, phase, jinja }) : found + 1;
}

/** A log has up to millions of events, so one staged line holds many of them, as a list for each column. */
export class StagedEvents {
  readonly #rows: StagedRows;
  #line: { owner: EventOwner; columns: ReturnType<typeof columnsFrom>; characters: number } | undefined;

  constructor(rows: StagedRows) {
    this.#rows = rows;
  }

  add(owner: EventOwner, event: LoggedEvent): void {
    if (this.#line?.owner !== owner) this.flush();
    this.#line ??= { owner, columns: columnsFrom(event), characters: 0 };
    const { columns } = this.#line;
    columns.since_first.push(event.clock - columns.first_clock);
    columns.kind.push(numberOfKind(columns.kinds, event));
    columns.slot.push(event.slot);
    columns.message.push(event.message);
    this.#line.characters += EVENT_CHARACTERS + event.message.length;
    if (this.#line.characters > FLUSH_CHARACTERS) this.flush();
  }

  flush(): void {
    if (!this.#line) return;
    const { owner, columns } = this.#line;
    this.#line = undefined;
    const json = JSON.stringify(columns);
    owner.digest.update(json);
    this.#rows.addJson('events', `{"part":${owner.part},${json.slice(1)}`);
  }
}
