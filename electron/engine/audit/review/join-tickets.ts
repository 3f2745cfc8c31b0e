// Proposes which run, incident or change each ticket of an export is about.

import type { Subject } from '../../../../shared/audit/review.ts';
import type { Scope } from '../../../../shared/audit/scope.ts';
import { secondsBetween } from '../../../../shared/audit/time.ts';
import type { TicketJoin } from '../../../../shared/contract/audit.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { Library } from '../../library/library.ts';
import { periodChangesOf } from '../changes.ts';
import { completenessOf } from '../completeness.ts';
import { incidentsOf } from '../incidents.ts';
import { reviewsOf } from './remarks.ts';
import { subjectOf } from './sample.ts';
import type { readTickets, TicketRow } from './ticket-file.ts';

const NEAR_DAYS = 14;

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*/gu));

interface Candidate {
  subject: Subject & { name: string };
  at: string;
  runIds: (string | undefined)[];
}

type Match = [subject: Subject, reason: string, isInferred?: true];

export async function joinTickets(
  library: Library,
  scope: Scope,
  file: Awaited<ReturnType<typeof readTickets>>,
): Promise<TicketJoin> {
  const [{ runs, undated }, incidents, changes, reviews] = await Promise.all([
    completenessOf(library, scope),
    incidentsOf(library, scope),
    periodChangesOf(library, scope),
    reviewsOf(library, scope.projectId),
  ]);
  const runsByWord = new Map(
    [...runs, ...undated].flatMap((run) =>
      [run.runId, run.queryId ?? run.runId].map((id) => [id, run] as const),
    ),
  );
  const byName = (items: Candidate[]) => groupBy(items, ({ subject }) => subject.name.toLowerCase());
  // Apart, so that a node's failure does not stand in the way of the change that mended it.
  const named = [
    byName(
      incidents.map((incident) => ({
        subject: incident,
        at: incident.failedAt,
        runIds: incident.failures.map(({ runId }) => runId),
      })),
    ),
    byName(
      changes.map(({ change }) => ({
        subject: change,
        at: change.seenAt,
        runIds: [change.runId, change.firstRan?.runId],
      })),
    ),
  ];
  const typed = groupBy(
    reviews.flatMap((review) =>
      review.type === 'ticket-linked' && !review.withdrawn && !review.ticket.source ? review : [],
    ),
    ({ ticket }) => ticket.reference.toLowerCase(),
  );
  const cited = groupBy(
    changes.flatMap(({ change, before, after }) => {
      const old = wordsOf(before);
      // A bare number or word in the code is no reference.
      return [...wordsOf(after)]
        .filter((word) => /^\p{L}.*\d{2}|^\p{L}+-\d/u.test(word) && !old.has(word))
        .map((word) => ({ word, change }));
    }),
    ({ word }) => word,
  );

  function matchesOf({ ticket, text }: TicketRow): Match[] {
    const words = [...wordsOf(text)];
    const reference = ticket.reference.toLowerCase();
    const ownRuns = words.flatMap((word) => runsByWord.get(word) ?? []);
    const candidates = words.flatMap((word) => named.map((items) => items.get(word) ?? []));
    const certain = [
      ...(typed.get(reference) ?? []).map(({ subject }): Match => [subject, 'Its reference was typed here']),
      ...(cited.get(reference) ?? []).map(({ change }): Match => [change, 'The changed code cites it']),
      ...ownRuns.map((run): Match => [run, "It gives the run's id"]),
      ...candidates
        .flat()
        .filter(({ runIds }) => ownRuns.some(({ runId }) => runIds.includes(runId)))
        .map(({ subject }): Match => [subject, `It gives the run's id and names ${subject.name}`]),
    ];
    if (certain.length > 0) return certain;
    return candidates.flatMap((namesakes): Match[] => {
      const { approvedAt } = ticket;
      if (!approvedAt)
        return namesakes.length === 1
          ? namesakes.map(({ subject }) => [subject, `It names ${subject.name}`, true])
          : [];
      const distance = ({ at }: { at: string }) => Math.abs(secondsBetween(at, approvedAt));
      const nearest = Math.min(NEAR_DAYS * 86_400, ...namesakes.map(distance));
      return namesakes
        .filter((item) => distance(item) === nearest)
        .map(({ subject }) => [subject, `It names ${subject.name}, and this is the nearest in time`, true]);
    });
  }

  const joined = file.tickets.map((row) => ({
    ticket: row.ticket,
    found: [...groupBy(matchesOf(row), ([{ id }]) => id).values()].flatMap((same) => same.slice(0, 1)),
  }));
  return {
    header: file.header,
    columns: file.columns,
    unreadDate: file.unreadDate,
    tickets: joined.length,
    matches: joined.flatMap(({ ticket, found }) =>
      found.map(([subject, reason, isInferred = false]) => ({
        ...{ reason, isInferred, subject: subjectOf(subject) },
        ticket: {
          ...ticket,
          source: `From ${file.name}. ${reason}${isInferred ? ' (inferred)' : ''}`,
        },
      })),
    ),
    unmatched: joined.filter(({ found }) => found.length === 0).map(({ ticket }) => ticket.reference),
  };
}
