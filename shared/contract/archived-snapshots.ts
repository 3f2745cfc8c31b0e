import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { ReplayInput } from '../snapshots/scenario.ts';
import { tableAnswers } from '../table-files.ts';

/** A stretch of a statement's SQL that does one thing. */
export interface StepPart {
  title: string;
  /** Backticks mark code. */
  about: string;
  sql: string;
}

export interface SnapshotStep {
  /** Of the statement in the run's log. */
  seq: number;
  kind: 'inspect' | 'create' | 'stage' | 'alter' | 'merge' | 'clean' | 'other';
  title: string;
  about: string;
  /** Without its blank lines. */
  sql: string;
  parts: StepPart[];
  durationSeconds: number | null;
  /** The warehouse's answer, as logged. */
  response: string | null;
  /** The count in that answer, where it is one of rows, with what it counts. */
  reported: string | null;
}

export interface ConfigChange {
  key: string;
  before: string | null;
  after: string | null;
}

/** One execution of a snapshot. */
export interface SnapshotRun {
  runId: string;
  /** Of the snapshot's own execution where that is known, otherwise of the whole run. */
  startedAt: string | null;
  endedAt: string | null;
  /** The time of day on the log's own clock, for a run whose date is unknown. */
  localTime: string | null;
  status: string | null;
  message: string | null;
  createdTable: boolean;
  /** Runs that were executing this snapshot at the same time. */
  overlaps: string[];
  /** False where the run left no manifest, so that a change shows only at a later run. */
  configIsKnown: boolean;
  configChanges: ConfigChange[];
  queryChanged: boolean;
  /** The logged comparison differs from the run before, and no manifests say why. */
  comparisonChanged: boolean;
}

export interface SeedReplay {
  /** Null when no run's rows can be rebuilt. */
  input: ReplayInput | null;
  /** The runs whose rows are unknown. Backticks in `reason` mark code. */
  leftOut: { runId: string; startedAt: string | null; reason: string }[];
  /** The run behind each frame. */
  frameRunIds: string[];
  /** How many frames put into the table a clock that is only inferred from the log. */
  inferredClocks: number;
  /** What Runback had to assume. */
  notes: string[];
}

const inRun = z.object({ runId: z.string(), uniqueId: z.string() });
export type SnapshotInRun = z.infer<typeof inRun>;

const onSeeds = inRun.extend({
  /** An export of the real table. It supplies the exact clocks, and is compared with the last frame. */
  realTable: z.object({ paths: z.array(z.string()).min(1), answers: tableAnswers.default({}) }).optional(),
});
export type OnSeedsInput = z.infer<typeof onSeeds>;

export const archivedSnapshotsContract = {
  steps: oc.input(inRun).output(type<SnapshotStep[]>()),
  /** Oldest first, within the run's project and target. */
  history: oc.input(inRun).output(type<SnapshotRun[]>()),
  onSeeds: oc.input(onSeeds).output(type<SeedReplay>()),
};
