import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { HISTORY_DAYS } from '../snowflake-sql.ts';
import type { Progress } from './library.ts';
import { type Page, PageRange } from './paging.ts';

export const SignIn = z.enum(['key-pair', 'token', 'browser', 'password']);
export type SignIn = z.infer<typeof SignIn>;

const text = z.string().trim().optional();

/** What the form asks for, secrets aside. */
export const ConnectionForm = z.object({
  account: z.string().trim(),
  user: text,
  signIn: SignIn,
  keyFile: text,
  role: text,
  warehouse: text,
});
export type ConnectionForm = z.infer<typeof ConnectionForm>;

export interface OfferedConnection extends ConnectionForm {
  name: string;
  /** The file that defines it, `the environment` or `Runback`. */
  source: string;
  isDefault: boolean;
  /** Where its password, token or passphrase will come from, if not from the user. */
  secretIn: 'definition' | 'keychain' | null;
  /** Whether Runback keeps anything of it that can be forgotten. */
  remembered: boolean;
  /** Why Runback cannot use it. */
  unusable: string | null;
}

export const ConnectRequest = z.object({
  /** A name, a filled form or, if left out, the default connection. */
  connection: z.union([z.string(), ConnectionForm]).optional(),
  role: text,
  warehouse: text,
  /** The password, the token or the key's passphrase. */
  secret: z.string().optional(),
  passcode: text,
  remember: z.boolean().default(false),
  openBrowser: z.boolean().default(true),
  /** How long Snowflake may stay silent. It answers a running query at least every 45 seconds. */
  timeoutSeconds: z.number().positive().max(86_400).default(100),
});
export type ConnectRequest = z.infer<typeof ConnectRequest>;

export interface SessionFacts {
  account: string;
  user: string | null;
  role: string | null;
  warehouse: string | null;
  /** What became of a request to remember the connection, if it failed. */
  notice: string | null;
}

export type ConnectEvent = { signOnUrl: string } | { session: SessionFacts };

export interface ProjectObject {
  /** DATABASE.SCHEMA.NAME, with quotes where SQL needs them. */
  objectName: string;
  database: string;
  schema: string;
  name: string;
  createdAt: string | null;
  dbtVersion: string | null;
  model: 'live' | 'versioned' | null;
  /** The folder under `versions/` that executions use. */
  version: string;
  autoCompile: boolean | null;
  defaultWriteback: boolean | null;
}

export interface RemoteExecution {
  queryId: string;
  startedAt: string | null;
  userName: string | null;
  /** The user comes from the history function, which may name the object's creator. */
  mayBeCreator: boolean;
  command: string | null;
  args: string | null;
  /** Null if only the results stage knows the run. */
  state: string | null;
  /** The library's run, if it has the files. */
  runId: string | null;
  /** Whether the library knows it for a deploy's automatic compile. */
  deploy: boolean;
  standing: 'kept' | 'missing' | 'running' | 'expired' | 'no-files';
  /** Until Snowflake deletes its files; below zero afterwards. */
  daysLeft: number | null;
}

interface ExecutionPage extends Page<RemoteExecution> {
  missing: number;
  /** Sources that could not be read, with what that leaves out. */
  notes: string[];
}

export const PullRequest = z.object({
  /** Whole names or just the last part. Left out, every project that the role can see. */
  projects: z.array(z.string()).optional(),
  runs: z.boolean().default(true),
  /** Only these runs. One that cannot be had is then a failure. */
  queryIds: z.array(z.string()).optional(),
  live: z.boolean().default(true),
  /** Ordinary stages, as `@db.schema.stage/path`. */
  stages: z.array(z.string()).default([]),
  days: z.int().min(1).max(HISTORY_DAYS).default(HISTORY_DAYS),
  deadlineMinutes: z.number().positive().max(10_080).default(60),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** What became of one project or stage. */
export interface PulledSource {
  source: string;
  downloaded: number;
  alreadyKept: number;
  historyRows: number;
  expired: number;
  withoutFiles: number;
  running: number;
  liveFiles: 'new' | 'kept' | null;
}

export interface PullReport {
  sources: PulledSource[];
  /** The runs that this pull brought. */
  runIds: string[];
  failures: string[];
  /** Places where runs may have been missed. */
  blindSpots: string[];
  notes: string[];
}

export type PullEvent = { progress: Progress } | { report: PullReport };

/** What the library has of a query. */
export const KnownQuery = z.object({
  queryId: z.string(),
  runId: z.string().nullable(),
  /** It can have a run without its zip, as from a log that was fetched by hand. */
  hasZip: z.boolean(),
  wasPulled: z.boolean(),
  deploy: z.boolean(),
  /** Where its finished history row came from. */
  rowSource: z.string().nullable(),
});
export type KnownQuery = z.infer<typeof KnownQuery>;

export const snowflakeContract = {
  /** Reads files only: neither Snowflake nor the keychain is asked. */
  connections: oc.output(type<{ connections: OfferedConnection[]; problems: string[] }>()),
  forget: oc.input(z.object({ name: z.string() })).output(type<void>()),
  connect: oc.input(ConnectRequest).output(type<AsyncIterable<ConnectEvent>>()),
  session: oc.output(type<SessionFacts | null>()),
  disconnect: oc.output(type<void>()),
  /** Snowflake's answers to `projects` and `executions` are kept until this is called. */
  refresh: oc.output(type<void>()),
  projects: oc.output(type<ProjectObject[]>()),
  executions: oc.input(PageRange.extend({ project: z.string() })).output(type<ExecutionPage>()),
  pull: oc.input(PullRequest).output(type<AsyncIterable<PullEvent>>()),
  known: oc.output(type<KnownQuery[]>()),
};
