import type { Remark, Review } from '../../../../shared/audit/review.ts';
import { Refusal } from '../../../../shared/errors.ts';
import type { Library } from '../../library/library.ts';
import { Masker } from '../../secrets/mask.ts';
import { runsOf } from '../population.ts';

/** Those on the project's runs too, so that they follow a run through a merge or a split. */
export async function reviewsOf(library: Library, projectId: string): Promise<Review[]> {
  const { holdings } = library;
  const runIds = new Set((await runsOf(library, projectId)).map(({ runId }) => runId));
  return [...holdings.reviews.values()].filter(
    (review) => holdings.mergedId(review.projectId) === projectId || runIds.has(review.subject.runId ?? ''),
  );
}

/** The journal forgets nothing, so a pasted credential is masked before it gets there. */
export function addRemarks(library: Library, remarks: Remark[]): void {
  const fresh = new Map(
    remarks
      .filter(({ reviewId }) => !library.holdings.reviews.has(reviewId))
      .map((remark) => [remark.reviewId, remark]),
  );
  if (fresh.size === 0) return;
  const masker = new Masker();
  library.record([...fresh.values()].map((remark): Remark => JSON.parse(masker.json(remark))));
  library.announceRecord();
}

export function withdraw(library: Library, reviewId: string, by: string): void {
  const review = library.holdings.reviews.get(reviewId);
  if (!review) throw new Refusal('The library has no such note, ticket or sign-off.');
  if (review.withdrawn) return;
  library.record([{ type: 'review-withdrawn', reviewId, by }]);
  library.announceRecord();
}
