import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { snapshotConfig } from '../snapshots/config.ts';
import { PITFALLS, type PitfallId } from '../snapshots/pitfalls.ts';
import {
  type Decision,
  type Differences,
  FATES,
  type FrameSummary,
  type FrameView,
  type Version,
} from '../snapshots/report.ts';
import { MOMENT, type ReplayInput, replayInput, type Scenario } from '../snapshots/scenario.ts';
import type { Page } from './paging.ts';

const rowFilter = z.object({
  /** Part of a key. */
  search: z.string().optional(),
  /** A whole key. */
  key: z.string().optional(),
  fate: z.enum(FATES).optional(),
  pitfall: z.enum(Object.keys(PITFALLS) as PitfallId[]).optional(),
  /** Only the keys whose rows this run opened or closed. */
  touched: z.boolean().optional(),
  /** Only the versions that were valid at this moment. */
  asOf: z.string().regex(MOMENT).optional(),
});
export type RowFilter = z.infer<typeof rowFilter>;

const atFrame = replayInput.extend({ frame: z.int().min(0) });
export type AtFrame = z.infer<typeof atFrame>;

const paged = atFrame.extend({ filter: rowFilter.default({}), offset: z.int().min(0).default(0) });
export type PagedInput = z.infer<typeof paged>;

const sideBySide = paged.extend({
  /** Another config on the same rows, or the frame's export of the real table. */
  against: z.union([z.literal('actual'), z.object({ config: snapshotConfig })]),
  onlyDifferent: z.boolean().default(false),
});
export type SideBySideInput = z.infer<typeof sideBySide>;

const realSnapshot = z.object({
  name: z.string(),
  adapter: z.string().nullish(),
  /** As in a manifest. */
  config: z.record(z.string(), z.unknown()),
  columns: z.array(z.object({ name: z.string(), type: z.string().nullish() })),
});
export type RealSnapshot = z.infer<typeof realSnapshot>;

/**
 * Every call carries its whole scenario. The engine keeps each frame's result by its content, so an edit
 * recomputes only the frames from there on, and a killed process loses nothing but time.
 */
export const replayContract = {
  /** Gets a process ready for a replay, a lesson or a lab that may come. */
  expect: oc.output(type<void>()),
  /** Reads a scenario file, and finds the files that it names in its own folder. */
  open: oc.input(z.object({ path: z.string() })).output(type<ReplayInput>()),
  /** Made-up frames that reach every branch of a real snapshot's config. */
  example: oc.input(realSnapshot).output(type<Scenario>()),
  summary: oc.input(atFrame).output(type<FrameSummary>()),
  /** Replays an edit that may be about to be made. It gives up soon, since real work waits behind it. */
  prepare: oc.input(atFrame).output(type<void>()),
  /** All that a frame shows at first, with the first page of each list. */
  view: oc.input(paged).output(type<FrameView>()),
  decisions: oc.input(paged).output(type<Page<Decision>>()),
  versions: oc.input(paged).output(type<Page<Version>>()),
  lanes: oc.input(paged).output(type<Page<Version[]>>()),
  differences: oc.input(sideBySide).output(type<Differences>()),
  /** A zip of a dbt project that reproduces the scenario. */
  dbtProject: oc.input(replayInput).output(type<Blob>()),
  /** The table after a frame. */
  tableFile: oc.input(atFrame.extend({ format: z.enum(['csv', 'parquet']) })).output(type<Blob>()),
  /** Stops the replay work in hand, and all that waits. */
  cancel: oc.output(type<void>()),
};
