import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Phase } from './logs.ts';
import type { Code, RunDetail, RunRow } from './runs.ts';

/** Always inferred, from dbt's message. */
export interface ErrorKind {
  name: 'code' | 'data' | 'permission' | 'warehouse' | 'unknown';
  reason: string;
}

/** A part of the run phase. A node's own hooks have no marker in the log, so they are inferred. */
export type Step =
  'execute' | 'test' | 'freshness' | 'pre-hook' | 'post-hook' | 'on-run-start' | 'on-run-end';

/** Something that went wrong of itself, and not because of something else. */
export interface Cause {
  /** Null for what stopped dbt outside any node. */
  node: string | null;
  name: string;
  resourceType: string | null;
  /** dbt's word, or `cancelled`; null for a node that never finished. */
  status: string | null;
  phase: Phase | null;
  step: Step | null;
  kind: ErrorKind;
  /** The message without dbt's frame around it. */
  gist: string | null;
  /** Those of a microbatch model that failed. */
  batches: string[];
  /** Causes with the same error share this number. */
  group: number;
  skipped: number;
  exposures: number;
}

export interface Rerun {
  /** False if the whole command has to run again. */
  isPartial: boolean;
  /** What it covers. */
  summary: string;
  /** For a POSIX shell. */
  dbt: string;
  /** Null if the run has nothing to do with Snowflake. */
  snowflake: string | null;
  notes: string[];
}

export interface Overview {
  /** Failed and unfinished nodes in the order that they ended, then what stopped dbt, then warnings. */
  causes: Cause[];
  /** Skipped nodes that no manifest ties to a cause. */
  otherSkips: number;
  rerun: Rerun | null;
}

/** Code with the line that the error points at. */
export type MarkedCode = Code & { line?: number | undefined };

export interface Exposure {
  node: string;
  name: string;
  owner: string | null;
}

export interface Affected {
  /** Where the graph came from; without one, nothing is known to be affected. */
  graph: 'own' | 'borrowed' | null;
  /** The failed node's own, from `meta.owner` or its group. */
  owner: string | null;
  skipped: { node: string; name: string; owner: string | null }[];
  exposures: Exposure[];
  /** Where the run has no manifest of its own: its skips that may or may not be due to this. */
  untraced: string[];
  /** Models and snapshots downstream that the run did not select. */
  unselected: string[];
}

export interface WritingStatement {
  seq: number;
  /** Such as `create table analytics.orders__dbt_tmp`. */
  action: string;
  response: string | null;
  /** What dbt sent next to end the transaction. */
  endedBy: 'commit' | 'rollback' | null;
  /** It followed a BEGIN, and the node sent neither COMMIT nor ROLLBACK after it. */
  isLeftOpen: boolean;
}

export interface Explanation {
  cause: Cause;
  /** Verbatim. */
  message: string | null;
  queryId: string | null;
  /** The failing statement's place in the log. */
  seq: number | null;
  sent: MarkedCode;
  compiled: MarkedCode;
  source: MarkedCode;
  /** How the line was found, or why none is marked. */
  markNote: string | null;
  affected: Affected;
  /** The node's statements that changed something before it failed; null if the log does not list statements. */
  wrote: WritingStatement[] | null;
  /** What a failed test looked at, if this run had already written it. */
  testedAndWritten: string[];
}

export interface WrittenNode {
  node: string;
  name: string;
  status: string;
  rowsAffected: number | null;
}

export type RunStamp = Pick<RunRow, 'runId' | 'command' | 'target' | 'startedAt' | 'localTime'>;

export interface Attempt extends RunStamp {
  /** Relative to the run in question. */
  when: 'before' | 'this' | 'after' | 'unknown';
  status: string;
  sameError: boolean;
  /** On a success that follows a failure: what differed between the two. */
  cure?: 'same code' | 'same SQL' | 'changed code' | 'changed SQL' | 'changed arguments' | 'unknown';
}

export interface DiffLine {
  sign: ' ' | '-' | '+';
  /** In the earlier text for a removed line, otherwise in the later. */
  number: number;
  text: string;
}

export type Aspect =
  'version' | 'arguments' | 'vars' | 'file' | 'code' | 'macro' | 'config' | 'compiled' | 'sent';

export interface Change {
  aspect: Aspect;
  /** `node` includes the macros that it calls. */
  scope: 'node' | 'run' | 'upstream' | 'elsewhere';
  node: string | null;
  name: string;
  how: 'added' | 'removed' | 'changed';
  /** Empty if the archive holds only a checksum, as for a seed, or the texts are too different. */
  hunks: DiffLine[][];
}

export interface Changes {
  /** Null if the library has no good run to compare with. */
  baseline: Attempt | null;
  /** The good runs to choose from. */
  candidates: Attempt[];
  /** The nearest to the failure first. */
  changes: Change[];
  total: number;
  /** What could not be compared, or only with doubt. */
  gaps: string[];
}

export interface Incident extends Overview {
  run: RunDetail;
  masked: boolean;
  explained: (Explanation & { changes: Changes; history: Attempt[] })[];
  written: WrittenNode[];
}

const run = z.object({ runId: z.string() });
const cause = run.extend({ node: z.string().nullable() });

export const failuresContract = {
  overview: oc.input(run).output(type<Overview>()),
  explain: oc.input(cause).output(type<Explanation>()),
  /** The models, seeds and snapshots that the run built. */
  written: oc.input(run).output(type<WrittenNode[]>()),
  /** Oldest first, in the run's project and target. */
  history: oc.input(cause).output(type<Attempt[]>()),
  changes: oc.input(cause.extend({ baseline: z.string().optional() })).output(type<Changes>()),
  /** All of the above. `runId` may be a query id or a prefix. `masked` hides literals and row values. */
  incident: oc
    .input(run.extend({ masked: z.boolean(), most: z.int().positive().default(10) }))
    .output(type<Incident>()),
};
