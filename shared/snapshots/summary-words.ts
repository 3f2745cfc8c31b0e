import { counted, formatCount } from '../words.ts';
import { PITFALLS } from './pitfalls.ts';
import { FATES, type Fate, type FrameSummary, type Strike } from './report.ts';

export const FATE_NAMES: Record<Fate, string> = {
  new: 'new',
  changed: 'changed',
  unchanged: 'unchanged',
  deleted: 'deleted',
  returned: 'returned',
  missed: 'changed but missed',
};

export function countsInWords({ fates, opened, closed }: FrameSummary): string {
  const parts = FATES.flatMap((fate) =>
    fates[fate] ? `${formatCount(fates[fate])} ${FATE_NAMES[fate]}` : [],
  );
  return `${parts.join(', ') || 'no rows'}; ${formatCount(opened)} opened, ${formatCount(closed)} closed`;
}

export const strikeName = ({ pitfall, isHint }: Strike): string =>
  `${PITFALLS[pitfall].name}${isHint ? ' (a hint)' : ''}`;

export const strikeInWords = (strike: Strike): string =>
  `${strikeName(strike)} in ${counted(strike.rows, 'row')}, such as: ${strike.keys.join('; ')}`;
