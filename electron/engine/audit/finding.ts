import { FINDINGS, type FindingKind } from '../../../shared/audit/words.ts';
import type { Finding } from '../../../shared/contract/audit.ts';
import { shownName } from '../../../shared/node-names.ts';

/** A run, an execution or a day. */
export interface Place {
  runId?: string | null;
  queryId?: string | null;
  startedAt?: string | null;
  day: string | null;
  /** For a time without a run, which every target has. */
  forTarget?: string | null;
}

export function finding(
  kind: FindingKind,
  { runId = null, queryId = null, startedAt = null, day, forTarget }: Place,
  text: string,
  { node = null, runIds = runId ? [runId] : [] }: { node?: string | null; runIds?: string[] } = {},
): Finding {
  return {
    id: [kind, runId ?? queryId ?? startedAt ?? day, node, forTarget && `@${forTarget}`]
      .filter(Boolean)
      .join(':'),
    label: [FINDINGS[kind][0], node && shownName(node), day].filter(Boolean).join(', '),
    ...{ kind, runId, queryId, at: startedAt, day, text, node, runIds },
  };
}

/** The undated come last. */
export const inOrder = (findings: Finding[]): Finding[] => {
  const when = ({ day, at }: Finding) => `${day ?? '9999'} ${at ?? ''}`;
  return findings.sort((a, b) => Number(when(a) > when(b)) - Number(when(a) < when(b)));
};
