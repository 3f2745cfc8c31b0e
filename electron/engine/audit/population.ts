// Which runs an audit is about.

import * as z from 'zod';
import type { Scope } from '../../../shared/audit/scope.ts';
import { dayIn, zonedTime } from '../../../shared/audit/time.ts';
import type { AuditRun } from '../../../shared/contract/audit.ts';
import { RunRow } from '../../../shared/contract/runs.ts';
import { Refusal } from '../../../shared/errors.ts';
import { counted, shortId } from '../../../shared/words.ts';
import { jsonOf } from '../duckdb/json-of.ts';
import { StoredOptions } from '../indexing/part.ts';
import type { Library } from '../library/library.ts';
import { remembered } from '../library/remember.ts';
import { skipsParsing } from '../logs/commands.ts';
import { asWords } from '../runs/compare/arguments.ts';
import { QUERIES } from './queries.ts';
import { type HistoryRow, historyOf, instant, readHistory } from './reconcile.ts';

const text = z.string().nullable();
const StoredRun = RunRow.pick({
  runId: true,
  queryId: true,
  objectName: true,
  target: true,
  command: true,
  status: true,
  dbtVersion: true,
  adapter: true,
  results: true,
  failed: true,
  sample: true,
  deploy: true,
  userName: true,
})
  .extend({
    startedAt: instant,
    endedAt: instant,
    options: StoredOptions,
    vars: text,
    task: text,
    error: jsonOf(z.object({ message: z.string() }).nullable()),
    datedByHistory: z.boolean(),
    /** Its content id. */
    manifest: z.number().nullable(),
  })
  .transform((run) => Object.assign(run, { typedOptions: run.options && asWords(run.options).join(' ') }));
export type StoredRun = z.infer<typeof StoredRun>;

export type Run = StoredRun & { day: string | null; execution: HistoryRow | undefined };
export type DatedRun = Run & { startedAt: string; day: string };

/** These report success for a node without running it. */
const ONLY_LOOKS = /^(compile|docs|parse|ls|list|show|clone)\b/;

export const buildsOrTests = (command: string | null): boolean =>
  !ONLY_LOOKS.test(command ?? '') && !skipsParsing(command);

export const executes = ({ task, deploy }: Run): boolean => !deploy && buildsOrTests(task);

export const microseconds = (instant: string): number => Date.parse(instant) * 1000;

export const laneParameters = (runs: DatedRun[]) => ({
  runIds: runs.map(({ runId }) => runId),
  starts: runs.map(({ startedAt }) => microseconds(startedAt)),
});

export const runsOf = (library: Library, projectId: string): Promise<StoredRun[]> =>
  library.db.rows(StoredRun, QUERIES.runs, { projectId });

export const populationOf = remembered(async (library, scope: Scope) => {
  const { projectId } = scope;
  const [ofProject, rows] = await Promise.all([
    runsOf(library, projectId),
    readHistory(library.db, projectId),
  ]);
  if (ofProject.length === 0) throw new Refusal('That project is no longer in the library. Choose another.');
  // Made-up runs and executions never mix with real ones, even if someone moved them into one project.
  const isSample = ofProject.every(({ sample }) => sample);
  const stored = ofProject.filter(({ sample }) => sample === isSample);
  const history = historyOf(
    rows.filter(({ sample }) => sample === isSample),
    scope,
    stored,
  );
  const all = stored.map(
    (run): Run => ({
      ...run,
      day: run.startedAt && dayIn(run.startedAt, scope.timeZone),
      execution: history.byRun.get(run.runId),
    }),
  );
  const isDated = (run: Run): run is DatedRun => run.day !== null;
  const inPeriod = ({ day }: { day: string | null }) => day !== null && day >= scope.from && day <= scope.to;
  // What names no target may be of any.
  const ofTarget = ({ target }: { target: string | null }) => target === null || target === scope.target;
  const lane = all.filter(isDated).filter(ofTarget);
  const lacking = history.rows.filter(({ runId }) => runId === null);
  return {
    scope,
    all,
    history,
    inPeriod,
    /** The target's dated runs and deploys of all time, oldest first. */
    lane,
    runs: lane.filter((run) => inPeriod(run) && !run.deploy),
    undated: all.filter((run) => !isDated(run) && ofTarget(run) && !run.deploy),
    otherTargets: all.filter((run) => inPeriod(run) && !ofTarget(run) && !run.deploy),
    /** The target's executions of all time that the library lacks. */
    notArchived: lacking.filter(ofTarget),
    otherTargetsNotArchived: lacking.filter((row) => inPeriod(row) && !ofTarget(row)),
  };
});
export type Population = Awaited<ReturnType<typeof populationOf>>;

/** The words for runs that cannot be placed, and so leave a finding in doubt. */
export const undatedMay = (undated: Run[], what: string): string =>
  undated.length === 0 ? '' : ` ${counted(undated.length, 'undated run')} may ${what}.`;

export const userOf = (start: Run | HistoryRow): string | null =>
  start.userName ?? ('execution' in start ? (start.execution?.userName ?? null) : null);

const labelOf = ({ runId, command, startedAt }: Run, { timeZone }: Scope): string =>
  `Run ${shortId(runId)}, dbt ${command ?? '?'}, ${startedAt ? zonedTime(startedAt, timeZone) : 'undated'}`;

export const auditRunOf = (run: Run, scope: Scope): AuditRun => ({
  id: run.runId,
  label: labelOf(run, scope),
  runId: run.runId,
  queryId: run.queryId ?? run.execution?.queryId ?? null,
  startedAt: run.startedAt,
  endedAt: run.endedAt,
  day: run.day,
  datedByHistory: run.datedByHistory,
  command: run.command,
  arguments: run.typedOptions ?? run.execution?.args ?? null,
  target: run.target,
  status: run.status,
  user: userOf(run),
  dbtVersion: run.dbtVersion,
  results: run.results,
  failed: run.failed,
  hasManifest: run.manifest !== null,
  match: run.execution ? (run.queryId ? 'query id' : 'time') : null,
});
