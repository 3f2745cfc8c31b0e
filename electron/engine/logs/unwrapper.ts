import { type LineHead, lineHead, startingTime } from './line-heads.ts';
import { DAY, HOUR, parseInstant } from './record.ts';
import { NO_WRAPPER, type Wrapper, wrapperOf } from './wrapper.ts';

/** GitHub Actions, Azure Pipelines and Jenkins wrap their own lines as they do dbt's. These end a step. */
const STEP_MARK = /^(?:##\[|\[Pipeline\] |Post job cleanup)/;
const DATED_STAMP =
  /\b(\d{4})[-/](\d\d)[-/](\d\d)(?:T|,? )(\d\d:\d\d:\d\d)(?:[.,]\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)?/;

/** One of dbt's lines with its line end, and the record that it starts, if any. */
export interface InnerLine {
  text: string;
  head: LineHead | null;
}

const headOf = (line: string, inConsole: boolean) => lineHead(`${line}\n`, 0, line.length, inConsole);

/** The midnight before dbt's UTC time of day, if the wrapper's stamp on that line leaves no doubt. */
function dayFrom(line: string, time: number): number | null {
  const [, year, month, date, clock, zone = ''] = DATED_STAMP.exec(line) ?? [];
  const stamped = parseInstant(`${year}-${month}-${date}T${clock}${zone}`);
  if (stamped === null) return null;
  const day = Math.round((stamped - time) / DAY) * DAY;
  const hoursAhead = (stamped - day - time) / HOUR;
  // A clock that is 10 to 12 hours behind UTC reads as one that is 14 to 12 hours ahead.
  return (zone ? Math.abs(hoursAhead) < 1 : hoursAhead > -9.75 && hoursAhead < 11.75) ? day : null;
}

/** Picks dbt's lines out of another program's log. */
export class Unwrapper {
  #wrapper: Wrapper | undefined;
  #startedAt: number | undefined;
  #isDbts = false;
  #hasStepEnded = false;

  get isAtWork(): boolean {
    return this.#wrapper !== undefined;
  }

  /** The lines that came before dbt started, as far as they are wrapped like its own. */
  opening(text: string): string {
    return text
      .split('\n')
      .flatMap((line) => this.#wrapper?.innerOf(line) ?? [])
      .join('\n');
  }

  /** Undefined until dbt has started. `inConsole` is as for `lineHead`. */
  linesIn(line: string, inConsole: boolean): InnerLine[] | undefined {
    const start = this.#startIn(line);
    if (start) [this.#wrapper, this.#startedAt] = [start.wrapper, start.time];
    if (!this.#wrapper) return undefined;

    const inner = this.#wrapper.innerOf(line);
    if (inner !== null) this.#isDbts = true;
    else if (!this.#isDbts || !this.#wrapper.isContinuation(line)) {
      // What stood before the first line was no wrapper, but a prompt or a terminal's control code.
      this.#isDbts &&= headOf(line, inConsole) !== null;
      if (!this.#isDbts) return [];
      this.#wrapper = NO_WRAPPER;
    }
    return (inner ?? line).split('\n').flatMap((text) => {
      const head = headOf(text, inConsole || start !== undefined);
      if (start && head && 'record' in head && head.record.layout === 'console')
        head.record.day = dayFrom(line, head.record.time);
      this.#hasStepEnded = !head && (this.#hasStepEnded || STEP_MARK.test(text));
      return this.#hasStepEnded ? [] : { text: `${text}\n`, head };
    });
  }

  #startIn(line: string): ReturnType<typeof wrapperOf> {
    const start = wrapperOf(line);
    // After a failure, Cosmos repeats all that dbt printed.
    if (!start || start.time === this.#startedAt) return undefined;
    const inner = this.#wrapper?.innerOf(line) ?? '';
    const isQuoted = headOf(inner, true) && startingTime(`${inner}\n`, 0) === undefined;
    return isQuoted ? undefined : start;
  }
}
