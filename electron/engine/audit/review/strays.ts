// A project goes with its last archive, or when a better reader places its runs elsewhere. Its entries stay.

import * as z from 'zod';
import { reviewWords } from '../../../../shared/audit/words.ts';
import type { StrayEntry } from '../../../../shared/contract/audit.ts';
import type { Library } from '../../library/library.ts';

/** The notes, tickets, sign-offs and samples that no audit shows, newest first. */
export async function straysOf({ db, holdings }: Library): Promise<StrayEntry[]> {
  if (holdings.reviews.size + holdings.samples.size === 0) return [];
  const runs = await db.rows(
    z.object({ runId: z.string(), projectId: z.string() }),
    'select run_id, project_id from store.runs',
  );
  const runIds = new Set(runs.map(({ runId }) => runId));
  const projectIds = new Set(runs.map(({ projectId }) => projectId));
  const lacksProject = ({ projectId }: { projectId: string }) =>
    !projectIds.has(holdings.mergedId(projectId));

  const reviews = [...holdings.reviews.values()]
    .filter((review) => lacksProject(review) && !runIds.has(review.subject.runId ?? ''))
    .map((review): StrayEntry => {
      const { reviewId, at, by, subject, withdrawn } = review;
      const [kind, text] = reviewWords(review);
      return {
        id: reviewId,
        at,
        by,
        kind: withdrawn ? `${kind} (withdrawn)` : kind,
        on: subject.label,
        text,
      };
    });
  const samples = [...holdings.samples.values()].filter(lacksProject).map(
    ({ sampleId, at, by, of, seed, from, to, drawn }): StrayEntry => ({
      ...{ id: sampleId, at, by, kind: `Sample of ${of} (${seed})`, on: `${from} to ${to}` },
      text: drawn.map(({ label }) => label).join('\n'),
    }),
  );
  return [...reviews, ...samples].sort((a, b) => b.at.localeCompare(a.at));
}
