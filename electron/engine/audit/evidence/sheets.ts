// The workbook's sheets in order, led by how they were made. The report prints some of the same.

import { agreementFigures, answersOf } from '../../../../shared/audit/answers.ts';
import { runIdsOf } from '../../../../shared/audit/lists.ts';
import { METHOD, parametersOf, populationQuery } from '../../../../shared/audit/method.ts';
import { zonedTime } from '../../../../shared/audit/time.ts';
import { CELLS } from '../../../../shared/audit/words.ts';
import { HASH_LIMITS, verificationSummary } from '../../../../shared/integrity-words.ts';
import { PARAMETERS, QUERIES } from '../queries.ts';
import type { Evidence } from './gather.ts';
import { listings } from './listings.ts';
import { type Sheet, sheetOf } from './sheet.ts';
import { supportingSheets } from './supporting-sheets.ts';

export function answers(evidence: Evidence) {
  const { verification, agreements, completeness } = evidence;
  const runIds = new Set(runIdsOf(completeness));
  return answersOf(evidence, [
    { text: verificationSummary(verification).replace(/\.$/, ''), view: 'integrity' },
    ...agreementFigures(agreements.filter(({ runId }) => runIds.has(runId))),
  ]);
}

export const parameters = ({
  project,
  scope,
  completeness,
  writtenAt,
  version,
  head,
  options,
}: Evidence): [string, string][] => [
  ...parametersOf(project, scope, completeness),
  ['Written', `${zonedTime(writtenAt, scope.timeZone)}, by Runback ${version}`],
  ["Journal's latest hash", `${head.hash} (line ${head.lines})`],
  ['Masked', options.rowValues ? 'credentials only' : 'credentials, and the row values that errors quote'],
  ['Originals', options.originals ? 'those of the sampled runs are included, unmasked' : 'not included'],
];

export const queriesOf = ({ scope }: Evidence): [string, string][] => [
  ['The population, for `runback sql`', populationQuery(scope)],
  ['Parameters of the queries below', PARAMETERS],
  ...Object.entries(QUERIES),
];

export const sampleWords = ({ scope }: Evidence, sample: Evidence['samples'][number]): string =>
  `${sample.drawn.length} of ${sample.populationSize} ${sample.of} from ${sample.from} to ${sample.to} (${sample.timeZone}), seed "${sample.seed}", drawn by ${sample.by} on ${zonedTime(sample.at, scope.timeZone)}. ` +
  `SHA-256 of the population's sorted ids, one a line: ${sample.populationSha256}. Since then it has gained ${sample.since.added} and lost ${sample.since.removed}.`;

const ORDER = ['Population', 'Reconciliation', 'Exceptions', 'Incidents', 'Changes', 'Sample', 'Sign-offs'];

export function sheetsOf(evidence: Evidence): Sheet[] {
  const rank = ({ name }: Sheet) => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);
  const sheets = [...listings(evidence), ...supportingSheets(evidence)].sort((a, b) => rank(a) - rank(b));
  const under = (group: string, pairs: string[][]) => pairs.map((pair) => [group, ...pair]);
  const lines = [
    ...under('Scope', parameters(evidence)),
    ...under(
      'Answers',
      answers(evidence).map(({ question, figures }) => [
        question,
        figures.map(({ text }) => text).join('; '),
      ]),
    ),
    ...under(
      'Rows',
      sheets.map(({ name, rows }) => [name, String(rows.length)]),
    ),
    ...under(
      'Samples',
      evidence.samples.map((sample) => [sample.sampleId, sampleWords(evidence, sample)]),
    ),
    ...under('Method', [
      ['Times', `All times in this workbook are in ${evidence.scope.timeZone}.`],
      ...METHOD,
      [
        'Tests by day',
        `${Object.entries(CELLS)
          .map(([mark, word]) => `${mark === '.' ? 'empty:' : mark} ${word}`)
          .join(', ')}.`,
      ],
    ]),
    ...under('Limits', [
      ...evidence.changes.limits.map((limit) => ['Changes', limit]),
      ...HASH_LIMITS.map((limit) => ['Hashes', limit]),
    ]),
    ...under('Integrity', [
      ...evidence.verification.findings.map(({ path, text }) => [path, text]),
      ...evidence.verification.notes.map((note) => ['Note', note]),
    ]),
    ...under('Queries', queriesOf(evidence)),
  ];
  const first = sheetOf('Parameters', lines, [
    ['Part', 11, (line) => line[0]],
    ['Name', 54, (line) => line[1]],
    ['Value', 120, (line) => line[2]],
  ]);
  return [first, ...sheets];
}
