import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Attempt } from './failures.ts';
import { type Page, PageRange } from './paging.ts';
import type { Code } from './runs.ts';

type Json = Record<string, unknown>;

export const Arrangement = z.enum(['Project', 'Database', 'Tag', 'Type']);
export type Arrangement = z.infer<typeof Arrangement>;

export interface NodeLink {
  uniqueId: string;
  name: string;
}

export interface Folder {
  name: string;
  /** Of all the nodes below it. */
  count: number;
  folders: Folder[];
  nodes: NodeLink[];
}

export interface CatalogHit extends NodeLink {
  /** Where a word that the name lacks was found, and the text around it. */
  found: { field: string; text: string } | null;
  /** The column that fits best, if the words led to one. */
  column: string | null;
}

export interface CatalogColumn {
  name: string;
  /** As the warehouse reported it in catalog.json. */
  type: string | null;
  /** As the project's YAML states it. */
  declaredType: string | null;
  description: string | null;
  comment: string | null;
  tags: string[];
  meta: Json | null;
  constraints: Json[];
  /** Documented, yet absent from the table in catalog.json. */
  isMissing: boolean;
}

export interface RunStamp {
  runId: string;
  startedAt: string | null;
  localTime: string | null;
}

export interface WarehouseTable {
  from: RunStamp;
  type: string | null;
  owner: string | null;
  comment: string | null;
  stats: { label: string; value: unknown }[];
}

export interface CatalogNode extends NodeLink {
  resourceType: string;
  enabled: boolean;
  package: string | null;
  path: string | null;
  /** Database, schema and alias, for a node that stands for a table or a view. */
  table: string | null;
  materialized: string | null;
  language: string | null;
  description: string | null;
  rawCode: string | null;
  tags: string[];
  meta: Json;
  config: Json;
  /** The rest of its manifest entry, under dbt's own names and without empty values. */
  facts: Json;
  columns: CatalogColumn[];
  warehouse: WarehouseTable | null;
  /** For a test, the node that it was written for. */
  tested: (NodeLink & { table: string | null }) | null;
  parents: NodeLink[];
  children: NodeLink[];
  tests: (NodeLink & { column: string | null; kind: string | null })[];
  macros: NodeLink[];
}

/** One result of a node. `startedAt` and `localTime` are the run's. */
export interface Execution extends RunStamp {
  command: string | null;
  /** Compared with the run that the catalog is as of. */
  when: Attempt['when'];
  /** dbt's word, or `compiled` where its `success` means only that. */
  status: string;
  /** What the run calls the node: its unique id or a log's label. */
  node: string;
  nodeStartedAt: string | null;
  nodeEndedAt: string | null;
  seconds: number | null;
  rows: number | null;
  failures: number | null;
  message: string | null;
  /** For a source: its last load, by its newest row or the table's metadata, and that load's age at the check. */
  loadedAt: string | null;
  ageSeconds: number | null;
  hasLog: boolean;
  /** The node's previous run, if its code was different then. */
  changedSince: string | null;
}

export interface Slowdown {
  /** Medians, in seconds. */
  recent: number;
  usual: number;
  recentRuns: number;
  usualRuns: number;
}

export interface Flips {
  flips: number;
  runs: number;
}

export interface NodeHistory {
  /** `Execution[]`, oldest first, as JSON, which crosses far faster than a thousand objects. */
  executions: string;
  last: Execution | null;
  lastSuccess: Execution | null;
  slowdown: Slowdown | null;
  flips: Flips | null;
}

export interface Overview {
  counts: { resourceType: string; count: number }[];
  /** Of the project's own models. */
  coverage: { models: number; described: number; tested: number };
  troubled: (NodeLink & { status: string })[];
  slower: (NodeLink & Slowdown)[];
  flipping: (NodeLink & Flips)[];
  deprecated: (NodeLink & { date: string })[];
}

const run = z.object({ runId: z.string() });
const node = run.extend({ uniqueId: z.string() });

export const catalogContract = {
  /** Each project's newest run that has a manifest, newest first, and samples last. */
  projects: oc.output(type<{ projectId: string; runId: string }[]>()),
  overview: oc.input(run).output(type<Overview>()),
  tree: oc.input(run.extend({ by: Arrangement })).output(type<Folder>()),
  search: oc
    .input(run.extend(PageRange.shape).extend({ text: z.string().max(500) }))
    .output(type<Page<CatalogHit>>()),
  /** Each node's last status as of the run, by unique id. */
  statuses: oc.input(run).output(type<Record<string, string>>()),
  /** Null if the run's manifest lacks the node. */
  node: oc.input(node).output(type<CatalogNode | null>()),
  compiled: oc.input(node).output(type<Code>()),
  history: oc.input(node).output(type<NodeHistory>()),
};
