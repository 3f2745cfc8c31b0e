// The pack's report: one HTML file that runs no script, loads nothing and is laid out for paper.

import { approvalOf } from '../../../../shared/audit/approval.ts';
import { METHOD } from '../../../../shared/audit/method.ts';
import { shortTime, wallClock } from '../../../../shared/audit/time.ts';
import {
  CALENDAR_KEY,
  dayMarks,
  FINDINGS,
  HOW_WORDS,
  isShort,
  matchWords,
  reviewWords,
} from '../../../../shared/audit/words.ts';
import type { AuditRun, CalendarDay } from '../../../../shared/contract/audit.ts';
import { escaped, htmlBlock } from '../../../../shared/documents/html.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { HASH_LIMITS, VERDICT_WORDS, verificationSummary } from '../../../../shared/integrity-words.ts';
import { counted, shortId } from '../../../../shared/words.ts';
import type { Evidence } from './gather.ts';
import { REPORT_STYLE } from './report-style.ts';
import type { Sheet, Value } from './sheet.ts';
import { answers, parameters, queriesOf, sampleWords } from './sheets.ts';

const tag = (name: string, text: string) => `<${name}>${escaped(text)}</${name}>`;
const list = (items: string[]) =>
  items.length === 0 ? '' : htmlBlock({ type: 'list', items: items.map((item) => [item]) });

const pairs = (rows: (string | null)[][]) =>
  `<table class="pairs">${rows.map(([name, value]) => `<tr>${tag('th', name ?? '')}${tag('td', value ?? 'unknown')}</tr>`).join('')}</table>`;

/** Too long for a column of a page, so they get a line of their own below their row. */
const BELOW = ['Error', 'Text'];

/** Its head is repeated on each page. Short cells, such as times and names, stay on one line. */
function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return tag('p', 'None.');
  const beside = (cells: string[]) => cells.filter((_, at) => !BELOW.includes(head[at] ?? ''));
  const cell = (text: string) =>
    `<td${text.length <= 19 || /^\w{1,36}$/.test(text) ? ' class="short"' : ''}>${escaped(text)}</td>`;
  const body = rows.map((row) => {
    const below = row.filter((text, at) => text && BELOW.includes(head[at] ?? ''));
    const lines = below.map(
      (text) => `<tr><td class="below" colspan="${beside(head).length}">${escaped(text)}</td></tr>`,
    );
    return `<tbody><tr>${beside(row).map(cell).join('')}</tr>${lines.join('')}</tbody>`;
  });
  return `<table><thead><tr>${beside(head)
    .map((title) => tag('th', title))
    .join('')}</tr></thead>${body.join('\n')}</table>`;
}

function calendar(days: CalendarDay[]): string {
  const cell = (day: CalendarDay | undefined) => {
    if (!day) return '<td></td>';
    return `<td class="${isShort(day) ? 'gap' : day.failed > 0 ? 'failed' : ''}">${dayMarks(day)}</td>`;
  };
  const numbers = Array.from({ length: 31 }, (_, at) => at + 1);
  const months = [...groupBy(days, ({ day }) => day.slice(0, 7))].map(
    ([month, own]) =>
      `<tr><th>${month}</th>${numbers.map((number) => cell(own.find(({ day }) => Number(day.slice(8)) === number))).join('')}</tr>`,
  );
  return `<table class="calendar"><thead><tr><td></td>${numbers.map((number) => `<th>${number}</th>`).join('')}</tr></thead>${months.join('')}</table>`;
}

function changeCards({ scope, changes, diffs, reviewsOf }: Evidence): string[] {
  const time = (instant: string) => shortTime(instant, scope.timeZone);
  return changes.changes.map((change) => {
    const { id, name, type, how, runId, seenAt, byDeploy, firstRan, blind } = change;
    const reviews = reviewsOf([id]).filter(({ withdrawn }) => !withdrawn);
    const facts = [
      `First seen ${time(seenAt)} in ${byDeploy ? 'deploy' : 'run'} ${shortId(runId)}`,
      !firstRan
        ? 'not seen to run'
        : firstRan.runId === runId
          ? 'ran then'
          : `first ran ${time(firstRan.at)}`,
      blind[0] && `may have run unseen from ${time(blind[0].at)}`,
      approvalOf(change, reviews, scope.timeZone),
      ...reviews.map((review) => `${reviewWords(review)[0]} (${review.by})`),
    ];
    const diff = htmlBlock({ type: 'lines', isDiff: true, hunks: diffs.get(id) ?? [] });
    return `<div class="card">${tag('h3', `${name} (${type}): ${HOW_WORDS[how]}`)}${tag('p', `${facts.filter(Boolean).join('; ')}.`)}${diff}</div>`;
  });
}

function runPage(run: AuditRun, evidence: Evidence): string {
  const {
    scope,
    completeness,
    outcomes,
    incidents,
    changes,
    findings,
    agreements,
    sampledArchives,
    reviews,
  } = evidence;
  const { runId } = run;
  const time = (instant: string | null) =>
    instant && `${wallClock(instant, scope.timeZone)} ${scope.timeZone}`;
  const results = groupBy(
    outcomes.filter((outcome) => outcome.runId === runId),
    ({ kind }) => kind,
  );
  const events = [
    ...incidents.flatMap(({ name, failures, recovered }) =>
      failures
        .filter((failure) => failure.runId === runId)
        .map(({ message }) => [
          `${name} failed`,
          `${message ?? 'No message.'}\n${recovered ? `Recovered ${time(recovered.at)}.` : 'Still open.'}`,
        ]),
    ),
    ...changes.changes
      .filter((change) => change.runId === runId)
      .map(({ name, how }) => ['Change', `${name}, ${HOW_WORDS[how]}`]),
    ...findings.filter((found) => found.runId === runId).map(({ kind, text }) => [FINDINGS[kind][0], text]),
  ];
  // A sample may be of a longer period, and an incident or a change may date from before this one.
  const isListed = run.day === null || (run.day >= scope.from && run.day <= scope.to);
  const checks = agreements.find((agreement) => agreement.runId === runId)?.checks ?? [];
  const files = sampledArchives
    .filter(({ runIds }) => runIds.includes(runId))
    .flatMap((archive) => archive.files);
  const remarks = reviews.filter(({ subject, withdrawn }) => subject.runId === runId && !withdrawn);
  return [
    `<section class="page">${tag('h2', `Sampled run ${shortId(runId)}`)}`,
    pairs([
      ['Run', runId],
      ['Command', `dbt ${run.command ?? '?'} ${run.arguments ?? ''}`],
      ['Started', time(run.startedAt)],
      ['Ended', time(run.endedAt)],
      ['Status', run.status],
      ['User', run.user],
      ['Query id', run.queryId],
      ["In Snowflake's history", matchWords(run, completeness.history !== null)],
      ...[...results].map(([kind, own]) => [
        `Results: ${kind}`,
        own.map(({ status, count }) => `${count} ${status}`).join(', '),
      ]),
    ]),
    tag('h3', 'Failures, changes and exceptions'),
    isListed ? '' : tag('p', 'This run lies outside the period, so these may not be all.'),
    isListed && events.length === 0 ? tag('p', 'None.') : pairs(events),
    tag('h3', 'Do its log, manifest and results agree?'),
    pairs(checks.map(({ name, outcome, detail }) => [name, `${VERDICT_WORDS[outcome]}: ${detail}`])),
    tag('h3', 'Originals, by SHA-256'),
    pairs(files.slice(0, 5).map(({ path, sha256 }) => [path, sha256])),
    files.length > 5 ? tag('p', `The workbook lists all ${counted(files.length, 'file')}.`) : '',
    tag('h3', 'Review'),
    pairs(
      remarks.map((review) => [
        reviewWords(review)[0],
        `${reviewWords(review)[1]}\n${review.by}, ${time(review.at)}, on ${review.subject.label}`.trim(),
      ]),
    ),
    '<p class="signature"><span>Reviewer</span><span>Date</span><span>Conclusion</span></p></section>',
  ].join('\n');
}

export function reportOf(evidence: Evidence, sheets: Sheet[]): string {
  const { project, scope, completeness, changes, findings, samples, verification, agreements, head } =
    evidence;
  const { timeZone } = scope;
  const text = (value: Value, title: string) =>
    value && typeof value === 'object'
      ? wallClock(value.instant, timeZone).slice(0, 16)
      : title === 'Run'
        ? shortId(String(value ?? ''))
        : String(value ?? '');
  const printed = (name: string, titles: string[], isWanted = (_: string[]) => true) => {
    const { columns, rows } = sheets.find((sheet) => sheet.name === name) as Sheet;
    const places = titles.map((title) => columns.findIndex((column) => column.title === title));
    return table(
      titles,
      rows.map((row) => titles.map((title, at) => text(row[places[at] ?? -1], title))).filter(isWanted),
    );
  };
  const reconciled = groupBy(sheets.find(({ name }) => name === 'Reconciliation')?.rows ?? [], ([outcome]) =>
    String(outcome),
  );
  const disagreements = agreements.flatMap(({ runId, checks }) =>
    checks
      .filter(({ outcome }) => outcome === 'disagree')
      .map(({ detail }) => `Run ${shortId(runId)}: ${detail}`),
  );
  const dayCounts = ['passed', 'warned', 'failed', 'skipped', 'not selected', 'disabled'].map(
    (word) => `Days ${word}`,
  );
  const title = `Audit evidence: ${[project.name, scope.target].filter(Boolean).join(', ')}, ${scope.from} to ${scope.to}`;
  const body = [
    tag('h1', title),
    tag(
      'p',
      `Times are in ${timeZone}. The workbook beside this report has each listing in full, and what feeds each table.`,
    ),
    tag('h2', 'Summary'),
    pairs(
      answers(evidence).map(({ question, figures }) => [
        question,
        figures.map((figure) => figure.text).join('\n'),
      ]),
    ),
    tag('h2', 'Parameters'),
    pairs(parameters(evidence)),
    tag('h2', 'Completeness'),
    tag('p', CALENDAR_KEY),
    calendar(completeness.days),
    tag(
      'h3',
      completeness.isOffSnowflake && !completeness.history
        ? 'Reconciliation'
        : "Reconciliation with Snowflake's history",
    ),
    pairs([...reconciled].map(([outcome, own]) => [outcome, String(own.length)])),
    tag('h2', 'Exceptions'),
    printed('Exceptions', ['When', 'Exception', 'What happened', 'Run', 'Tickets', 'Conclusion']),
    findings.length > 0 ? tag('h3', 'What each kind means') : '',
    pairs([...new Set(findings.map(({ kind }) => kind))].map((kind) => [...FINDINGS[kind]])),
    tag('h2', 'Failures'),
    printed('Incidents', ['What failed', 'Failed', 'Recovered', 'Hours', 'Late', 'Error', 'Tickets']),
    tag('h2', 'Tests and snapshots that did not always pass'),
    printed('Tests by day', ['Test or snapshot', ...dayCounts], (row) =>
      row.slice(2).some((days) => days !== '0'),
    ),
    tag('h2', 'Changes'),
    list(changes.limits),
    ...(changes.changes.length > 0 ? changeCards(evidence) : [tag('p', 'None seen.')]),
    tag('h2', 'Sample'),
    list(samples.map((sample) => sampleWords(evidence, sample))),
    printed('Sample', ['Seed', 'Rank', 'Item', 'Tickets', 'Conclusion', 'Signed off by']),
    tag('h2', 'Notes, tickets and sign-offs'),
    printed('Sign-offs', ['Recorded', 'Stated name', 'Entry', 'On', 'Text', 'Withdrawn']),
    tag('h2', 'Integrity'),
    tag('p', verificationSummary(verification)),
    list([
      ...verification.findings.map(({ path, text }) => `${path}: ${text}`),
      ...disagreements,
      ...verification.notes,
    ]),
    tag(
      'p',
      'The first command checks this pack, in its folder. The second checks that the library still holds all that it held when the pack was written.',
    ),
    tag('pre', `sha256sum -c SHA256SUMS\nrunback verify --hash ${head.hash}`),
    list(HASH_LIMITS),
    tag('h2', 'Method'),
    pairs(METHOD),
    ...evidence.sampledRuns.map((run) => runPage(run, evidence)),
    `<section class="page">${tag('h2', 'Queries')}`,
    ...queriesOf(evidence).map(([name, sql]) => tag('h3', name) + tag('pre', sql)),
    '</section>',
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
${tag('title', title)}
<style>${REPORT_STYLE}</style>
${body.join('\n')}
</html>
`;
}
