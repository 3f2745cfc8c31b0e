// How a listing was made: its parameters, and the rules behind each figure.

import type { Completeness } from '../contract/audit.ts';
import { groupBy } from '../group-by.ts';
import { counted, formatCount } from '../words.ts';
import type { ProjectChoice, Scope } from './scope.ts';
import { periodOf, zonedTime } from './time.ts';
import { scheduleWords } from './words.ts';

export const SAMPLE_RULE =
  'Each item of the frozen population is ranked by the SHA-256 of the seed, a colon and its id, and the lowest are taken. Undated runs are not drawn.';

export const METHOD: [subject: string, rule: string][] = [
  [
    'Population',
    'A run is one invocation of dbt. It belongs to the day on which it started. Runs that name no target are included. The compile that comes with a deploy is a change, and no run.',
  ],
  [
    'Schedule',
    'Each scheduled time takes one run that started near it, and one of each further step that the same user routinely starts with it. Other runs are off schedule.',
  ],
  [
    'Reconciliation',
    "A run and a row of Snowflake's history match by query id. A run without one matches if it started during exactly one execution of its command, and no other run did; that match is inferred.",
  ],
  [
    'Incidents',
    'An incident lasts from the end of a failed model, seed, snapshot or test to the end of its next success in this target. Being skipped, compiled, cloned, run on no rows or only warned about is no success. A run that failed with no failed node lasts to the next success of its command.',
  ],
  [
    'Changes',
    'Each manifest is compared with the one before: code, config, macros, seed checksums, and what YAML declares of tests, constraints and sources, but not documentation. Command-line vars are compared with the last run of the same command. A change first ran when its node next had a result; one without results of its own, with the next run.',
  ],
  [
    'Tests',
    'A day shows the worst that happened to a test: failed, warned, skipped, not selected, passed. It is not selected if a build of its table left it out, or if no run of that day had it.',
  ],
  [
    'Snapshots',
    'A snapshot is due at the scheduled times of day at which it mostly succeeds; failing those, on each scheduled day; and without a schedule, on each day with runs. It is missed if it has no success up to the next scheduled time, or that day.',
  ],
  ['Users', 'Without a list of expected users, one who started less than a tenth of the runs is unusual.'],
  ['Sample', SAMPLE_RULE],
];

export function parametersOf(
  project: ProjectChoice,
  scope: Scope,
  { runs, undated, leftOut, history }: Completeness,
): [string, string][] {
  const { target, from, to, timeZone, rules } = scope;
  const [start, end] = periodOf(scope);
  const time = (instant: string | null) => (instant ? zonedTime(instant, timeZone) : 'unknown');
  const reasons = [...groupBy(leftOut, ({ reason }) => reason)];
  return [
    ['Project', `${project.name} (${project.projectId})${project.sample ? ', made-up sample data' : ''}`],
    ['Target', target ?? 'not recorded'],
    ['Period', `${from} to ${to}, both included (from ${start} up to ${end})`],
    ['Time zone', timeZone],
    ['Schedule', scheduleWords(rules.schedule)],
    ['Expected users', rules.users.join(', ') || 'none stated'],
    ['Time allowed to recover', rules.fixHours === null ? 'none stated' : `${rules.fixHours} h`],
    ['Population', `${counted(runs.length, 'run')}, and ${formatCount(undated.length)} that cannot be dated`],
    [
      'Left out',
      reasons.map(([reason, own]) => `${counted(own.length, 'run')} (${reason})`).join(', ') ||
        'no run of the project',
    ],
    [
      'Execution history',
      history
        ? `${history.objects.join(', ')}${history.objectIsInferred ? ' (inferred from times)' : ''}, ${time(history.firstRow)} to ${time(history.lastRow)}, from ${history.files.length > 3 ? counted(history.files.length, 'file') : history.files.join(', ')}. ${counted(history.rows, 'row')}: ${formatCount(history.executions.length)} reconciled here, ${formatCount(history.rows - history.executions.length)} of deploys, other periods or other targets`
        : 'none in the library',
    ],
  ];
}

/** The population again, over the public views, for the SQL screen or `runback sql`. */
export function populationQuery(scope: Scope): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
  const [start, end] = periodOf(scope);
  return `select r.run_id, coalesce(r.started_at, e.started_at) as started, r.command, r.status
from runs r left join executions e on e.query_id = r.query_id
where r.project_id = ${quoted(scope.projectId)} and not r.deploy
  and (r.target is null${scope.target === null ? '' : ` or r.target = ${quoted(scope.target)}`})
  and started >= '${start}' and started < '${end}'
order by started`;
}
