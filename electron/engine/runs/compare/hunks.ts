import { structuredPatch } from 'diff';
import type { DiffLine } from '../../../../shared/contract/failures.ts';

/** Beyond this many changed lines a diff is slow to find and of no use to read. */
const MOST_EDITS = 1000;

const ended = (text: string) => text && `${text.replaceAll('\r', '').trimEnd()}\n`;

/** `mask` must keep line breaks. It is applied after comparing, so that a changed literal still shows as a change. */
export function hunksOf(before: string, after: string, mask = (text: string) => text): DiffLine[][] {
  const [old, now] = [ended(before), ended(after)];
  const patch = structuredPatch('', '', old, now, '', '', { context: 2, maxEditLength: MOST_EDITS });
  const [oldLines, newLines] = [mask(old).split('\n'), mask(now).split('\n')];
  return (patch?.hunks ?? []).map(({ oldStart, newStart, lines }) => {
    let [oldNumber, newNumber] = [oldStart - 1, newStart - 1];
    return lines.map((line) => {
      const sign = line[0] as DiffLine['sign'];
      if (sign !== '+') oldNumber++;
      if (sign !== '-') newNumber++;
      const [number, texts] = sign === '-' ? [oldNumber, oldLines] : [newNumber, newLines];
      return { sign, number, text: texts[number - 1] ?? '' };
    });
  });
}
