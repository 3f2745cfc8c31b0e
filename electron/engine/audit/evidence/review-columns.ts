import { idsOf, ticketsIn } from '../../../../shared/audit/words.ts';
import type { Incident } from '../../../../shared/contract/audit.ts';
import type { Evidence } from './gather.ts';
import { type Column, time } from './sheet.ts';

/** Filled from the journal, and otherwise left for the reviewer. */
export function reviewColumns({ reviewsOf }: Evidence): Column<{ id: string } | Incident>[] {
  const standing = (item: { id: string }) => reviewsOf(idsOf(item)).filter(({ withdrawn }) => !withdrawn);
  const signOff = (item: { id: string }) => standing(item).findLast(({ type }) => type === 'signed-off');
  return [
    [
      'Tickets',
      14,
      (item) => [...new Set(ticketsIn(standing(item)).map(({ reference }) => reference))].join(', '),
    ],
    [
      'Notes',
      30,
      (item) =>
        standing(item)
          .flatMap((review) => ('text' in review && review.text ? `${review.by}: ${review.text}` : []))
          .join('\n'),
    ],
    [
      'Conclusion',
      13,
      (item) => {
        const last = signOff(item);
        return last && 'conclusion' in last ? last.conclusion : null;
      },
    ],
    ['Signed off by', 18, (item) => signOff(item)?.by],
    ['Signed off at', 19, (item) => time(signOff(item)?.at)],
  ];
}
