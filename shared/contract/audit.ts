import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Answer } from '../audit/answers.ts';
import {
  type DrawnSample,
  Remark,
  type Review,
  SampleOrder,
  type Subject,
  type Ticket,
  Withdrawal,
} from '../audit/review.ts';
import { type ProjectChoice, Scope } from '../audit/scope.ts';
import type { FindingKind } from '../audit/words.ts';
import { tableAnswers } from '../table-files.ts';
import type { DiffLine } from './failures.ts';
import type { RunAgreement } from './integrity.ts';

/** A note, ticket, sign-off or sample of a project that the library no longer has. */
export type StrayEntry = Record<'id' | 'at' | 'by' | 'kind' | 'on' | 'text', string>;

/** Something that a reviewer has to look into. */
export interface Finding extends Subject {
  kind: FindingKind;
  at: string | null;
  /** In the audit's zone. It is all there is for a day without runs. */
  day: string | null;
  text: string;
  node: string | null;
  queryId: string | null;
  /** All the runs that show it. */
  runIds: string[];
}

export interface AuditRun extends Subject {
  runId: string;
  queryId: string | null;
  startedAt: string | null;
  endedAt: string | null;
  day: string | null;
  /** No file of the run dates it, but Snowflake's history does. */
  datedByHistory: boolean;
  command: string | null;
  arguments: string | null;
  target: string | null;
  status: string;
  user: string | null;
  dbtVersion: string | null;
  results: number;
  failed: number;
  hasManifest: boolean;
  /** How it was found in Snowflake's history. A match by time is inferred. */
  match: 'query id' | 'time' | null;
}

/** A row of Snowflake's history. */
export interface Execution {
  queryId: string;
  runId: string | null;
  startedAt: string | null;
  day: string | null;
  user: string | null;
  command: string | null;
  arguments: string | null;
  state: string | null;
}

export interface CalendarDay {
  day: string;
  /** How many runs the schedule asks for, as far as they are due. */
  expected: number;
  runs: number;
  failed: number;
  /** Runs whose files do not say how they ended. */
  unknown: number;
  missed: number;
  notArchived: number;
}

export interface Completeness {
  runs: AuditRun[];
  undated: AuditRun[];
  /** Runs of the project that the scope leaves out. */
  leftOut: (AuditRun & { reason: 'outside the period' | 'another target' | 'a deploy' })[];
  days: CalendarDay[];
  /** Null if the library has no history of the project's object. */
  history: {
    objects: string[];
    objectIsInferred: boolean;
    files: string[];
    firstRow: string | null;
    lastRow: string | null;
    /** Of all periods and targets. */
    rows: number;
    executions: Execution[];
  } | null;
  /** Every run is known to be on another warehouse, so Snowflake has no history to ask for. */
  isOffSnowflake: boolean;
  /** Every object in the history. */
  objects: string[];
  findings: Finding[];
}

export interface RunAt {
  runId: string;
  at: string;
}

export interface Incident extends Subject {
  runId: string;
  /** Null for a run that failed as a whole, with no failed node. */
  node: string | null;
  name: string;
  failedAt: string;
  failures: (RunAt & { status: string; message: string | null })[];
  recovered: RunAt | null;
  seconds: number | null;
  openAtPeriodEnd: boolean;
  /** Null without a stated limit, or while an open one is within it. */
  isLate: boolean | null;
  overWeekend: boolean;
  note: string | null;
}

export interface AuditChange extends Subject {
  /** The first run or deploy that shows it. */
  runId: string;
  seenAt: string;
  byDeploy: boolean;
  /** The last run known to be without it. */
  previous: RunAt;
  firstRan: RunAt | null;
  /** Runs before its first known one that left no manifest or no archive, and may have had it already. */
  blind: { runId: string | null; at: string }[];
  node: string | null;
  name: string;
  /** A resource type such as `model`, or `var`, `project file` or `dbt`. */
  type: string;
  how: 'code' | 'config' | 'added' | 'removed' | 'disabled' | 'enabled' | 'value';
  path: string | null;
}

export interface Changes {
  changes: AuditChange[];
  /** What the archives cannot show, in sentences. */
  limits: string[];
  findings: Finding[];
}

export interface GridRow {
  node: string;
  name: string;
  /** One letter for each day of the period; see CELLS in shared/audit/words.ts. */
  cells: string;
}

export interface Controls {
  tests: GridRow[];
  snapshots: GridRow[];
  findings: Finding[];
}

export interface Feed {
  node: string;
  name: string;
  type: string;
  relation: string | null;
  /** Steps upstream; 0 for the table itself. Null for a macro or a var. */
  distance: number | null;
  feeds: string[];
  lastChange: AuditChange | null;
}

export interface Feeds {
  /** The last run up to that day that has a manifest. */
  asOf: RunAt | null;
  /** No earlier change can be seen. */
  knownSince: string | null;
  tables: { node: string; name: string; relation: string | null }[];
  /** Empty if the table was not in the project then. */
  feeds: Feed[];
  /** To any of them, from the period's start up to that day. */
  changes: AuditChange[];
  findings: Finding[];
}

export interface Sample extends Omit<DrawnSample, 'population'> {
  at: string;
  populationSize: number;
  populationSha256: string;
  /** Whether drawing from the frozen population gives the same items. */
  drawsAgain: boolean;
  /** How today's population differs from the frozen one. */
  since: { added: number; removed: number };
}

export const TicketColumns = z.record(
  z.enum(['reference', 'title', 'author', 'approver', 'approvedAt']),
  z.string().nullable(),
);
export type TicketColumns = z.infer<typeof TicketColumns>;

export interface TicketJoin {
  header: string[];
  columns: TicketColumns;
  tickets: number;
  /** Says so if some time of approval could not be read. */
  unreadDate: string | null;
  matches: { subject: Subject; ticket: Ticket; reason: string; isInferred: boolean }[];
  unmatched: string[];
}

export interface Pack {
  folder: string;
  files: string[];
  journalHash: string;
  /** Rows, by sheet. */
  counts: Record<string, number>;
  /** How many of the library's originals and journal lines failed their check. */
  altered: number;
}

const scoped = z.object({ scope: Scope });
const packOptions = scoped.extend({ originals: z.boolean(), rowValues: z.boolean() });
export type PackOptions = z.infer<typeof packOptions>;

export const auditContract = {
  projects: oc.output(type<ProjectChoice[]>()),
  /** Comparing each run's files takes longer than all the rest. */
  answers: oc.input(scoped.extend({ comparesFiles: z.boolean() })).output(type<Answer[]>()),
  completeness: oc.input(scoped).output(type<Completeness>()),
  incidents: oc.input(scoped).output(type<Incident[]>()),
  changes: oc.input(scoped).output(type<Changes>()),
  diff: oc.input(scoped.extend({ id: z.string() })).output(type<DiffLine[][]>()),
  controls: oc.input(scoped).output(type<Controls>()),
  /** Whether each run's files agree, without the checks behind that. */
  verdicts: oc.input(scoped).output(type<Omit<RunAgreement, 'checks'>[]>()),
  /** A node's result in each run of the period that has one. */
  results: oc.input(scoped.extend({ node: z.string() })).output(type<(RunAt & { status: string })[]>()),
  feeds: oc.input(scoped.extend({ day: z.iso.date(), node: z.string().nullable() })).output(type<Feeds>()),

  reviews: oc.input(z.object({ projectId: z.string() })).output(type<Review[]>()),
  strays: oc.output(type<StrayEntry[]>()),
  /** A remark whose `reviewId` is in the journal is not added again. */
  remark: oc.input(z.object({ remarks: z.array(Remark) })).output(type<void>()),
  withdraw: oc.input(Withdrawal.omit({ type: true })).output(type<void>()),
  /** Proposes which ticket of an export belongs to what. It records nothing. */
  joinTickets: oc
    .input(
      scoped.extend({
        path: z.string(),
        columns: TicketColumns.optional(),
        dateOrder: tableAnswers.shape.dateOrder,
      }),
    )
    .output(type<TicketJoin>()),
  samples: oc.input(scoped).output(type<Sample[]>()),
  draw: oc.input(scoped.extend(SampleOrder.shape)).output(type<void>()),

  /** `folder` must be new or empty. */
  evidence: oc.input(packOptions.extend({ folder: z.string(), pdf: z.boolean() })).output(type<Pack>()),
  /** The pack as a zip, in pieces of Base64, for a browser to download. */
  evidenceZip: oc.input(packOptions).output(type<AsyncIterable<string | Pack>>()),
};
