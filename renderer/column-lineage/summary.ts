import type { ColumnLineage } from '../../shared/contract/column-lineage.ts';
import { counted } from '../../shared/words.ts';

/** How many columns lie next to the traced one. Undefined for none. */
function neighboursOf({ edges, cut }: ColumnLineage, direction: 'upstream' | 'downstream') {
  const [near, far] = direction === 'upstream' ? ([1, 0] as const) : ([0, 1] as const);
  const next = new Set(edges.filter((edge) => edge[near] === 0).map((edge) => edge[far]));
  if (next.size === 0) return undefined;
  // The nearest are traced first, so they are all there once a trace has gone beyond them.
  const mayBeMore = cut.includes(direction) && !edges.some((edge) => next.has(edge[near]));
  return `${mayBeMore ? 'at least ' : ''}${counted(next.size, 'column')}`;
}

/** What follows the traced column's name. */
export function summaryOf(lineage: ColumnLineage): string {
  // A trace leaves out the edge from a column to itself, as through `{{ this }}`.
  const inputs = neighboursOf(lineage, 'upstream') ?? 'itself';
  const from = {
    copied: `is copied from ${inputs}`,
    computed: `is computed from ${inputs}`,
    generated: 'reads no column',
    stored: 'starts here',
    untraced: 'cannot be traced upstream',
  }[lineage.columns[0]?.how ?? 'untraced'];
  const isUnsure = lineage.gaps.some(({ direction }) => direction === 'downstream');
  const uses = neighboursOf(lineage, 'downstream') ?? `no ${isUnsure ? 'traced' : 'other'} column`;
  return `${from}, and goes into ${uses}.`;
}
