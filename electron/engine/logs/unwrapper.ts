import { type LineHead, lineHead, startingTime } from './line-heads.ts';
import { stampedDay } from './stamped-day.ts';
import { NO_WRAPPER, type Wrapper, wrapperOf } from './wrapper.ts';

/** GitHub Actions, Azure Pipelines and Jenkins wrap their own lines as they do dbt's. These end a step. */
const STEP_MARK = /^(?:##\[|\[Pipeline\] |Post job cleanup)/;

/** One of dbt's lines with its line end, and the record that it starts, if any. */
export interface InnerLine {
  text: string;
  head: LineHead | null;
}

const headOf = (line: string, inConsole: boolean) => lineHead(`${line}\n`, 0, line.length, inConsole);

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
        head.record.day = stampedDay(line, head.record.time);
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
