import { createHash } from 'node:crypto';
import type { Phase } from '../../../shared/contract/logs.ts';
import { asMaskedForIds, maskedAsInFormat1 } from '../secrets/mask.ts';
import { LogClock } from './clock.ts';
import { CoreDialect } from './core-dialect.ts';
import { SUMMARY_HEADING } from './core-summary.ts';
import type { Dialect, InvocationState, LogFacts } from './dialect.ts';
import { FusionDialect } from './fusion-dialect.ts';
import { type LoggedResult, NodeBook } from './node-book.ts';
import { SingleLines } from './overlaps.ts';
import { ownCopy } from './own-copy.ts';
import { OwnWork } from './own-work.ts';
import {
  type Banner,
  HOUR,
  isConsole,
  isFromJinja,
  isUntimed,
  type Layout,
  type LogRecord,
  SECOND,
} from './record.ts';
import { type LoggedStatement, StatementTracker } from './statements.ts';

export interface LoggedEvent {
  seq: number;
  clock: number;
  level: string | null;
  thread: string | null;
  phase: Phase;
  slot: number | null;
  message: string;
  /** Set if the log itself says that `log()` or `print()` wrote it. */
  jinja: true | undefined;
}

/** Takes one invocation's rows as they are read; a log can be far too large to hold. */
export interface InvocationSink {
  event(event: LoggedEvent): void;
  statement(statement: LoggedStatement): void;
}

export interface LoggedInvocation extends Omit<LogFacts, 'trackedIds' | 'elapsedSeconds'> {
  invocationId: string | null;
  /** The same for every copy that starts where this one does. */
  fingerprint: string;
  layout: Layout;
  /** False for the rest of an invocation whose start was rotated or cut away. */
  hasStart: boolean;
  dated: boolean;
  firstClock: number;
  lastClock: number;
  /** Of the parse phase's last event. */
  parsedClock: number | null;
  /** Clocks from here on are an hour ahead, because daylight saving time began. */
  skippedHourAt: number | null;
  eventCount: number;
  nodeNames: (string | null)[];
  results: LoggedResult[];
  singleLines: SingleLines;
  hasStrayLine: boolean;
}

/** Reads the records of one invocation. */
export class Invocation {
  readonly layout: Layout;
  readonly id: string | null;
  hasStart: boolean;
  eventCount = 0;
  /** A log of only warnings and errors marks no start, so a node's line after the closing list of failures is one. */
  awaitsSuccessor = false;
  #hasOnlyFaults = true;
  readonly #sink: InvocationSink;
  readonly #clock = new LogClock();
  readonly #state: InvocationState;
  readonly #fingerprint = createHash('sha256');
  readonly #singleLines = new SingleLines();
  readonly #ownWork = new OwnWork();
  #parsedClock: number | null = null;
  #dialect: Dialect | undefined;

  constructor(layout: Layout, id: string | null, hasStart: boolean, sink: InvocationSink, banner?: Banner) {
    this.layout = layout;
    this.id = ownCopy(id);
    this.hasStart = hasStart;
    this.#sink = sink;
    if (banner) this.#clock.start(banner.time, banner.day);
    this.#state = {
      nodes: new NodeBook(),
      statements: new StatementTracker(sink.statement),
      facts: {
        dbtVersion: null,
        command: null,
        commandLine: null,
        options: null,
        vars: null,
        adapter: null,
        target: null,
        status: null,
        error: null,
        lostBatches: [],
        elapsedSeconds: null,
        trackedIds: new Set(),
      },
    };
  }

  get facts(): LogFacts {
    return this.#state.facts;
  }

  add(record: LogRecord): void {
    const { level, thread, message } = record;
    const seq = this.eventCount++;
    const clock = this.#clock.read(record);
    this.#dialect ??= this.#chooseDialect(record);
    // Text copied from a terminal has spaces at the ends of its lines.
    const trimmed =
      message.endsWith(' ') && !message.endsWith(': ') ? { ...record, message: message.trimEnd() } : record;
    const knownNodes = this.#state.nodes.names.length;
    const { phase, slot } = this.#dialect.place(trimmed, seq, clock);
    this.#hasOnlyFaults &&= level === 'warn' || level === 'error';
    this.awaitsSuccessor = this.#hasOnlyFaults && (this.awaitsSuccessor || SUMMARY_HEADING.test(message));
    if (phase === 'parse') this.#parsedClock = clock;
    if (this.layout === 'core' || this.layout === 'console') this.#ownWork.read(trimmed.message, clock);
    if (slot === null) this.#singleLines.read(message, clock);
    else if (slot >= knownNodes && this.layout === 'core' && (this.facts.status || this.#singleLines.isDone))
      this.#singleLines.worksAfterEnd = true;
    this.#sink.event({
      seq,
      clock,
      level,
      thread,
      phase,
      slot,
      message,
      jinja: isFromJinja(record.data) || undefined,
    });

    // A console's first line is the same every day that a scheduler starts dbt on the same second.
    if ((seq > 0 && !isConsole(this.layout)) || record.isApart) return;
    const hashedClock = isConsole(this.layout) ? clock - this.#clock.firstMidnight : clock;
    const text = maskedAsInFormat1(record.asWritten ?? message);
    this.#fingerprint.update(`${hashedClock} ${level} ${thread} ${asMaskedForIds(text)}\0`);
  }

  finish(): LoggedInvocation {
    this.#dialect?.finish();
    this.#state.statements.finish();
    const { trackedIds, elapsedSeconds, ...facts } = this.#state.facts;
    const [trackedId = null, anotherId] = trackedIds;
    const skippedHourAt = this.#clock.skippedHourAt(elapsedSeconds);
    const { dated } = this.#clock;
    const last = isUntimed({ layout: this.layout, dated })
      ? Math.round((elapsedSeconds ?? 0) * SECOND)
      : this.#clock.last;
    return {
      ...facts,
      // An RPC server's log holds the ids of many requests.
      invocationId: this.id ?? (anotherId ? null : trackedId),
      fingerprint: this.#fingerprint.digest('hex'),
      layout: this.layout,
      hasStart: this.hasStart,
      dated,
      firstClock: this.#clock.first ?? 0,
      lastClock: last - (skippedHourAt === null ? 0 : HOUR),
      parsedClock: this.#parsedClock,
      skippedHourAt,
      eventCount: this.eventCount,
      nodeNames: this.#state.nodes.names,
      results: [...this.#state.nodes.results.values()],
      singleLines: this.#singleLines,
      hasStrayLine: this.hasStart && this.#ownWork.hasStrayLine,
    };
  }

  #chooseDialect({ thread, message }: LogRecord): Dialect {
    const isFusionJson = thread?.startsWith('tokio') || /^Running with dbt(-\w+=|=2)/.test(message);
    const isFusion =
      this.layout === 'json' ? isFusionJson : ['fusion', 'fusion_console', 'query_log'].includes(this.layout);
    if (!isFusion) return new CoreDialect(this.#state, this.hasStart);
    return new FusionDialect(this.#state, this.hasStart, this.layout === 'fusion_console');
  }
}
