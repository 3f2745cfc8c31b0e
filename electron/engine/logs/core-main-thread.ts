import type { Phase } from '../../../shared/contract/logs.ts';
import { skipsParsing } from './commands.ts';
import { CUT_SHORT, isBareDone, NODES_FINISHED, PARSED, TOTALS } from './core-milestones.ts';
import type { ProgressLine } from './core-progress.ts';
import { CoreSummary, SUMMARY_HEADING } from './core-summary.ts';
import type { InvocationState, Placement } from './dialect.ts';
import { HookIds } from './hook-ids.ts';
import { ownCopy } from './own-copy.ts';
import { FIRST_WORDS, type LogRecord } from './record.ts';

const STARTING = new RegExp(
  `^(?:${FIRST_WORDS}|running dbt with|Tracking:|Sending event|Registered adapter)`,
);
const PARSING =
  /^(?:checksum:|Partial pars|Unable to do partial|Parsing \S+\.sql$|Got an exception|Delegating parse to |1[67]\d\d: )/;

/** `show --inline-direct` and, before 1.5, `run-operation` go to work without saying what they found. */
const OPERATING = /^Acquiring new \w+ connection .(?:macro_|show'$)/;
const FINISHING = new RegExp(
  `^(?:Command (?:end result|\`)|Resource report|Flushing usage)|${CUT_SHORT.source}|${NODES_FINISHED.source}|${TOTALS.source}`,
);
const CLOSING = /^Connection '.*' was (?:properly closed|left open)/;
const FATAL = /^(?:\[ERROR\]: )?Encountered an error(?: while [^:\n]*)?:?\s*/;
/** dbt logs the errors of `--use-v2-parser` and of `--inline` SQL as they come, and its own only points at them. */
const PARSER_FAILED = /^ *v2 parser failed \(exit|Error parsing inline query$/m;
/** Older versions, such as 1.9, put no tag before an error. */
const PARSE_ERROR = /^(?:\[ERROR\]: |(?=Error while parsing node: ))/;
const HOOK_COMPILED = /^(?:Writing injected SQL for node "|Compiling )(operation\.[^"\n]+)/;
const STAGE_BROKE = /^Database error while running (on-run-\w+)$/;
/** dbt's own lines around project hooks, as opposed to what a hook's Jinja causes. */
const ROUTINE =
  /^(?:$|Using \w+ connection|Acquiring new|Re-using an|Opening a new|On \S+: (?:BEGIN|COMMIT|ROLLBACK|Close)$|SQL status|Sending event|Wrote artifact|Failed to rollback|Concurrency:|Running \d+ on-run)/;
/** Postgres and Redshift finish listing relations on the connection that the hooks then use. */
const LISTS_DEPENDENCIES = /^On master: (?=[\s\S]*\bdependent_name\b)[\s\S]*\breferenced_name\b/;

/** Follows the invocation through its phases, and places the events that belong to no node's thread. */
export class CoreMainThread {
  phase: Phase;
  readonly #state: InvocationState;
  readonly #hookIds = new HookIds();
  /** A hook's Jinja runs before any line names the hook, so its slot is named afterwards. */
  #hookSlot: number | null = null;
  readonly #summary: CoreSummary;
  #awaitsErrorText = false;
  readonly #parseErrors: string[] = [];
  /** After Ctrl+C dbt prints its summary, though the run was not done. */
  #isInterrupted = false;
  /** dbt closes its connections before it reports a fatal error, which belongs to the phase before that. */
  #workedIn: Phase;

  constructor(state: InvocationState, fromStart: boolean) {
    this.#state = state;
    this.#summary = new CoreSummary(state.nodes);
    this.phase = fromStart ? 'start' : 'run';
    this.#workedIn = this.phase;
  }

  nodeStarted(): void {
    this.phase = 'run';
    this.#workedIn = 'run';
    this.#hookSlot = null;
  }

  place(record: LogRecord, seq: number, hookLine: ProgressLine | null): Placement {
    const { message } = record;
    const { facts } = this.#state;
    if (this.#awaitsErrorText && facts.error) {
      // Before 1.0 the message is a record of its own.
      facts.error.message = ownCopy(message);
      this.#awaitsErrorText = false;
      return { phase: facts.error.phase, slot: null };
    }
    // A log of only errors has no other sign of the end.
    if (facts.dbtVersion === null && SUMMARY_HEADING.test(message)) this.phase = 'finish';
    const phase = this.#advance(message);
    this.#isInterrupted ||= CUT_SHORT.test(message);
    const isDone = TOTALS.test(message) || isBareDone(message, facts.command);
    if (this.phase !== 'finish' || (isDone && !this.#isInterrupted)) this.#workedIn = this.phase;
    if (FATAL.test(message) && record.level !== 'info' && record.level !== 'debug') {
      const relayed = PARSER_FAILED.test(message) ? this.#parseErrors.join('\n') : '';
      const text = relayed || ownCopy(message.replace(FATAL, ''));
      this.#awaitsErrorText = text === '' && facts.error === null;
      facts.error ??= { message: text, phase: this.#workedIn, seq };
      this.phase = 'finish';
    } else if (phase === 'parse' && PARSE_ERROR.test(message))
      this.#parseErrors.push(ownCopy(message.replace(PARSE_ERROR, '')));
    const repeated = phase === 'run' ? this.#summary.earlySlotOf(message) : null;
    if (repeated !== null) return { phase: 'finish', slot: repeated };
    if (phase === 'run') return { phase, slot: this.#hook(record, seq, hookLine) };
    return { phase, slot: phase === 'finish' ? this.#summary.slotOf(message) : null };
  }

  finish(): void {
    this.#summary.finish();
  }

  /** Moves on as the message demands, and gives the message's own phase. */
  #advance(message: string): Phase {
    if (PARSING.test(message) && this.phase !== 'finish' && this.#state.nodes.names.length === 0) {
      this.phase = 'parse';
    } else if (
      FINISHING.test(message) ||
      (this.phase === 'run' && (CLOSING.test(message) || isBareDone(message, this.#state.facts.command)))
    )
      this.phase = 'finish';
    else if (message === 'Building catalog' || (this.phase === 'parse' && OPERATING.test(message)))
      this.phase = 'run';

    if (this.phase === 'start' && skipsParsing(this.#state.facts.command)) {
      if (!STARTING.test(message)) this.phase = 'run';
    } else if (this.phase === 'start' && message.startsWith('Registered adapter')) {
      // dbt writes no line when parsing starts; this is the last one before it.
      this.phase = 'parse';
      return 'start';
    } else if ((this.phase === 'start' || this.phase === 'parse') && PARSED.test(message)) {
      this.phase = 'run';
      return 'parse';
    }
    return this.phase;
  }

  #hook(record: LogRecord, seq: number, line: ProgressLine | null): number | null {
    const { nodes } = this.#state;
    if (record.thread?.startsWith('ThreadPool')) return null;
    const compiled = HOOK_COMPILED.exec(record.message)?.[1];
    const numbered = line && this.#hookIds.of(line.label);
    let slot = this.#hookSlot;
    const name = slot === null ? undefined : nodes.names[slot];
    if (compiled || line) {
      if (slot === null || (compiled && name && name !== compiled)) slot = nodes.unnamedSlot();
      if (compiled || !name) nodes.rename(slot, compiled ?? numbered ?? '');
    } else if (!name && (record.message === '' || record.message.startsWith('Concurrency'))) slot = null;
    else if (slot === null && !ROUTINE.test(record.message) && !LISTS_DEPENDENCIES.test(record.message))
      slot = nodes.unnamedSlot();

    const brokenStage = STAGE_BROKE.exec(record.message)?.[1];
    if (brokenStage && slot !== null)
      this.#summary.brokenStages.set(brokenStage, { slot, seq, thread: record.thread });
    this.#hookSlot = line?.status || brokenStage ? null : slot;
    if (line?.status && slot !== null) {
      const { status, response: message, failures, durationSeconds } = line;
      nodes.addResult({ slot, seq, status, message, failures, durationSeconds, thread: record.thread });
    }
    return slot;
  }
}
