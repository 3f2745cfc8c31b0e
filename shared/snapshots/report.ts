import type { Page } from '../contract/paging.ts';
import type { MetaNames } from './config.ts';
import type { PitfallId } from './pitfalls.ts';

/** A value as DuckDB casts it to text. */
export type Text = string | null;

export const FATES = ['new', 'changed', 'unchanged', 'deleted', 'returned', 'missed'] as const;
export type Fate = (typeof FATES)[number];

export interface ColumnInfo {
  name: string;
  type: string;
}

/** A source row beside one open version of its key, or either of them alone. */
export interface Decision {
  /** Null when the run failed before it compared anything. */
  fate: Fate | null;
  key: string;
  /** The row's place in the frame, from 0. */
  sourceRow: number | null;
  incoming: Text[] | null;
  /** The open version, with its values in the source's column order. */
  stored: { cells: Text[]; id: Text; validFrom: Text; deletedFlag: Text } | null;
  /** The places of the cells that differ between the two. */
  differing: number[];
  rowTime: Text;
  /** Set when the open version is closed. */
  closes: { at: Text } | null;
  /** Set when a version is inserted. A MERGE drops an insert whose id is already stored. */
  opens: { at: Text; hashed: string; id: string; dropped: boolean } | null;
  pitfalls: PitfallId[];
}

/** A row of the snapshot table. */
export interface Version {
  cells: Text[];
  key: string;
  /** The place of the key among the table's keys. */
  lane: number;
  /** What this frame's run did to the row. */
  mark: 'opened' | 'closed' | null;
  isOpen: boolean;
  isDeletion: boolean;
  /** Milliseconds since 1970; null where the value is NULL or no time. */
  from: number | null;
  to: number | null;
}

export interface Strike {
  pitfall: PitfallId;
  rows: number;
  /** The first few. */
  keys: string[];
  /** The frame in which it began. */
  since: number;
  /** The rows show a pattern that may be innocent. */
  isHint: boolean;
}

export interface FrameSummary {
  frame: number;
  /** Set when dbt's run fails, which leaves the table as it was. */
  failure: { message: string; pitfall: PitfallId | null } | null;
  fates: Partial<Record<Fate, number>>;
  opened: number;
  closed: number;
  strikes: Strike[];
  /** Row order decided between closings, so a warehouse may give another result. */
  nondeterministic: boolean;
}

/** What the sentence for a decision needs to know about its run. */
export interface Comparison {
  isFirstRun: boolean;
  /** The places of the source columns that the check strategy compares. */
  checked: number[];
  /** Checked columns or expressions that the table lacks, which makes every row count as changed. */
  unstored: string[];
}

export interface FrameView {
  summary: FrameSummary;
  /** The clock in UTC. */
  clock: string;
  comparison: Comparison;
  sourceColumns: ColumnInfo[];
  tableColumns: ColumnInfo[];
  /** The meta columns as this warehouse spells them. */
  names: MetaNames;
  /** The first and last moment in the table, the marker aside. */
  span: [number, number] | null;
  /** What Runback assumed, and how it read the files. */
  notes: string[];
  decisions: Page<Decision>;
  versions: Page<Version>;
  lanes: Page<Version[]>;
}

/** A row of two tables side by side. */
export interface Difference {
  key: string;
  left: Text[] | null;
  right: Text[] | null;
  differing: number[];
}

export interface Differences extends Page<Difference> {
  columns: string[];
  counts: { same: number; different: number; leftOnly: number; rightOnly: number };
  /** Columns that only one side has, and which are therefore not compared. */
  unshared: string[];
  /** The latest time in the right table, which is its run's clock if that run used the clock. */
  latestTime: Text;
}

/** A frame's whole table, as `runback snapshot replay --json` prints it. */
export interface FrameTable {
  status: 'success' | 'error';
  error?: string;
  nondeterministic?: true;
  columns: string[];
  rows: Text[][];
}
