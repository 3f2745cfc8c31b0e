// What a change's tickets say of its approval.

import type { AuditChange } from '../contract/audit.ts';
import type { Review, Ticket } from './review.ts';
import { dayIn } from './time.ts';
import { ticketsIn } from './words.ts';

export const APPROVED = 'approved beforehand, by someone else';

/** From the gravest, each with its words for a narrow column. */
export const APPROVALS = {
  'approved by its author': 'by its author',
  'approved after it first ran': 'after it ran',
  'approved after it was deployed': 'after deploy',
  [APPROVED]: 'beforehand',
  'its author is among the approvers': 'author too',
  'ticket rejected': 'rejected',
  'ticket pending or cancelled': 'not settled',
  'order of approval and first run unknown': 'order unknown',
  'approval not recorded in full': 'incomplete',
  'no ticket': 'no ticket',
};
export type Approval = keyof typeof APPROVALS;

const wordsOf = (name: string | null) => (name?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).sort();

/** A comma parts two people, or a surname from a given name, so one word beside it may be only half a name. */
const peopleIn = (cell: string) =>
  cell.split(/[;|/&\n]|\band\b/).flatMap((entry) =>
    [entry, ...entry.split(',')]
      .map((part) => ({ words: wordsOf(part), isEntry: part === entry }))
      .filter(({ words }) => words.length > 0)
      .map(({ words, isEntry }) => ({ name: words.join(), isWhole: isEntry || words.length > 1 })),
  );

const sharePerson = (cell: string, otherCell: string) =>
  peopleIn(cell).some((one) =>
    peopleIn(otherCell).some((other) => one.name === other.name && (one.isWhole || other.isWhole)),
  );

function ticketApproval(
  { seenAt, firstRan, blind }: AuditChange,
  ticket: Ticket,
  timeZone: string,
): Approval {
  const { author, approver, approvedAt, isRejected, unsettled } = ticket;
  if (isRejected) return 'ticket rejected';
  if (unsettled) return 'ticket pending or cancelled';
  const [maker, approvers] = [wordsOf(author), wordsOf(approver)];
  if (maker.length > 0 && maker.join() === approvers.join()) return 'approved by its author';
  if (!approvedAt) return 'approval not recorded in full';
  const asPrecise = (instant: string) => (approvedAt.length > 10 ? instant : dayIn(instant, timeZone));
  if (firstRan && approvedAt > asPrecise(firstRan.at)) return 'approved after it first ran';
  if (approvedAt > asPrecise(seenAt)) return 'approved after it was deployed';
  if (!author || !approver) return 'approval not recorded in full';
  // The one time on record may be the author's own.
  if (sharePerson(author, approver)) return 'its author is among the approvers';
  return [seenAt, ...blind.map(({ at }) => at)].some((at) => approvedAt >= asPrecise(at))
    ? 'order of approval and first run unknown'
    : APPROVED;
}

/** The ticket with the gravest finding; of several, the last that was linked. */
export function decidingTicket(change: AuditChange, reviews: Review[], timeZone: string): Ticket | undefined {
  const rank = (ticket: Ticket) => Object.keys(APPROVALS).indexOf(ticketApproval(change, ticket, timeZone));
  return ticketsIn(reviews)
    .sort((a, b) => rank(b) - rank(a))
    .at(-1);
}

export function approvalOf(change: AuditChange, reviews: Review[], timeZone: string): Approval {
  const ticket = decidingTicket(change, reviews, timeZone);
  return ticket ? ticketApproval(change, ticket, timeZone) : 'no ticket';
}
