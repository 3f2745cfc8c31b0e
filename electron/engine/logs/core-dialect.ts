import { bareName, isUniqueId, POINTER, typeOf } from '../../../shared/node-names.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import { type BatchLine, batchLine, StrayBatchErrors } from './core-batches.ts';
import { CoreFacts } from './core-facts.ts';
import { CoreMainThread } from './core-main-thread.ts';
import { type ProgressLine, progressLine } from './core-progress.ts';
import { ON_CONNECTION, trackStatement } from './core-statements.ts';
import { type NodeTrace, unnumberedOutcome } from './core-unnumbered.ts';
import type { Dialect, InvocationState, Placement } from './dialect.ts';
import { NODE_ERROR, OVERLOAD_ERROR } from './error-words.ts';
import { ownCopy } from './own-copy.ts';
import type { LogRecord } from './record.ts';

/** A node from its start to its end. */
interface Lane extends Placement, NodeTrace {
  slot: number;
  id: string | null;
  compiled: boolean;
  /** "3 of 9", once its start line has been seen. */
  number: string | null;
  /** As its start line calls it. */
  label: string | null;
  /** Its error is that of the first. */
  failedBatches: string[];
  /** Each batch of a microbatch model begins and finishes within it, under its id. */
  unfinished: number;
}

const NODE_LINE =
  /^(Began running|Began compiling|Began executing|Finished running|Writing injected SQL for|Writing runtime (?:sql|SQL) for) node "?([^"\n]+)/;

/** The view that points at a model's latest version is part of that model's work. */
const POINTER_END = new RegExp(`${POINTER}$`);
const OPERATION_ERROR = /^(?:\[ERROR\]: )?Encountered an error while running operation: /;

/** Python dbt, from 0.19 on, in text and as JSON. A thread works on one node at a time. */
export class CoreDialect implements Dialect {
  readonly #state: InvocationState;
  readonly #facts: CoreFacts;
  readonly #main: CoreMainThread;
  readonly #byThread = new Map<string, Lane>();
  readonly #phaseByThread = new Map<string | null, Lane['phase']>();
  readonly #open = new Map<number, Lane>();
  readonly #strayErrors = new StrayBatchErrors();
  #mainThread: string | null = 'MainThread';

  constructor(state: InvocationState, fromStart: boolean) {
    this.#state = state;
    this.#facts = new CoreFacts(state.facts);
    this.#main = new CoreMainThread(state, fromStart);
  }

  place(record: LogRecord, seq: number, clock: number): Placement {
    const { message } = record;
    // Snowflake runs dbt on a thread of another name.
    if (message.startsWith('Running with dbt=')) this.#mainThread = record.thread;
    this.#facts.read(message);
    const first = message.charCodeAt(0);
    const progress = first >= 0x31 && first <= 0x39 ? progressLine(message) : null;
    const connection = record.level === 'info' ? undefined : ON_CONNECTION.exec(message)?.[1];

    const lane = progress?.isHook ? undefined : this.#laneOf(record, seq, progress, connection);
    this.#strayErrors.read(message, !lane);
    if (lane || this.#open.size > 0) this.#facts.nodeAtWork();
    const placement = lane
      ? this.#within(lane, record)
      : this.#main.place(record, seq, progress?.isHook ? progress : null);
    trackStatement(this.#state.statements, record, seq, clock, connection);
    return placement;
  }

  finish(): void {
    this.#main.finish();
    const results = [...this.#state.nodes.results.values()];
    // dbt-state words a test that it spared alike under both statuses, of which a setting chooses one for the run.
    if (this.#facts.countsReused)
      for (const result of results) if (result.message === 'PASS (NO-OP)') result.status = 'reused';
    this.#facts.finish(results.some(({ status }) => hasFailed(status)));
  }

  /** Batches that run at once are one node, and each is in a phase of its own. */
  #within(lane: Lane, { thread }: LogRecord): Placement {
    const phase = lane.unfinished > 1 ? this.#phaseByThread.get(thread) : undefined;
    return phase ? { slot: lane.slot, phase } : lane;
  }

  #laneOf(
    record: LogRecord,
    seq: number,
    progress: ProgressLine | null,
    connection?: string,
  ): Lane | undefined {
    const marked = NODE_LINE.exec(record.message);
    if (marked?.[1] && marked[2])
      return this.#mark(record, seq, marked[1], marked[2].replace(POINTER_END, ''));

    let lane = record.thread === null ? undefined : this.#byThread.get(record.thread);
    if (progress) return this.#progress(lane, record, seq, progress);

    const named = connection && isUniqueId(connection) ? connection : record.data?.nodeId;
    if (
      !lane &&
      named &&
      this.#isWorker(record) &&
      this.#main.phase === 'run' &&
      !named.startsWith('operation.')
    ) {
      // The log starts inside this node, it has no threads, or a microbatch runs on a thread of its own.
      lane = this.#openLane(record, named, 'run');
    }
    const batch = batchLine(record.message);
    if (!lane && batch) lane = [...this.#open.values()].find(({ label }) => label === batch.label);
    if (!lane && record.thread === null) lane = this.#onlyLaneFor(record.message);
    if (!lane) return undefined;

    if (batch?.hasFailed) this.#batchFailed(lane, batch);
    else if (NODE_ERROR.test(record.message) && lane.failedBatches.length === 0) lane.error = record.message;
    else if (OPERATION_ERROR.test(record.message)) lane.error = record.message.replace(OPERATION_ERROR, '');
    // 0.x has no line for the start of execution; it follows the compile step's timing.
    if (record.layout === 'legacy' && record.message === 'finished collecting timing info') {
      const before = { ...lane };
      if (lane.compiled || /^(seed|snapshot|source)\./.test(lane.id ?? '')) lane.phase = 'run';
      return before;
    }
    return lane;
  }

  #batchFailed(lane: Lane, { name }: BatchLine): void {
    const stray = this.#strayErrors.take();
    if (lane.failedBatches.length === 0) lane.error ??= stray;
    lane.failedBatches.push(ownCopy(name));
  }

  #onlyLaneFor(message: string): Lane | undefined {
    if (this.#open.size === 1) return this.#open.values().next().value;
    const name = OVERLOAD_ERROR.exec(message)?.[1];
    if (!name) return undefined;
    const nameOf = ({ slot }: Lane) => this.#state.nodes.names[slot] ?? '';
    const functions = [...this.#open.values()].filter((lane) => typeOf(nameOf(lane)) === 'function');
    // A function's label has its alias.
    return functions.length === 1 ? functions[0] : functions.find((lane) => bareName(nameOf(lane)) === name);
  }

  #isWorker({ thread }: LogRecord): boolean {
    return thread === null || (thread !== this.#mainThread && !thread.startsWith('ThreadPool'));
  }

  #openLane(record: LogRecord, name: string, phase: Lane['phase']): Lane {
    const id = isUniqueId(name) ? name : null;
    // A JSON line has the id even where no debug line gives it, as for the nodes that a failed hook keeps from starting.
    const slot = this.#state.nodes.slotOf(id ?? record.data?.nodeId ?? name);
    const lane = this.#open.get(slot) ?? {
      slot,
      id,
      phase,
      compiled: false,
      executed: false,
      wroteRunSql: false,
      error: null,
      number: null,
      label: null,
      failedBatches: [],
      unfinished: 0,
    };
    this.#open.set(slot, lane);
    if (record.thread !== null) this.#byThread.set(record.thread, lane);
    this.#main.nodeStarted();
    return lane;
  }

  #closeLane(lane: Lane): void {
    this.#open.delete(lane.slot);
    for (const [thread, other] of this.#byThread) if (other === lane) this.#byThread.delete(thread);
  }

  #mark(record: LogRecord, seq: number, marker: string, id: string): Lane | undefined {
    if (marker.startsWith('Writing injected')) {
      // Also logged for the ephemeral models that a node pulls in, so it starts nothing.
      const own = [...this.#open.values()].find((open) => open.id === id);
      if (own) own.compiled = true;
      return (record.thread === null ? undefined : this.#byThread.get(record.thread)) ?? own;
    }
    const labelled = record.thread === null ? undefined : this.#byThread.get(record.thread);
    if (labelled?.id === null) {
      // The log was cut between this node's first line and its numbered one.
      labelled.id = id;
      this.#state.nodes.rename(labelled.slot, id);
    }
    const isCompiling = marker === 'Began running' || marker === 'Began compiling';
    const lane = this.#openLane(record, id, isCompiling ? 'compile' : 'run');
    if (marker === 'Began running') lane.unfinished++;
    lane.executed ||= marker === 'Began executing';
    lane.wroteRunSql ||= marker.startsWith('Writing runtime');
    if (marker === 'Finished running') this.#finishWork(lane, record, seq);
    else {
      lane.phase = isCompiling ? 'compile' : 'run';
      this.#phaseByThread.set(record.thread, lane.phase);
    }
    return lane;
  }

  #finishWork(lane: Lane, { thread, data }: LogRecord, seq: number): void {
    const { nodes, facts } = this.#state;
    const { slot } = lane;
    // After a batch its model goes on executing, even if that batch never did.
    if (--lane.unfinished > 0) lane.phase = 'run';
    else this.#closeLane(lane);
    // Without threads, a node's error may have gone unnoticed.
    const outcome = thread !== null && !nodes.results.has(slot) && unnumberedOutcome(facts.command, lane);
    if (outcome) nodes.addResult({ ...outcome, slot, seq, thread, failures: null, durationSeconds: null });
    const result = nodes.results.get(slot);
    if (result && data?.status) result.status = data.status;
  }

  #progress(own: Lane | undefined, record: LogRecord, seq: number, line: ProgressLine): Lane {
    const lane = own ?? this.#laneWithoutThread(line) ?? this.#openLane(record, line.label, 'run');
    lane.number = line.number;
    lane.label ??= line.label;
    if (line.status === null) return lane;

    const { status, failures, durationSeconds } = line;
    if (status === 'success') this.#state.facts.lostBatches.push(...lane.failedBatches);
    const message = line.response ?? lane.error;
    this.#state.nodes.addResult({
      slot: lane.slot,
      seq,
      status,
      message,
      failures,
      durationSeconds,
      thread: record.thread,
    });
    // Without debug lines, nothing else ends the node.
    if (lane.id === null) this.#closeLane(lane);
    return lane;
  }

  #laneWithoutThread({ number, label }: ProgressLine): Lane | undefined {
    const open = [...this.#open.values()];
    const isNamesake = (lane: Lane) => lane.number === null && bareName(lane.id ?? '') === bareName(label);
    return open.find((lane) => lane.number === number) ?? open.find(isNamesake);
  }
}
