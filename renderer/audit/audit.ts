// The audit that the screen shows, and the ways to move about in it.

import { useQuery } from '@tanstack/react-query';
import { createContext, useContext, useMemo } from 'react';
import { reviewsBySubject, type View } from '../../shared/audit/answers.ts';
import type { ProjectChoice, Scope } from '../../shared/audit/scope.ts';
import { shortTime } from '../../shared/audit/time.ts';
import { api } from '../engine/client.ts';
import { libraryState } from '../engine/library-state.ts';
import { hrefOf } from '../ui/route.ts';
import { createStore, useStore } from '../ui/store.ts';

interface Audit {
  project: ProjectChoice;
  scope: Scope;
  /** Nobody chose the period, and an import is still adding runs to it. */
  isPeriodOpen: boolean;
}

export const AuditContext = createContext<Audit | null>(null);

/** The name that the reviewer last stated. */
export const reviewerName = createStore('');

/** The address holds the whole scope, so that back, forward and a copied link show the same figures. */
export const scopeParams = ({ projectId, target, from, to, timeZone }: Scope) => ({
  project: projectId,
  target,
  from,
  to,
  zone: timeZone,
});

export function useAudit() {
  const audit = useContext(AuditContext);
  if (!audit) throw new Error('There is no audit around this component.');
  const { scope, isPeriodOpen } = audit;
  return {
    ...audit,
    /** For `queryOptions`. */
    scoped: { input: { scope } },
    readOnly: Boolean(useStore(libraryState)?.readOnly),
    time: (instant: string | null) => (instant ? shortTime(instant, scope.timeZone) : 'undated'),
    href: (view: View | 'questions', params: Record<string, string | null | undefined> = {}) =>
      hrefOf(['audit', view], {
        ...scopeParams(scope),
        ...(isPeriodOpen && { from: null, to: null }),
        ...params,
      }),
  };
}

export function useReviews() {
  const { projectId } = useAudit().scope;
  // Without them, every item would look unreviewed.
  const reviews = useQuery(api.audit.reviews.queryOptions({ input: { projectId }, throwOnError: true })).data;
  return useMemo(() => ({ reviews, reviewsOf: reviewsBySubject(reviews ?? []) }), [reviews]);
}

/** Where a run, an incident, a change or an exception is shown. */
export function viewOf(id: string): View {
  const [kind = ''] = id.split(':');
  if (kind === 'incident') return 'failures';
  if (kind === 'change' || kind === 'unseen') return 'changes';
  return /^(test|snapshot|off|full|run|other|unusual)-/.test(kind) ? 'controls' : 'completeness';
}
