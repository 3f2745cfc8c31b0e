import { BATCH_SUMMARY, STAGE_FAILED } from './error-words.ts';
import type { LoggedResult, NodeBook } from './node-book.ts';
import { ownCopy } from './own-copy.ts';

export const SUMMARY_HEADING = /^(?:Failure|Warning|\[(?:ERROR|WARNING)\]:) in (\w+) (\S+) \(/;
/** Up to dbt 1.9 an error has no heading, and its own first line names the node. */
const ERROR_START = /^(?: {2})?(\w[\w ]{0,30} Error) in (\w+) (\S+) \(/;
const HOOK_ERROR = /^ {2}(\w+)\.(on-run-\w+)\.\d+ failed, error:/;

/** What follows a test's entry, after an empty line. */
const TRAILER = /^ {2}(?:compiled (?:code|SQL) at|See test failures)/i;
/** The entries of skipped nodes. */
const SKIP_REASON = /^(?:Skipping due to|\S+ skipped$|\w+ Error in \S+, caused by )/;

type Whereabouts = Pick<LoggedResult, 'slot' | 'seq' | 'thread'>;

/** dbt's closing summary repeats each failure by name. Without debug lines, nothing else says why a node failed. */
export class CoreSummary {
  readonly #nodes: NodeBook;
  #current: { result: LoggedResult; takesText: boolean } | undefined;
  #followsHeading = false;
  #followsGap = false;
  /** Older versions log each line of an error apart, and then an entry's start cannot be told. */
  #splitsErrors = false;
  /** The entries that name no failed node. */
  readonly #unclaimed: string[] = [];
  /** Where each stage of project hooks broke off. */
  readonly brokenStages = new Map<string, Whereabouts>();

  constructor(nodes: NodeBook) {
    this.#nodes = nodes;
  }

  /** The node that the line is about. Its result takes the text, if it has none. */
  slotOf(line: string): number | null {
    const message = line.replace(/^\[(?:ERROR|WARNING)\]: (?=Got \d)/, '');
    const [isHeading, type = '', name = ''] = SUMMARY_HEADING.exec(message) ?? [];
    if (isHeading) this.#begin(this.#nodes.failedByName(name) ?? this.#nodes.failedUnderAlias(type, name));
    else if (!this.#followsHeading || !message.startsWith(' ')) this.#beginUnheaded(message);
    this.#followsHeading = isHeading !== undefined;
    this.#followsGap = message === '';
    if (!this.#current) return null;

    const { result, takesText } = this.#current;
    if (result.message !== null && (message === '' || TRAILER.test(message))) {
      this.#current.takesText = false;
    } else if (takesText && message && !isHeading) {
      result.message = ownCopy(
        result.message === null ? message.trimStart() : `${result.message}\n${message}`,
      );
    }
    return result.slot;
  }

  /** `--fail-fast` gives its error before the run is over, and up to 1.7 no line ends `source freshness` before its errors. */
  earlySlotOf(message: string): number | null {
    const name = message.startsWith(' ')
      ? ERROR_START.exec(message)?.[3]
      : SUMMARY_HEADING.exec(message)?.[2];
    const hasFailed = name && this.#nodes.failedNames.has(name) && this.#nodes.failedByName(name);
    if (!this.#followsHeading && !hasFailed) return null;
    const slot = this.slotOf(message);
    if (!this.#followsHeading) this.#current = undefined;
    return slot;
  }

  /** Each error has an entry. So if those left over are as many as the errors without a text, and all alike, they are theirs. */
  finish(): void {
    const { failed } = this.#nodes;
    const unexplained = failed.filter(({ status, message }) => message === null && status.endsWith('error'));
    if (this.#splitsErrors || unexplained.length === 0) return;
    const texts = this.#unclaimed.filter((text) => !failed.some(({ message }) => message?.endsWith(text)));
    if (texts.length === unexplained.length && new Set(texts).size === 1)
      for (const result of unexplained) result.message = texts[0] ?? null;
  }

  #beginUnheaded(message: string): void {
    const nodes = this.#nodes;
    const [, kind, type = '', name = ''] = ERROR_START.exec(message) ?? [];
    const [, home, stage] = HOOK_ERROR.exec(message) ?? [];
    const brokenStage = STAGE_FAILED.exec(message)?.[1];
    if (kind) {
      // A compilation error may name an ephemeral model, which has no result.
      const isOwn = kind !== 'Compilation Error';
      this.#splitsErrors ||= !message.startsWith(' ');
      this.#claim(
        message,
        nodes.failedByName(name) ?? (isOwn ? nodes.failedUnderAlias(type, name) : undefined),
      );
    } else if (stage) this.#begin(nodes.failedHook(`${home}-${stage}-`));
    else if (brokenStage) this.#begin(this.#hookThatBroke(brokenStage));
    else if (this.#followsGap && !this.#splitsErrors && /^ {2}\S/.test(message) && !TRAILER.test(message))
      this.#claim(message, undefined);
    else if (!/^(?:$| {2}|Got \d)/.test(message)) this.#current = undefined;
  }

  #claim(entry: string, named: LoggedResult | undefined): void {
    const text = entry.trim();
    const result = named ?? this.#nodes.failedWith(text);
    this.#begin(result);
    if (!result && !BATCH_SUMMARY.test(text) && !SKIP_REASON.test(text)) this.#unclaimed.push(ownCopy(text));
  }

  /** A hook whose Jinja fails is named by no line. */
  #hookThatBroke(stage: string): LoggedResult | undefined {
    const where = this.brokenStages.get(stage);
    if (!where) return undefined;
    if (this.#nodes.names[where.slot] === null) this.#nodes.rename(where.slot, `operation ${stage}`);
    const result = { ...where, status: 'error', message: null, failures: null, durationSeconds: null };
    this.#nodes.addResult(result);
    return result;
  }

  #begin(result: LoggedResult | undefined): void {
    this.#current = result && { result, takesText: result.message === null };
  }
}
