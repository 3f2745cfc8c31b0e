import type { Phase } from '../../../shared/contract/logs.ts';
import type { NodeBook } from './node-book.ts';
import type { LogRecord } from './record.ts';
import type { RunOptions } from './run-options.ts';
import type { StatementTracker } from './statements.ts';

/** What an invocation's log says about the invocation as a whole. */
export interface LogFacts {
  dbtVersion: string | null;
  command: string | null;
  commandLine: string | null;
  options: RunOptions | null;
  /** `--vars` as JSON, which dbt logs even where it logs no other option. */
  vars: string | null;
  adapter: string | null;
  target: string | null;
  status: 'success' | 'error' | null;
  /** The error that stopped dbt outside any node. */
  error: { message: string; phase: Phase; seq: number } | null;
  /** Failed batches of models that dbt went on to call a success, as 1.9.4 does when a batch does not compile. */
  lostBatches: string[];
  elapsedSeconds: number | null;
  /** Invocation ids seen in usage tracking lines, the only place where a 0.x log has one. */
  trackedIds: Set<string>;
}

export interface InvocationState {
  facts: LogFacts;
  nodes: NodeBook;
  statements: StatementTracker;
}

export interface Placement {
  phase: Phase;
  slot: number | null;
}

/** Reads one engine's messages in order, and says of each where in the run it belongs. */
export interface Dialect {
  place(record: LogRecord, seq: number, clock: number): Placement;
  /** Called after the last record. */
  finish(): void;
}
