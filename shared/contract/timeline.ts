import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Graph } from '../graph.ts';
import type { LogEvent, Phase } from './logs.ts';

// Every time here is in milliseconds, on the clock of the run's log events.

export interface Interval {
  from: number;
  to: number;
}

/** A stretch of the run as a whole. Nodes compile and run within `run`. */
export interface Stage extends Interval {
  phase: Exclude<Phase, 'compile'>;
}

/** One lane's work on one node. */
export interface Span extends Interval {
  /** Null if the archive cannot tell compile from run. */
  phase: 'compile' | 'run' | null;
  lane: number;
}

/** A node's part in a run. */
export interface Task {
  node: string;
  status: string | null;
  /** Empty if the archive gives it no time. */
  spans: Span[];
  /** The log stops while it is at work, so its last span runs to the end. */
  isCutOff: boolean;
  /** dbt's own figure. */
  seconds: number | null;
  /** Its figures for the two steps, which leave out the thread's own work around them. */
  steps: { compile: number | null; run: number | null };
  /** The median of `seconds` in the nearest runs of the same project and target. */
  usual: { seconds: number; runs: number } | null;
  /** When each of its statements was sent and answered, in turn. */
  waits: number[];
}

export interface Timeline extends Interval {
  stages: Stage[];
  /** The first is the main thread, which parses and runs the project's hooks. */
  lanes: string[];
  /** The archive names no threads, so nodes were packed into as few lanes as hold them. */
  lanesAreInferred: boolean;
  /** How many threads dbt said that it would use. */
  threads: number | null;
  /** A console's clock counts whole seconds. */
  isCoarse: boolean;
  /** In the order in which they started. */
  tasks: Task[];
  /** The longest chain of nodes that had to wait for one another. Null without a manifest or timed nodes. */
  criticalPath: { nodes: string[]; seconds: number } | null;
}

export interface FileWrite {
  clock: number;
  /** Below `target/`. Folders that the archive does not name are an ellipsis. */
  path: string;
  node: string | null;
  /** No log line records it; it follows from how dbt works. */
  isInferred: boolean;
}

export interface TimedStatement {
  seq: number;
  clock: number | null;
  sql: string;
  /** Always inferred, but for `compile`: dbt's log marks neither hooks nor a node's main statement. */
  role: 'compile' | 'pre-hook' | 'main' | 'post-hook' | null;
  seconds: number | null;
  response: string | null;
  queryId: string | null;
  /** The id is that of the node's result, whose response this statement shares. */
  queryIdIsInferred: boolean;
}

export interface NodeStatements {
  statements: TimedStatement[];
  /** Hooks in the node's config that match none of them. */
  otherHooks: { role: 'pre-hook' | 'post-hook'; sql: string }[];
}

const run = z.object({ runId: z.string() });
const moment = run.extend({ clock: z.number(), withDebug: z.boolean() });

export const timelineContract = {
  /** Null if the archive records no time at all. */
  get: oc.input(run).output(type<Timeline | null>()),
  /** The graph of the manifest that describes the run. */
  graph: oc.input(run).output(type<Graph | null>()),
  /** Oldest first. */
  writes: oc.input(run).output(type<FileWrite[]>()),
  /** A node's or, for null, those of no node. */
  statements: oc.input(run.extend({ node: z.string().nullable() })).output(type<NodeStatements>()),
  /** The last events up to a moment, oldest first, each cut to its start. */
  logUntil: oc.input(moment.extend({ limit: z.int().min(1).max(200) })).output(type<LogEvent[]>()),
  /** The clock of the nearest event before or after a moment. */
  step: oc.input(moment.extend({ forward: z.boolean() })).output(type<number | null>()),
};
