import * as z from 'zod';
import { type Columns, declaredColumns } from '../columns.ts';
import { tableAnswers } from '../table-files.ts';
import { type SnapshotConfig, snapshotConfig } from './config.ts';

const cell = z.union([z.string(), z.number(), z.boolean(), z.null()], {
  error: 'A value must be text, a number, true, false or null',
});
export type Cell = z.infer<typeof cell>;

const row = z.record(z.string(), cell);
export type Row = z.infer<typeof row>;

export const MOMENT = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,9})?)? ?(Z|[-+]\d\d(:?\d\d)?)?)?$/;

const frame = z
  .strictObject({
    /** The clock of the run, in UTC unless it has an offset. */
    at: z.string().trim().regex(MOMENT, 'Write the time of the run as 2026-08-01 06:00:00'),
    /** A few words on what this frame shows. */
    note: z.string().optional(),
    rows: z.array(row).optional(),
    file: z.string().min(1).optional(),
    /** An export of the real table after this run, to compare with. */
    actual: z.string().min(1).optional(),
    columns: declaredColumns.optional(),
    config: snapshotConfig.optional(),
  })
  .refine(({ rows, file }) => (rows === undefined) !== (file === undefined), 'Give either "rows" or "file"');
export type Frame = z.infer<typeof frame>;

/** Where a scenario's written-out rows came from. Rows in files are always the user's. */
const rowOrigin = z.enum(['example', 'seeds', 'scenario']);
export type RowOrigin = z.infer<typeof rowOrigin>;

export const scenario = z.strictObject({
  name: z.string().default('scenario'),
  about: z.string().optional(),
  /** dbt's name for the warehouse. */
  adapter: z.string().trim().toLowerCase().default('duckdb'),
  origin: rowOrigin.optional(),
  config: snapshotConfig,
  columns: declaredColumns.optional(),
  /** An export of the snapshot table as it stood before the first frame. */
  start: z.string().min(1).optional(),
  /** How to read what the files leave ambiguous. */
  reading: tableAnswers.optional(),
  frames: z.array(frame).min(1, 'Give at least one frame'),
});
export type Scenario = z.infer<typeof scenario>;

export const NOT_A_SCENARIO = 'is not a scenario. A scenario has "config", "columns" and "frames".';

/**
 * The paths behind a scenario's file names. They are kept apart because a scenario is other people's text:
 * a name gets paths only when the user picks the file, or when it lies in the scenario's own folder.
 */
const scenarioFiles = z.record(z.string(), z.array(z.string()));
export type ScenarioFiles = z.infer<typeof scenarioFiles>;

export const replayInput = z.object({ scenario, files: scenarioFiles.default({}) });
export type ReplayInput = z.infer<typeof replayInput>;

/** The frame whose `config` or `columns` is in force at `index`, or -1 for the scenario's own. */
export const frameThatSets = ({ frames }: Scenario, part: 'config' | 'columns', index: number): number =>
  frames.findLastIndex((frame, place) => place <= index && frame[part] !== undefined);

export const configAt = (scenario: Scenario, index: number): SnapshotConfig =>
  scenario.frames[frameThatSets(scenario, 'config', index)]?.config ?? scenario.config;

export const columnsAt = (scenario: Scenario, index: number): Columns | undefined =>
  scenario.frames[frameThatSets(scenario, 'columns', index)]?.columns ?? scenario.columns;

export const fileNamesOf = ({ start, frames }: Scenario): string[] => [
  ...new Set(
    [start, ...frames.flatMap(({ file, actual }) => [file, actual])].filter((name) => name !== undefined),
  ),
];

/** The same rows under one other config throughout. */
export const underConfig = (scenario: Scenario, config: SnapshotConfig): Scenario => ({
  ...scenario,
  config,
  frames: scenario.frames.map(({ config: _, ...frame }) => frame),
});
