import { cleanText } from './clean-text.ts';
import { fusionStartAt, OPENING_LINES, printedOn } from './fusion-start.ts';
import { FusionStream } from './fusion-stream.ts';
import { LONGEST_RECORD, type LogRecord } from './record.ts';
import type { RecordSink } from './record-splitter.ts';
import { stampedInstant } from './stamped-day.ts';
import { membersOf, type Wrapper } from './wrapper.ts';

/** After its stamp, GitLab numbers a line's source and marks its stream with O or E. */
const GITLAB_STDERR = /(?<=^\S{20,40}Z [\da-f]{2})E/;

/** A stamp in dbt's own text is not the line's. */
function instantOf(line: string, printed: string): number | null {
  const members = Object.values(line.startsWith('{') ? membersOf(line) : {}).filter(
    (member) => typeof member === 'string',
  );
  if (members.length === 0) return stampedInstant(cleanText(line).slice(0, -printed.length || undefined));
  return stampedInstant(members.filter((member) => /^[\d-]{10}[T ][\d:.,+Z-]+$/.test(member)).join(' '));
}

/** Picks dbt 2.0's lines out of a console. */
export class FusionConsole {
  readonly #sink: RecordSink;
  #unfinishedLine = '';
  #ahead: string[] = [];
  #wrapper: Wrapper | undefined;
  #foreign = '';
  /** Those of stderr wait for the end of the record that they interrupted. */
  readonly #waiting: LogRecord[] = [];
  readonly #stdout = new FusionStream((record) => {
    for (const next of [record, ...this.#waiting.splice(0)]) this.#sink.record(next);
  });
  readonly #stderr = new FusionStream((record) => this.#waiting.push({ ...record, isApart: true }));
  /** Another program has printed since dbt's summary. */
  #isOver = false;

  constructor(sink: RecordSink) {
    this.#sink = sink;
  }

  push(chunk: string): void {
    const lines = (this.#unfinishedLine + chunk).split('\n');
    const isEndless = (lines.at(-1)?.length ?? 0) > LONGEST_RECORD;
    this.#unfinishedLine = isEndless ? '' : (lines.pop() ?? '');
    this.#readAllBut(OPENING_LINES, lines);
  }

  end(): void {
    this.#readAllBut(0, [this.#unfinishedLine]);
    this.#lookThroughForeign();
    this.#stderr.close();
    this.#stdout.close();
  }

  #readAllBut(kept: number, more: string[]): void {
    const lines = this.#ahead.concat(more);
    const count = Math.max(0, lines.length - kept);
    for (const [index, line] of lines.slice(0, count).entries())
      this.#read(line, fusionStartAt(lines, index));
    this.#ahead = lines.slice(count);
  }

  #read(line: string, started: Wrapper | undefined): void {
    this.#wrapper = started ?? this.#wrapper;
    const stdout = this.#stdout;
    const printed = this.#wrapper ? printedOn(line, this.#wrapper) : null;
    if (printed === null && this.#takeStderr(line)) return;
    this.#stderr.close();
    if (started) [this.#isOver, stdout.instant] = [false, null];
    if (printed !== null && (started || stdout.instant !== null))
      stdout.instant = instantOf(line, printed) ?? stdout.instant;

    if (started) stdout.start(printed?.trim() ?? '');
    else if (printed !== null) {
      for (const text of printed.split('\n')) if (!stdout.take(text)) this.#passOver(text);
    } else if (!(this.#wrapper?.isContinuation(line) && stdout.takeContinuation(line))) this.#passOver(line);
  }

  #takeStderr(line: string): boolean {
    if (!this.#wrapper || this.#isOver) return false;
    const printed = printedOn(line.replace(GITLAB_STDERR, 'O'), this.#wrapper);
    if (printed === null) return false;
    this.#stderr.instant = instantOf(line, printed);
    if (!this.#stderr.take(printed)) this.#holdForeign(printed);
    return true;
  }

  #passOver(text: string): void {
    this.#isOver ||= this.#stdout.hasEnded && text.trim() !== '';
    this.#holdForeign(text);
  }

  #holdForeign(text: string): void {
    this.#foreign += `${text}\n`;
    if (this.#foreign.length > LONGEST_RECORD) this.#lookThroughForeign();
  }

  #lookThroughForeign(): void {
    if (this.#foreign) this.#sink.lookThrough(cleanText(this.#foreign));
    this.#foreign = '';
  }
}
