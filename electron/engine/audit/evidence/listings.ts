// The sheets that list what an audit found.

import { approvalOf, decidingTicket } from '../../../../shared/audit/approval.ts';
import { weekdayOf, zonedTime } from '../../../../shared/audit/time.ts';
import { approves, FINDINGS, HOW_WORDS, matchWords, reviewWords } from '../../../../shared/audit/words.ts';
import type { AuditChange } from '../../../../shared/contract/audit.ts';
import { VERDICT_WORDS } from '../../../../shared/integrity-words.ts';
import type { Evidence } from './gather.ts';
import { reviewColumns } from './review-columns.ts';
import { ID_WIDTH, type Sheet, sheetOf, time } from './sheet.ts';

const yes = (flag: boolean | null) => (flag === null ? null : flag ? 'yes' : 'no');

export function listings(evidence: Evidence): Sheet[] {
  const { scope, completeness, incidents, changes, findings, reviews, reviewsOf, diffs } = evidence;
  const { history } = completeness;
  const runs = [...completeness.runs, ...completeness.undated];
  const runsById = new Map(runs.map((run) => [run.runId, run]));
  const verdicts = new Map(evidence.agreements.map(({ runId, verdict }) => [runId, VERDICT_WORDS[verdict]]));
  const review = reviewColumns(evidence);
  const reconciled = [
    ...(history?.executions ?? []).map((execution) => ({
      execution,
      run: runsById.get(execution.runId ?? ''),
    })),
    ...runs.filter(({ match }) => !match).map((run) => ({ execution: undefined, run })),
  ];
  function ticketOf(change: AuditChange) {
    const ticket = decidingTicket(change, reviewsOf([change.id]), scope.timeZone);
    return ticket && approves(ticket) ? ticket : undefined;
  }
  return [
    sheetOf('Population', runs, [
      ['Run', ID_WIDTH, (run) => run.runId],
      ['Started', 19, (run) => time(run.startedAt) ?? 'cannot be dated'],
      ['Ended', 19, (run) => time(run.endedAt)],
      ['Command', 14, (run) => run.command],
      ['Arguments', 30, (run) => run.arguments],
      ['Target', 9, (run) => run.target],
      ['Status', 9, (run) => run.status],
      ['User', 18, (run) => run.user],
      ['Results', 9, (run) => run.results],
      ['Failed', 8, (run) => run.failed],
      ['dbt', 9, (run) => run.dbtVersion],
      ['Manifest', 10, (run) => yes(run.hasManifest)],
      ['Its files', 14, (run) => verdicts.get(run.runId)],
      ['Query id', ID_WIDTH, (run) => run.queryId],
      ...review,
    ]),
    sheetOf('Reconciliation', reconciled, [
      [
        'Outcome',
        26,
        ({ run }) =>
          !run
            ? 'in the history only'
            : run.match
              ? `matched ${matchWords(run, true)}`
              : history
                ? `in the library only${run.day ? '' : ', undated'}`
                : 'no history to match',
      ],
      ['Query id', ID_WIDTH, ({ execution, run }) => execution?.queryId ?? run?.queryId],
      ['Query started', 19, ({ execution }) => time(execution?.startedAt)],
      ['User', 18, ({ execution }) => execution?.user],
      ['Command', 14, ({ execution, run }) => execution?.command ?? run?.command],
      ['State in Snowflake', 19, ({ execution }) => execution?.state],
      ['Run', ID_WIDTH, ({ run }) => run?.runId],
      ['Run started', 19, ({ run }) => time(run?.startedAt)],
      ['Run status', 11, ({ run }) => run?.status],
    ]),
    sheetOf('Calendar', completeness.days, [
      ['Day', 12, ({ day }) => day],
      ['Weekday', 10, ({ day }) => weekdayOf(day)],
      ['Scheduled', 11, ({ expected }) => (scope.rules.schedule ? expected : null)],
      ['Runs', 8, (day) => day.runs],
      ['Failed', 8, (day) => day.failed],
      ['Outcome unknown', 17, (day) => day.unknown],
      ['Missed', 9, ({ missed }) => (scope.rules.schedule ? missed : null)],
      ['Not archived', 14, ({ notArchived }) => (history ? notArchived : null)],
    ]),
    sheetOf('Exceptions', findings, [
      ['Exception', 26, ({ kind }) => FINDINGS[kind][0]],
      ['When', 19, ({ at, day }) => time(at) ?? day ?? 'unknown'],
      ['What happened', 70, ({ text }) => text],
      ['Run', ID_WIDTH, ({ runId }) => runId],
      ['Query id', ID_WIDTH, ({ queryId }) => queryId],
      ...review,
    ]),
    sheetOf('Incidents', incidents, [
      ['What failed', 32, ({ name }) => name],
      ['Failed', 19, ({ failedAt }) => time(failedAt)],
      ['Recovered', 19, ({ recovered }) => time(recovered?.at) ?? 'still open'],
      ['Hours', 8, ({ seconds }) => (seconds === null ? null : Math.round(seconds / 36) / 100)],
      ['Failures', 9, ({ failures }) => failures.length],
      ['Late', 7, ({ isLate }) => yes(isLate)],
      ['Weekend', 10, ({ overWeekend }) => yes(overWeekend)],
      ["Open at the period's end", 13, ({ openAtPeriodEnd }) => yes(openAtPeriodEnd)],
      ['Error', 70, ({ failures, note }) => [failures[0]?.message, note].filter(Boolean).join('\n')],
      ['Run', ID_WIDTH, ({ runId }) => runId],
      ['Recovered in run', ID_WIDTH, ({ recovered }) => recovered?.runId],
      ['Node', 44, ({ node }) => node],
      ...review,
    ]),
    sheetOf('Changes', changes.changes, [
      ['Name', 32, ({ name }) => name],
      ['Type', 11, ({ type }) => type],
      ['Change', 15, ({ how }) => HOW_WORDS[how]],
      ['Last without it', 19, ({ previous }) => time(previous.at)],
      ['First seen', 19, ({ seenAt }) => time(seenAt)],
      ['First ran', 19, ({ firstRan }) => time(firstRan?.at) ?? 'not seen to run'],
      ['May have run from', 19, ({ blind }) => time(blind[0]?.at)],
      [
        'Diff',
        60,
        ({ id }) =>
          diffs
            .get(id)
            ?.map((hunk) => hunk.map(({ sign, text }) => `${sign} ${text}`).join('\n'))
            .join('\n…\n'),
      ],
      ['Approval', 24, (change) => approvalOf(change, reviewsOf([change.id]), scope.timeZone)],
      ['Made by', 16, (change) => ticketOf(change)?.author],
      ['Approved by', 16, (change) => ticketOf(change)?.approver],
      ['Approved at', 19, (change) => time(ticketOf(change)?.approvedAt)],
      ...review,
      ['Seen in', 9, ({ byDeploy }) => (byDeploy ? 'deploy' : 'run')],
      ['Run', ID_WIDTH, ({ runId }) => runId],
      ['File', 40, ({ path }) => path],
    ]),
    sheetOf('Sign-offs', reviews, [
      ['Recorded', 19, ({ at }) => time(at)],
      ['Stated name', 18, ({ by }) => by],
      ['Entry', 26, (entry) => reviewWords(entry)[0]],
      ['On', 50, ({ subject }) => subject.label],
      ['Text', 60, (entry) => reviewWords(entry)[1]],
      [
        'Withdrawn',
        30,
        ({ withdrawn }) => withdrawn && `by ${withdrawn.by}, ${zonedTime(withdrawn.at, scope.timeZone)}`,
      ],
      ['Item id', 60, ({ subject }) => subject.id],
    ]),
  ];
}
