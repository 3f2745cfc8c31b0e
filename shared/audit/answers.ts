// An auditor's questions, answered in a few sentences each, alike on the screen and in the report.

import type { Changes, Completeness, Controls, Finding, Incident, Sample } from '../contract/audit.ts';
import type { RunAgreement, Verdict } from '../contract/integrity.ts';
import { groupBy } from '../group-by.ts';
import { counted, formatCount, formatSeconds } from '../words.ts';
import { APPROVED, approvalOf } from './approval.ts';
import { RUN_LISTS, TEST_LISTS } from './lists.ts';
import type { Review } from './review.ts';
import type { Scope } from './scope.ts';
import { zonedTime } from './time.ts';
import { FINDINGS, type FindingKind } from './words.ts';

export interface AuditFacts {
  scope: Scope;
  completeness: Completeness;
  incidents: Incident[];
  changes: Changes;
  controls: Controls;
  reviews: Review[];
  samples: Sample[];
}

export type View =
  'completeness' | 'failures' | 'changes' | 'controls' | 'tables' | 'integrity' | 'review' | 'evidence';

/** A few words that open the list behind them. */
interface Figure {
  text: string;
  view: View;
  show?: string;
  needsLook?: boolean;
}

export interface Answer {
  question: string;
  figures: Figure[];
}

/** Oldest first, also across the ids of one incident. */
export function reviewsBySubject(reviews: Review[]): (ids: string[]) => Review[] {
  const groups = groupBy(reviews, ({ subject }) => subject.id);
  return (ids) =>
    ids.flatMap((id) => groups.get(id) ?? []).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

const kindsIn = (findings: Finding[], view: View, wanted = /./): Figure[] =>
  [...groupBy(findings, ({ kind }): FindingKind => kind)]
    .filter(([kind]) => wanted.test(kind))
    .map(([kind, own]) => ({
      text: `${FINDINGS[kind][0]}: ${formatCount(own.length)}`,
      view,
      show: kind,
      needsLook: true,
    }));

const some = (count: number, text: string, view: View, show: string): Figure[] =>
  count > 0 ? [{ text: `${text}: ${formatCount(count)}`, view, show, needsLook: true }] : [];

const notArchived = ({ history }: Completeness) =>
  (history?.executions ?? []).filter(({ runId, day }) => runId === null && day !== null);

const runsIn = ({ runs, undated }: Completeness, list: keyof typeof RUN_LISTS) =>
  [...runs, ...undated].filter(RUN_LISTS[list][1]).length;

const someRuns = (completeness: Completeness, list: keyof typeof RUN_LISTS) =>
  some(runsIn(completeness, list), RUN_LISTS[list][0], 'completeness', list);

function complete({ scope, completeness }: AuditFacts): Figure[] {
  const view = 'completeness';
  const { runs, undated, days, history, findings, isOffSnowflake } = completeness;
  const figures: Figure[] = [
    {
      text:
        counted(runs.length, 'run') +
        (undated.length > 0 ? `, and ${formatCount(undated.length)} undated` : ''),
      view,
      show: 'runs',
    },
    history
      ? {
          text: `${formatCount(runsIn(completeness, 'matched'))} found in Snowflake's history`,
          view,
          show: 'matched',
        }
      : {
          text: isOffSnowflake
            ? 'Not reconciled with an outside record of runs'
            : "Not reconciled with Snowflake's history",
          view,
          needsLook: true,
        },
    ...kindsIn(findings, view),
  ];
  if (!scope.rules.schedule) {
    const empty = days.filter((day) => day.runs === 0).length;
    figures.push({
      text: `${counted(empty, 'day')} without a run; no schedule stated`,
      view,
      needsLook: true,
    });
  }
  return figures;
}

function listed({ scope, completeness: { leftOut } }: AuditFacts): Figure[] {
  const text = `From the library's archives, ${scope.from} to ${scope.to} in ${scope.timeZone}`;
  const figures: Figure[] = [{ text, view: 'evidence' }];
  if (leftOut.length > 0)
    figures.push({
      text: `${counted(leftOut.length, 'run')} left out`,
      view: 'completeness',
      show: 'left-out',
    });
  return figures;
}

function failed({ scope, incidents, completeness }: AuditFacts): Figure[] {
  const view = 'failures';
  const longest = incidents.reduce((most, { seconds }) => Math.max(most, seconds ?? 0), 0);
  const open = incidents.filter(({ openAtPeriodEnd }) => openAtPeriodEnd);
  const lacking = notArchived(completeness).filter(({ state }) => state?.endsWith('ERROR')).length;
  const noun = `${runsIn(completeness, 'failed-undated') > 0 ? 'dated ' : ''}${lacking > 0 ? 'archived ' : ''}run`;
  return [
    {
      text: `${counted(runsIn(completeness, 'failed'), noun)} failed`,
      view: 'completeness',
      show: 'failed',
    },
    ...some(lacking, "Failed by Snowflake's history, and not archived", 'completeness', 'not-archived'),
    { text: counted(incidents.length, 'incident'), view },
    ...(longest > 0
      ? [{ text: `Longest recovery ${formatSeconds(longest)}`, view, show: 'slowest' } as const]
      : []),
    ...some(open.length, "Open at the period's end", view, 'open'),
    ...some(incidents.filter(({ isLate }) => isLate).length, `Over ${scope.rules.fixHours} h`, view, 'late'),
    ...someRuns(completeness, 'failed-undated'),
    ...someRuns(completeness, 'unfinished'),
  ];
}

function tested({ controls: { tests, findings }, completeness }: AuditFacts): Figure[] {
  const view = 'controls';
  const passed = tests.filter(TEST_LISTS.passed[1]).length;
  if (tests.length === 0)
    return [{ text: 'No test seen in a dated run', view, show: 'tests', needsLook: true }];
  const seen = [
    completeness.undated.length > 0 && 'dated',
    notArchived(completeness).length > 0 && 'archived',
  ].filter(Boolean);
  const when = seen.length > 0 ? ` in the ${seen.join(', ')} runs` : '';
  const someTests = (list: keyof typeof TEST_LISTS) =>
    some(tests.filter(TEST_LISTS[list][1]).length, TEST_LISTS[list][0], view, list);
  return [
    { text: counted(tests.length, 'test'), view, show: 'tests' },
    { text: `${formatCount(passed)} always passed${when}`, view, show: 'passed' },
    ...someTests('lapsed'),
    ...someTests('unproven'),
    ...kindsIn(findings, view, /^test-/),
  ];
}

export function agreementFigures(agreements: RunAgreement[]): Figure[] {
  const view = 'integrity';
  const having = (verdict: Verdict) => agreements.filter((run) => run.verdict === verdict).length;
  return [
    { text: `${counted(having('agree'), 'run')} whose files agree`, view, show: 'agree' },
    ...some(having('disagree'), 'Their files disagree', view, 'disagree'),
    ...(having('unchecked') > 0
      ? [{ text: `${formatCount(having('unchecked'))} not comparable`, view, show: 'unchecked' } as const]
      : []),
  ];
}

function approved({ scope, changes: { changes }, reviews }: AuditFacts): Figure[] {
  const reviewsOf = reviewsBySubject(reviews);
  const groups = groupBy(changes, (change) => approvalOf(change, reviewsOf([change.id]), scope.timeZone));
  if (changes.length === 0) return [{ text: 'No change seen', view: 'changes' }];
  return [...groups].map(([approval, own]) => ({
    text: `${approval[0]?.toUpperCase()}${approval.slice(1)}: ${formatCount(own.length)}`,
    view: 'changes',
    show: approval,
    needsLook: approval !== APPROVED,
  }));
}

function offSchedule({ scope, completeness, controls }: AuditFacts): Figure[] {
  const found = kindsIn(
    controls.findings,
    'controls',
    /^(off-schedule|full-refresh|run-operation|other-target|unusual-user)$/,
  );
  return [
    ...(found.length > 0 ? found : [{ text: 'Nothing unusual seen', view: 'controls' } as const]),
    ...(scope.rules.schedule
      ? []
      : [{ text: 'No schedule stated', view: 'completeness', needsLook: true } as const]),
    ...someRuns(completeness, 'nameless'),
  ];
}

/** `altered` is the answer about integrity, which takes longer to find than the others. */
export function answersOf(facts: AuditFacts, altered: Figure[]): Answer[] {
  const { changes, controls, samples } = facts;
  const answers: Record<string, Figure[]> = {
    'Is this every run of the period?': complete(facts),
    'How was this listing made?': listed(facts),
    'Which runs failed, and was each put right in time?': failed(facts),
    'What changed, and when did it first run?': [
      { text: counted(changes.changes.length, 'change'), view: 'changes' },
      ...kindsIn(changes.findings, 'changes'),
      ...some(changes.limits.length, 'Limits to what can be seen', 'changes', 'all'),
    ],
    'Was each change approved beforehand, by someone else?': approved(facts),
    'Did the data tests operate every time?': tested(facts),
    'Who ran things off schedule?': offSchedule(facts),
    'Which items do I test, and can a reviewer draw them again?':
      samples.length === 0
        ? [{ text: 'No sample drawn yet', view: 'review' }]
        : samples.map(({ sampleId, drawn, populationSize, of, seed, at, by }) => ({
            text: `${formatCount(drawn.length)} of ${formatCount(populationSize)} ${of}, seed ${seed}, drawn by ${by} on ${zonedTime(at, facts.scope.timeZone)}`,
            view: 'review',
            show: sampleId,
          })),
    'Has the evidence been altered?': altered,
    'What feeds a table, and was its logic stable?': [
      { text: 'Sources and last changes, table by table', view: 'tables' },
      ...kindsIn(controls.findings, 'controls', /^snapshot-/),
    ],
  };
  return Object.entries(answers).map(([question, figures]) => ({ question, figures }));
}
