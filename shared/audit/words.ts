// The audit's terms, for readers who know neither dbt nor SQL.

import type { AuditChange, AuditRun, CalendarDay, Incident } from '../contract/audit.ts';
import { formatSeconds } from '../words.ts';
import type { Review, Ticket } from './review.ts';
import type { Schedule, Scope } from './scope.ts';
import { WEEKDAYS } from './time.ts';

/** Each kind of exception: its title, and why it matters. */
export const FINDINGS = {
  'no-run': ['No run that day', 'The schedule asks for a run, and there is no record of one.'],
  'missed-time': ['Scheduled run missed', 'No run started near this scheduled time.'],
  'not-archived': [
    'Not archived',
    'Snowflake ran it, but its files are not in the library, so what it did is unknown.',
  ],
  'not-in-history': [
    'Not in the history',
    "The library has this run, but Snowflake's history does not list it.",
  ],
  'outcome-differs': [
    'Records disagree',
    "Snowflake's history and the run's files do not tell the same story.",
  ],
  undated: ['Cannot be dated', 'It may or may not belong to the period, and no dated figure counts it.'],
  'no-target': ['Target not recorded', 'It is counted here, since it may have been for this target.'],
  'filed-elsewhere': [
    'May belong here',
    'No figure counts these runs. If they are of this project, merge the two on the Library screen.',
  ],
  unseen: [
    'Changes not visible',
    'The manifest is the record of the code that a run used. A change made and undone around this run would leave no trace.',
  ],
  'test-removed': ['Test removed', 'The check is no longer part of the project.'],
  'test-disabled': ['Test disabled', 'The check is still written down, but switched off.'],
  'test-lowered': [
    'Test lowered to a warning',
    'Bad data no longer fails the run, nor holds back the tables built from it.',
  ],
  'test-rule': [
    'Test threshold changed',
    'The check now looks at other rows, or tolerates another number of bad ones.',
  ],
  'test-unselected': [
    'Test not selected',
    'The check was in the project, but the command did not ask for it, or stopped before it.',
  ],
  'off-schedule': ['Off schedule', 'The schedule does not account for this run.'],
  'full-refresh': [
    'Full refresh',
    'Tables that normally only get new rows were thrown away and built again.',
  ],
  'run-operation': [
    'Run-operation',
    'A macro, or SQL given with the command, was run directly. It can change any table, outside the models and their tests.',
  ],
  'other-target': [
    'Other target',
    'A target says which database and role dbt uses. These runs are outside the population.',
  ],
  'unusual-user': ['Unusual user', "The name comes from Snowflake's history."],
  'snapshot-overlap': [
    'Snapshot runs overlapped',
    'A snapshot keeps the history of a table. Two runs at once can record a change twice.',
  ],
  'snapshot-missed': [
    'Snapshot missed',
    'A snapshot sees only the moments at which it runs. Values that came and went in between are lost.',
  ],
  'snapshot-config': ['Snapshot config changed', 'History before and after was recorded by different rules.'],
} as const satisfies Record<string, readonly [title: string, meaning: string]>;
export type FindingKind = keyof typeof FINDINGS;

/** A day of a test or a snapshot. Of several results, the first in this order is shown. */
export const CELLS = {
  F: 'failed',
  W: 'warned',
  S: 'skipped',
  N: 'not selected',
  P: 'passed',
  D: 'disabled',
  '?': 'unknown',
  '-': 'not in the project',
  '.': 'no run',
} as const;
export type Cell = keyof typeof CELLS;

export const TYPE_MEANINGS: Record<string, string> = {
  model: 'a query that builds a table',
  macro: 'a piece of code that models share',
  seed: 'a table loaded from a file in the project',
  snapshot: "a table that keeps another's history",
  source: 'data loaded from outside the project',
  test: 'a check on the data',
  unit_test: "a check on a model's logic",
  operation: 'a statement sent before or after each run',
  var: 'a setting that code can read',
};

export const typeWords = (type: string): string =>
  TYPE_MEANINGS[type] ? `In dbt, "${type.replace('_', ' ')}" means ${TYPE_MEANINGS[type]}.` : '';

export const HOW_WORDS: Record<AuditChange['how'], string> = {
  code: 'code changed',
  config: 'config changed',
  value: 'changed',
  added: 'added',
  removed: 'removed',
  disabled: 'disabled',
  enabled: 'enabled',
};

export const isShort = ({ missed, notArchived }: CalendarDay): boolean => missed + notArchived > 0;

export const dayMarks = (day: CalendarDay): string =>
  `${day.runs}${day.failed > 0 ? '*' : day.unknown > 0 ? '?' : ''}${isShort(day) ? '!' : ''}`;

export const CALENDAR_KEY =
  'The number of runs on each day. * marks a failure among them, ? an unknown outcome, and ! a run that was missed or is not archived.';

export const matchWords = ({ match }: AuditRun, hasHistory: boolean): string =>
  match === 'time' ? 'by time (inferred)' : match ? 'by query id' : hasHistory ? 'not found' : 'no history';

export const recoveryWords = ({ seconds, openAtPeriodEnd }: Incident): string =>
  seconds === null ? 'still open' : `${formatSeconds(seconds)}${openAtPeriodEnd ? ', after the period' : ''}`;

export function scheduleWords(schedule: Schedule | null): string {
  if (!schedule) return 'none stated';
  const { days, times, timeZone, graceMinutes, command, holidays } = schedule;
  return [
    command ? `dbt ${command}` : 'a run',
    days.length === 7 ? 'every day' : `on ${WEEKDAYS.filter((day) => days.includes(day)).join(', ')}`,
    times.length > 0
      ? `at ${times.join(', ')} ${timeZone}, give or take ${graceMinutes} min`
      : `(${timeZone})`,
    ...(holidays.length > 0 ? [`except ${holidays.join(', ')}`] : []),
  ].join(' ');
}

export const packName = (project: string, { target, from, to }: Scope): string =>
  ['evidence', project, target, from, 'to', to]
    .filter(Boolean)
    .join('-')
    .replace(/[^\p{L}\p{N}_-]+/gu, '_');

/** An incident also keeps what was written under a later failure, before an earlier one was imported. */
export function idsOf(subject: { id: string } | Incident): string[] {
  if ('failures' in subject) return subject.failures.map(({ runId }) => incidentId(runId, subject.node));
  // Released journals have notes on a missed time that name no target.
  return [...new Set([subject.id, subject.id.replace(/:@.*/, '')])];
}

/** An incident may have got another id since it was drawn for a sample. */
export const incidentsById = (incidents: Incident[]): Map<string, Incident> =>
  new Map(incidents.flatMap((incident) => idsOf(incident).map((id) => [id, incident])));

export const incidentId = (runId: string, node: string | null): string =>
  `incident:${runId}:${node ?? 'run'}`;

export const approves = ({ isRejected, unsettled }: Ticket): boolean => !isRejected && !unsettled;

/** Those that stand. An approval falls when a later export has that ticket rejected, cancelled or reopened. */
export function ticketsIn(reviews: Review[]): Ticket[] {
  const links = reviews.flatMap((review) =>
    review.type === 'ticket-linked' && !review.withdrawn ? review : [],
  );
  const setbacks = links.filter(({ ticket }) => !approves(ticket));
  const isOverruled = (reference: string, at: string) =>
    setbacks.some(
      (later) => later.at > at && later.ticket.reference.toLowerCase() === reference.toLowerCase(),
    );
  return links.flatMap(({ ticket, at }) =>
    approves(ticket) && isOverruled(ticket.reference, at) ? [] : ticket,
  );
}

export function reviewWords(review: Review): [kind: string, text: string] {
  if (review.type === 'noted') return ['Note', review.text];
  if (review.type === 'signed-off')
    return [review.conclusion === 'accepted' ? 'Signed off' : 'Signed off with an exception', review.text];
  const { reference, title, author, approver, isRejected, unsettled, source } = review.ticket;
  const decision = isRejected ? 'Rejected' : (unsettled ?? (approver && `Approved by ${approver}`));
  const parts = [title, author && `Made by ${author}`, decision, source];
  return [`Ticket ${reference}`, parts.filter(Boolean).join('. ')];
}
