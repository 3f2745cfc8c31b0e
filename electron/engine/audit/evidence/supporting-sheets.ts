// The sheets from which a reviewer can do the work again.

import { daysOf } from '../../../../shared/audit/time.ts';
import { CELLS, HOW_WORDS, incidentsById } from '../../../../shared/audit/words.ts';
import { counted } from '../../../../shared/words.ts';
import type { Evidence } from './gather.ts';
import { reviewColumns } from './review-columns.ts';
import { type Column, ID_WIDTH, type Sheet, sheetOf, time } from './sheet.ts';

export function supportingSheets(evidence: Evidence): Sheet[] {
  const { scope, controls, samples, frozen, archives, sampledArchives, historyExports, tables } = evidence;
  const days = daysOf(scope);
  const incidents = incidentsById(evidence.incidents);
  const drawn = samples.flatMap((sample) =>
    sample.drawn.map((item, at) => ({ ...incidents.get(item.id), ...item, sample, rank: at + 1 })),
  );
  const files = [
    ...historyExports.map((entry) => ({ ...entry, importedAt: entry.at, runIds: [] })),
    ...archives,
  ].flatMap((archive) => archive.files.map((file) => ({ archive, file })));
  const members = sampledArchives.flatMap((archive) =>
    archive.members.map((member) => ({ archive, member })),
  );
  return [
    sheetOf('Sample', drawn, [
      ['Sample', 14, ({ sample }) => sample.sampleId],
      ['Of', 10, ({ sample }) => sample.of],
      ['Seed', 14, ({ sample }) => sample.seed],
      ['Rank', 7, ({ rank }) => rank],
      ['Item', 56, ({ label }) => label],
      ['Item id', 44, ({ id }) => id],
      ...reviewColumns(evidence),
    ]),
    sheetOf(
      'Frozen population',
      frozen.flatMap(({ sampleId, population }) => population.map((id) => ({ sampleId, id }))),
      [
        ['Sample', 14, ({ sampleId }) => sampleId],
        ['Item id', 90, ({ id }) => id],
      ],
    ),
    sheetOf(
      'Tests by day',
      [...controls.snapshots, ...controls.tests],
      [
        ['Test or snapshot', 44, ({ name }) => name],
        ...[...'PWFSND?'].map(
          (mark): Column<{ cells: string }> => [
            `Days ${CELLS[mark as keyof typeof CELLS]}`,
            10,
            ({ cells }) => cells.split(mark).length - 1,
          ],
        ),
        ...days.map(
          (day, at): Column<{ cells: string }> => [
            day,
            3,
            ({ cells }) => (cells[at] === '.' ? null : cells[at]),
          ],
        ),
      ],
    ),
    sheetOf('Tables', tables, [
      ['Table', 30, ({ name }) => name],
      ['In the warehouse', 40, ({ relation }) => relation],
      ['Its own last change', 19, ({ ownChange }) => time(ownChange?.seenAt) ?? 'none seen'],
      ['Last change to it or what feeds it', 19, ({ lastChange }) => time(lastChange?.seenAt) ?? 'none seen'],
      [
        'That change',
        30,
        ({ lastChange }) => lastChange && `${lastChange.name}, ${HOW_WORDS[lastChange.how]}`,
      ],
      [`Reads, as of ${scope.to}`, 90, ({ reads }) => reads.join(', ')],
    ]),
    sheetOf('Archives', files, [
      ['File', 40, ({ file }) => file.path],
      ['SHA-256', 68, ({ file }) => file.sha256],
      ['Bytes', 12, ({ file }) => file.size],
      ['Imported', 19, ({ archive }) => time(archive.importedAt)],
      ['From', 70, ({ archive }) => archive.origin],
      [
        'Runs',
        ID_WIDTH,
        ({ archive }) =>
          archive.runIds.length > 3 ? counted(archive.runIds.length, 'run') : archive.runIds.join('\n'),
      ],
    ]),
    sheetOf('Sampled files', members, [
      ['Archive', 36, ({ archive }) => archive.name],
      ['File', 100, ({ member }) => member.path],
      ['SHA-256', 68, ({ member }) => member.sha256],
      ['Bytes', 12, ({ member }) => member.size],
      ['Problem', 40, ({ member }) => member.problem],
    ]),
  ];
}
