import { cleanText } from './clean-text.ts';
import { CLOSING_SECTIONS, resultLine } from './fusion-lines.ts';
import { textRecord } from './line-heads.ts';
import { DAY, LONGEST_RECORD, type LogRecord } from './record.ts';
import { STEP_MARK } from './unwrapper.ts';

/** Previews print `error: dbt1005: `. */
const PROBLEM = /^(?:\[(error|warning)\]:? |(error|warning): (?=dbt\d|\[))/;
const SECTION = new RegExp(String.raw`^={3,} (?:${CLOSING_SECTIONS}) ={3,}\s*$`);
/** These go on until dbt's next line. */
const BLOCK = /^(?:Test failed(?: \(\d|: )|Query executed on node | ?Debugging |suggestion: )/;
const ONE_LINE =
  /^ *(?:[├└]─|Loading|Using|Started|Finished|Parsing|Rendering|Running|Succeeded|Passed|Warned|Failed|Skipped|Compiled SQL|Writing runtime) /;
const OUTCOME = /^Finished '[^']+' (?:successfully|with \d)/;
const AFTER_OUTCOME = /^(?:Processed: \d|Summary: \d|={3,} End of Execution )/;

/** What a line that dbt's wording does not mark is taken for. */
type Unmarked = 'new record' | 'continuation' | 'foreign';

/** Cuts what dbt 2.0 printed into records. Only their wording tells where one ends, or that a line is not dbt's. */
export class FusionStream {
  /** Of the latest line that had a stamp. */
  instant: number | null = null;
  hasEnded = false;
  readonly #emit: (record: LogRecord) => void;
  #open: LogRecord | undefined;
  #unmarked: Unmarked = 'foreign';

  constructor(emit: (record: LogRecord) => void) {
    this.#emit = emit;
  }

  start(firstLine: string): void {
    this.hasEnded = false;
    this.#begin(firstLine, 'new record');
  }

  /** For a line without the wrapper. False if no record goes on. */
  takeContinuation(text: string): boolean {
    if (this.#unmarked === 'continuation') this.#continue(text);
    return this.#unmarked === 'continuation';
  }

  close(): void {
    if (this.#open) this.#emit({ ...this.#open, message: cleanText(this.#open.message) });
    this.#open = undefined;
    this.#unmarked = 'foreign';
  }

  /** False if the text is not dbt's. */
  take(text: string): boolean {
    const [marker, bracketed, level = bracketed] = PROBLEM.exec(text) ?? [];
    // Errors go to stderr, which a CI job may show after the summary.
    const mayBeProblem = !this.hasEnded || this.#unmarked !== 'foreign';
    const isInProblem = this.#open?.level === 'error' || this.#open?.level === 'warn';
    if (STEP_MARK.test(text)) this.#unmarked = 'foreign';
    else if (marker && mayBeProblem)
      this.#begin(text.slice(marker.length), 'continuation', level === 'error' ? 'error' : 'warn');
    else if (SECTION.test(text)) this.#begin(text, 'continuation');
    else if (OUTCOME.test(text)) this.#conclude(text);
    else if (this.hasEnded && AFTER_OUTCOME.test(text)) this.#continue(text);
    else if (!this.hasEnded && BLOCK.test(text)) this.#begin(text, 'continuation');
    else if (!this.hasEnded && (resultLine(text) || (!isInProblem && ONE_LINE.test(text))))
      this.#begin(text, 'new record');
    else if (this.#unmarked === 'continuation') this.#continue(text);
    else if (this.#unmarked === 'foreign') return false;
    // Lines of log() that follow each other stay together, since a secret may span them.
    else if (text.trim()) this.#begin(text, 'continuation');
    return !STEP_MARK.test(text);
  }

  #conclude(text: string): void {
    if (this.#open?.message.includes('= Execution Summary =')) this.#continue(text);
    else this.#begin(text, 'foreign');
    this.#unmarked = 'foreign';
    this.hasEnded = true;
  }

  #begin(message: string, unmarked: Unmarked, level = 'info'): void {
    this.close();
    const time = (this.instant ?? 0) % DAY;
    const day = this.instant === null ? null : this.instant - time;
    this.#open = textRecord('fusion_console', time, { day, level, message });
    this.#unmarked = unmarked;
  }

  #continue(text: string): void {
    if (!this.#open) return;
    if (this.#open.message.length > LONGEST_RECORD) this.#begin(text, this.#unmarked);
    else this.#open.message += `\n${text}`;
  }
}
