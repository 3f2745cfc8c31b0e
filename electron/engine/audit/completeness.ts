import * as z from 'zod';
import type { Scope } from '../../../shared/audit/scope.ts';
import { daysOf, zonedTime } from '../../../shared/audit/time.ts';
import type { CalendarDay, Completeness, Execution, Finding } from '../../../shared/contract/audit.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { counted } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import { remembered } from '../library/remember.ts';
import { finding, inOrder } from './finding.ts';
import { auditRunOf, type Population, populationOf, type Run, undatedMay } from './population.ts';
import { QUERIES } from './queries.ts';
import type { HistoryRow } from './reconcile.ts';
import { scheduleOf } from './schedule.ts';

const executionOf = (row: HistoryRow): Execution => {
  const { queryId, runId, startedAt, day, command, state } = row;
  return { queryId, runId, startedAt, day, command, state, user: row.userName, arguments: row.args };
};

const described = ({ command, userName, state }: HistoryRow) =>
  `dbt ${command ?? '?'} by ${userName ?? 'an unknown user'}, ending in ${state ?? 'an unknown state'}`;

const outcomeOf = ({ status }: Run) =>
  status === 'unknown' ? 'whose outcome is unknown' : `which ${status === 'error' ? 'failed' : 'succeeded'}`;

/** A run that stopped early names no adapter. */
const isOffSnowflake = (runs: Run[]) =>
  runs.some(({ adapter }) => adapter) &&
  !runs.some(({ adapter, queryId, objectName }) => adapter === 'snowflake' || queryId || objectName);

function reconciliation({ scope, runs, undated, notArchived, history, inPeriod }: Population): Finding[] {
  const dated = history.rows.filter(({ startedAt }) => startedAt);
  const [first, last] = [dated[0]?.startedAt ?? '', dated.at(-1)?.endedAt ?? dated.at(-1)?.startedAt ?? ''];
  const ofRuns = runs.flatMap((run) => {
    const { execution, queryId, startedAt, status } = run;
    const found: Finding[] = [];
    if (run.target === null && scope.target !== null)
      found.push(finding('no-target', run, 'No file of this run names its target.'));
    if (!execution && history.rows.length > 0) {
      const why =
        dated.length > 0 && (startedAt < first || startedAt > last)
          ? 'It started outside the time that the history covers. Export a longer history.'
          : queryId
            ? `No row has its query id, ${queryId}.`
            : 'It has no query id, and its start does not single out one execution.';
      found.push(finding('not-in-history', run, why));
    }
    const stated =
      execution?.state === 'SUCCESS' ? 'success' : execution?.state?.endsWith('ERROR') && 'error';
    if (stated && status !== 'unknown' && stated !== status)
      found.push(
        finding('outcome-differs', run, `The history says ${execution?.state}; the files say ${status}.`),
      );
    else if (execution?.conflicting)
      found.push(finding('outcome-differs', run, 'Two exports of the history differ about this execution.'));
    return found;
  });
  return [
    ...ofRuns,
    ...notArchived.filter(inPeriod).map((row) => {
      const target =
        row.target === null && scope.target !== null ? ' It names no target, so it may be of this one.' : '';
      return finding(
        'not-archived',
        row,
        `The history lists ${described(row)}, as query ${row.queryId}.${target}`,
      );
    }),
    ...notArchived
      .filter(({ day }) => day === null)
      .map((row) =>
        finding(
          'undated',
          row,
          `The history lists ${described(row)}, which is not archived. Its time, "${row.startAsWritten ?? ''}", lacks a zone or a clear date.`,
        ),
      ),
    ...undated.map((run) => {
      const isUnlisted = run.queryId && !run.execution && history.rows.length > 0;
      return finding(
        'undated',
        run,
        `No file gives the date of this dbt ${run.command ?? 'run'}, ${outcomeOf(run)}.${isUnlisted ? ' No row of the history has its query id.' : ''}`,
      );
    }),
  ];
}

async function filedElsewhere(db: Queries, { projectId }: Scope): Promise<Finding[]> {
  const Other = z.object({ projectId: z.string(), name: z.string().nullable(), runIds: z.array(z.string()) });
  return (await db.rows(Other, QUERIES.filedElsewhere, { projectId })).map(({ name, runIds, ...other }) =>
    finding(
      'filed-elsewhere',
      { runId: runIds[0] ?? null, day: null },
      `The library has ${counted(runIds.length, 'run')} ${name ? `of another project called ${name} (${other.projectId})` : 'whose files name no project'}.`,
      { runIds },
    ),
  );
}

function reasonToLeaveOut(run: Run, { scope, inPeriod }: Population) {
  if (run.deploy) return 'a deploy';
  if (run.target !== null && run.target !== scope.target) return 'another target';
  return run.day === null || inPeriod(run) ? null : 'outside the period';
}

export const completenessOf = remembered(async (library, scope: Scope): Promise<Completeness> => {
  const population = await populationOf(library, scope);
  const { all, runs, undated, history, inPeriod } = population;
  const { due, missed } = await scheduleOf(library, scope);
  const notArchived = population.notArchived.filter(inPeriod);

  const perDay = (items: { day: string | null }[]) => {
    const groups = groupBy(items, ({ day }) => day);
    return (day: string) => groups.get(day)?.length ?? 0;
  };
  const [expectedOn, runsOn, missedOn, lackingOn] = [
    perDay(due),
    perDay(runs),
    perDay(missed),
    perDay(notArchived),
  ];
  const failedOn = perDay(runs.filter(({ status }) => status === 'error'));
  const unknownOn = perDay(runs.filter(({ status }) => status === 'unknown'));
  const days = daysOf(scope).map(
    (day): CalendarDay => ({
      day,
      expected: expectedOn(day),
      runs: runsOn(day),
      failed: failedOn(day),
      unknown: unknownOn(day),
      missed: missedOn(day),
      notArchived: lackingOn(day),
    }),
  );
  const doubt = undatedMay(undated, 'be of that day');
  const gaps = [...groupBy(missed, ({ day }) => day)].flatMap(([day, slots]) =>
    runsOn(day) + lackingOn(day) === 0
      ? finding(
          'no-run',
          { day, forTarget: scope.target },
          `${counted(slots.length, 'run')} scheduled, none recorded.${doubt}`,
        )
      : slots.map(({ at }) =>
          finding(
            'missed-time',
            { day, startedAt: at, forTarget: scope.target },
            `Nothing meets the schedule ${at ? `at ${zonedTime(at, scope.timeZone)}` : 'that day'}.${doubt}`,
          ),
        ),
  );

  const matched = [...runs, ...undated].flatMap(({ execution }) => execution ?? []);
  const starts = history.rows.flatMap(({ startedAt }) => startedAt ?? []);
  const listed = new Set([...matched, ...population.notArchived.filter((row) => !row.day || inPeriod(row))]);
  return {
    runs: runs.map((run) => auditRunOf(run, scope)),
    undated: undated.map((run) => auditRunOf(run, scope)),
    leftOut: all.flatMap((run) => {
      const reason = reasonToLeaveOut(run, population);
      return reason ? { ...auditRunOf(run, scope), reason } : [];
    }),
    days,
    isOffSnowflake: isOffSnowflake(all),
    history:
      history.rows.length === 0
        ? null
        : {
            objects: history.objects,
            objectIsInferred: history.objectIsInferred,
            files: [...new Set(history.rows.map(({ path }) => path))],
            firstRow: starts[0] ?? null,
            lastRow: starts.at(-1) ?? null,
            rows: history.rows.length,
            executions: history.rows.filter((row) => listed.has(row)).map(executionOf),
          },
    objects: history.allObjects,
    findings: inOrder([...gaps, ...reconciliation(population), ...(await filedElsewhere(library.db, scope))]),
  };
});
