import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Columns } from '../columns.ts';
import type { Row } from '../snapshots/scenario.ts';

/** A lab as it is saved or handed out. It names no path on disk, since it may be someone else's text. */
export const externalLabState = z.strictObject({
  /** Whether the sample's order files lie in the bucket too. */
  sample: z.boolean().default(false),
  /** A path that ends in `.gz` is stored gzipped. */
  files: z.array(z.strictObject({ path: z.string().trim().min(1), text: z.string() })).default([]),
  /** Snowflake SQL. The lines `-- upload: PATH` and `-- delete: PATH` change the bucket at that point. */
  script: z.string(),
});
export type ExternalLabState = z.infer<typeof externalLabState>;

/** A folder of the user's, whose files lie at the bucket's root, or one file, which lies `under` a prefix. */
const diskEntry = z.object({ path: z.string(), under: z.string().optional() });
export type DiskEntry = z.infer<typeof diskEntry>;

const labInput = z.object({ lab: externalLabState, disk: z.array(diskEntry).default([]) });
export type LabInput = z.infer<typeof labInput>;

export const MOST_LAB_ROWS = 200;

export interface LabStep {
  /** Where it starts in the script, from 1. */
  line: number;
  sql: string;
  kind: 'query' | 'list' | 'create' | 'refresh' | 'copy' | 'upload' | 'delete' | 'other';
  /** As Snowflake names them: in upper case unless they were quoted. */
  columns: string[];
  /** The first rows, as text. */
  rows: (string | null)[][];
  rowCount: number;
  error: string | null;
  /** What Snowflake would not tell you, such as files that a table has not registered. */
  notes: string[];
}

export interface BucketFile {
  path: string;
  size: number;
  origin: 'sample' | 'lab' | 'disk';
  /** Its first lines, unless it lies on disk. */
  start?: string | undefined;
}

export interface LabTable {
  /** DATABASE.SCHEMA.NAME */
  name: string;
  title: string;
  kind: 'external table' | 'table' | 'view';
}

export interface LabRun {
  steps: LabStep[];
  /** Those too that the script uploads later, or deletes. */
  files: BucketFile[];
  /** As the script leaves them. */
  tables: LabTable[];
}

/** Measured in the simulation, on this machine. */
export interface CopyComparison {
  files: number;
  fileBytes: number;
  rows: number;
  external: { querySeconds: number; changeSeconds: number };
  copied: { storedBytes: number; querySeconds: number; changeSeconds: number };
}

/** A table's rows after the statement on `line`. */
export interface LabFrame {
  line: number;
  columns: Columns;
  rows: Row[];
}

export const ExternalSource = z.object({ runId: z.string(), uniqueId: z.string(), title: z.string() });
export type ExternalSource = z.infer<typeof ExternalSource>;

const onTable = labInput.extend({ table: z.string() });

/** Each call plays the script from nothing, so none leaves anything behind. */
export const externalLabContract = {
  run: oc.input(labInput).output(type<LabRun>()),
  compare: oc.input(onTable).output(type<CopyComparison>()),
  frames: oc.input(onTable).output(type<LabFrame[]>()),
  /** As saved work, with any credentials in the script masked. */
  save: oc.input(z.object({ name: z.string(), lab: externalLabState })).output(type<void>()),
  /** The library's sources that lie on a stage. */
  sources: oc.output(type<ExternalSource[]>()),
  openSource: oc.input(ExternalSource.omit({ title: true })).output(type<ExternalLabState>()),
};
