import { queryIdsIn } from '../../../../shared/snowflake-sql.ts';
import { counted } from '../../../../shared/words.ts';
import type { ExportRecord } from './records.ts';
import { type Instant, TimeReader } from './times.ts';

type Doubt = Exclude<Instant, number>;

/** A time as written, and the zone that holds if it names none. */
interface WrittenTime {
  text: string;
  zone: string | undefined;
  heading: string;
  place: string;
}

const DOUBTS: Record<Doubt, (heading: string) => string> = {
  'no zone': (heading) =>
    `does not say its offset from UTC. Export the times with their offsets, or name the zone in the heading, as in "${heading.replace(/ *[([].*/, '')} (Europe/Berlin)"`,
  'day or month': () => 'could have the day or the month first. Save the dates as 2026-01-31',
  unreadable: () =>
    'is not a whole date and time, as can happen in a spreadsheet. Use the file that Snowflake wrote',
};

/** One export while it is read: its times, and what had to be left out of it. */
export class ExportFile {
  readonly #path: string;
  readonly #written: WrittenTime[] = [];
  readonly #dropped: string[] = [];
  readonly #doubted: [WrittenTime, Doubt][] = [];
  #times: TimeReader | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  drop({ place }: ExportRecord, why: string): void {
    this.#dropped.push(`${place} ${why}`);
  }

  queryId(record: ExportRecord, text: string | null): string | undefined {
    const [queryId] = queryIdsIn(text ?? '');
    if (!queryId) this.drop(record, 'has no query id');
    return queryId;
  }

  /** Notes a time. Read it with `instant` once all are noted, since a later date can settle an earlier one. */
  time(record: ExportRecord, key: string, usualZone?: string): WrittenTime | null {
    const [text, heading = ''] = [record.text(key), record.heading(key)];
    if (text === null) return null;
    const zone = /[([]\s*(.+?)\s*[)\]]/.exec(heading)?.[1] ?? usualZone;
    const written = { text, zone, heading, place: record.place };
    this.#written.push(written);
    return written;
  }

  instant(written: WrittenTime | null): number | null {
    if (!written) return null;
    this.#times ??= new TimeReader(this.#written.map(({ text }) => text));
    const instant = this.#times.read(written.text, written.zone);
    if (typeof instant === 'number') return instant;
    this.#doubted.push([written, instant]);
    return null;
  }

  /** Follows the words "Left out:". Empty if the file was taken whole. */
  get gap(): string {
    const sentences = [];
    if (this.#dropped.length > 0) {
      const rows = counted(this.#dropped.length, 'row');
      sentences.push(`${rows} of ${this.#path}: ${this.#dropped[0]}. Export it again.`);
    }
    for (const [{ text, heading, place }, doubt] of this.#doubted.slice(0, 1)) {
      const times = counted(this.#doubted.length, 'time');
      const cause = `"${text.slice(0, 60)}" (${place}) ${DOUBTS[doubt](heading)}`;
      sentences.push(
        `${times} in ${this.#path}, whose rows are kept undated: ${cause}, and import it again.`,
      );
    }
    return sentences.join(' Also ');
  }
}
