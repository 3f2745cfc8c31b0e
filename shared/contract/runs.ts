import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { Phase } from './logs.ts';
import { type Page, PageRange } from './paging.ts';

const text = z.string().nullable();
const count = z.number().nullable();

export const RunStatus = z.enum(['success', 'error', 'unknown']);
export type RunStatus = z.infer<typeof RunStatus>;

/** A row of the `runs` view. Times are ISO 8601 in UTC. */
export const RunRow = z.object({
  runId: z.string(),
  queryId: text,
  objectName: text,
  project: text,
  target: text,
  command: text,
  status: RunStatus,
  dbtVersion: text,
  adapter: text,
  startedAt: text,
  endedAt: text,
  durationS: count,
  /** The time of day on the log's own clock, for a run whose date is unknown. */
  localTime: text,
  commandLine: text,
  projectId: z.string(),
  results: z.number(),
  failed: z.number(),
  warned: z.number(),
  skipped: z.number(),
  conflicting: z.boolean(),
  sample: z.boolean(),
  /** Snowflake's automatic compile of a deploy: a change to the project, and no execution. */
  deploy: z.boolean(),
  /** From Snowflake's execution history or event table. */
  userName: text,
});
export type RunRow = z.infer<typeof RunRow>;

export const RunFilter = z.object({
  search: z.string().optional(),
  status: RunStatus.optional(),
  command: z.string().optional(),
  projectId: z.string().optional(),
  target: z.string().optional(),
  archiveId: z.string().optional(),
});
export type RunFilter = z.infer<typeof RunFilter>;

export const RunError = z.object({ message: z.string(), phase: Phase });

export const Notice = z.object({ tone: z.enum(['note', 'warning']), text: z.string() });
export type Notice = z.infer<typeof Notice>;

export interface RunDetail extends RunRow {
  /** The command or, for a `dbt retry` whose results name it, the one that it repeated. */
  task: string | null;
  /** What stopped dbt outside any node. */
  error: z.infer<typeof RunError> | null;
  /** What is missing, contradictory or inferred. */
  notices: Notice[];
  /** The run whose manifest describes this one's nodes: itself, a neighbour or none. */
  manifestRunId: string | null;
  /** The last invocation in this run's log, if that came later and did not succeed. */
  laterFailure: RunRow | null;
  hasLog: boolean;
  /** False if the log lacks the debug lines that separate a node's compile from its run. */
  hasDebugLog: boolean;
  statusCounts: { status: string; count: number }[];
}

/** A node that took part in a run. */
export const RunNode = z.object({
  node: z.string(),
  /** Null if the log calls the node only by a label. */
  uniqueId: text,
  name: z.string(),
  resourceType: z.string(),
  /** Null if it never finished, or if the command records no results. */
  status: text,
  message: text,
  failures: count,
  durationSeconds: count,
  compileSeconds: count,
  runSeconds: count,
  /** Where it failed, if it did and the archive shows that. */
  lastPhase: Phase.nullable(),
  thread: text,
  rowsAffected: count,
  queryId: text,
});
export type RunNode = z.infer<typeof RunNode>;

export const NodeGroup = z.enum(['failed', 'warned', 'skipped', 'unfinished']);
export type NodeGroup = z.infer<typeof NodeGroup>;

/** Code, or the reason why the archive has none to show. */
export type Code = { text: string; from: string } | { text: null; why: string };

export interface NodeDetail {
  run: RunNode | null;
  path: string | null;
  language: string | null;
  description: string | null;
  materialized: string | null;
  relation: string | null;
  parents: string[];
  children: string[];
  source: Code;
  compiled: Code;
  runSql: Code;
}

export interface SnapshotNode {
  uniqueId: string;
  name: string;
  /** The run whose manifest this comes from. */
  manifestRunId: string;
  project: string | null;
  adapter: string | null;
  relation: string | null;
  path: string | null;
  description: string | null;
  /** dbt's own keys, as the manifest has them. */
  config: Record<string, unknown>;
  /** The catalog's columns, meta columns included, if there is one; otherwise the documented ones. */
  columns: { name: string; type: string | null }[];
  columnsFrom: 'catalog' | 'manifest';
  rawCode: string | null;
  compiledCode: string | null;
  parents: string[];
}

export interface SearchHits {
  runs: RunRow[];
  nodes: { uniqueId: string; name: string; resourceType: string; runId: string; project: string | null }[];
}

const run = z.object({ runId: z.string() });

export const runsContract = {
  list: oc.input(RunFilter.extend(PageRange.shape)).output(type<Page<RunRow>>()),
  /** The values that the filters can take. */
  facets: oc.output(type<{ commands: string[]; targets: string[] }>()),
  /** `runId` may also be a query id, or a prefix that only one run has. */
  get: oc.input(run).output(type<RunDetail>()),
  nodes: oc
    .input(
      run.extend(PageRange.shape).extend({
        search: z.string().optional(),
        group: NodeGroup.optional(),
        order: z.enum(['start', 'slowest']).default('start'),
      }),
    )
    .output(type<Page<RunNode>>()),
  node: oc.input(run.extend({ node: z.string() })).output(type<NodeDetail>()),
  /** A run's snapshots or, without a run, the newest definition of each one in the library. */
  snapshots: oc.input(run.partial()).output(type<SnapshotNode[]>()),
  search: oc.input(z.object({ text: z.string(), runId: z.string().optional() })).output(type<SearchHits>()),
};
