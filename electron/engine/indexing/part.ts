import * as z from 'zod';
import { RunError } from '../../../shared/contract/runs.ts';
import { jsonOf } from '../duckdb/json-of.ts';

const text = z.string().nullable().default(null);
const number = z.number().nullable().default(null);
const flag = z.boolean().default(false);

/** See `RunOptions` in logs/run-options.ts. */
export const StoredOptions = jsonOf(
  z.record(z.string(), z.union([z.literal(true), z.array(z.string())])).nullable(),
);

/**
 * What one file says about one run: a JSON artifact, or one invocation's share of a log.
 * Runs are put together from parts, whichever archives those came in. Times are microseconds.
 */
export const PartFacts = z.object({
  kind: z.enum(['manifest', 'run_results', 'sources', 'catalog', 'log', 'query_log']),
  path: z.string(),
  /** dbt's invocation id or, with `hasId` false, one derived from the content. */
  ownRunId: z.string(),
  hasId: z.boolean(),
  /** Of all that is indexed; equal parts share their rows. */
  digest: z.string(),
  /** Of what must agree between two artifacts of one run and kind. */
  claim: text,
  /** How much it holds, to choose between copies: events, compiled nodes, or results. */
  weight: z.number().default(0),
  schemaVersion: number,
  /** Of this file's schema. */
  newestKnownVersion: number,
  dbtVersion: text,
  project: text,
  adapter: text,
  target: text,
  command: text,
  commandLine: text,
  /** What a `dbt retry` ran again. */
  retriedCommand: text,
  options: StoredOptions.default(null),
  vars: text,
  /** `--target-path`, where the file records it. */
  targetPath: text,
  status: z.enum(['success', 'error']).nullable().default(null),
  error: jsonOf(RunError.nullable()).default(null),
  lostBatches: jsonOf(z.array(z.string())).default([]),
  listsRuntimeErrors: flag,
  /** True if it has only the results that dbt 2.0 makes up for `dbt retry` when something stops it. */
  listsStandIns: flag,
  startedAt: number,
  generatedAt: number,
  /** The earliest time of any node's work. */
  workedAt: number,
  layout: text,
  /** See logs/overlaps.ts. */
  overlap: z.enum(['cut', 'mixed']).nullable().default(null),
  hasStart: flag,
  hasDebug: flag,
  dated: flag,
  firstClock: number,
  lastClock: number,
  parsedClock: number,
});
export type PartFacts = z.infer<typeof PartFacts>;
/** As a reader gives them, without what it does not know. */
export type FoundFacts = z.input<typeof PartFacts>;

/** A row of `store.parts`. */
export const Part = PartFacts.extend({
  partId: z.number(),
  archiveId: z.string(),
  contentId: z.number(),
  folder: z.string(),
  queryId: text,
  /** True if the query's folder has no log to say whose id it is. */
  queryIdInferred: flag,
  objectName: text,
  /** The project and adapter of the files around it. */
  folderProject: text,
  folderAdapter: text,
  /** True if it was written by the compile that Snowflake runs when a project is deployed. */
  inDeploy: flag,
  /** `ownRunId`, or the run whose log it was found to overlap. */
  matchedRunId: z.string(),
  /** `matchedRunId`, or the run that it was joined to by time. */
  runId: z.string(),
});
export type Part = z.infer<typeof Part>;

export const isLog = ({ kind }: PartFacts): boolean => kind === 'log' || kind === 'query_log';
