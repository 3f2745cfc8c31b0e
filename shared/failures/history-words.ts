import type { Attempt } from '../contract/failures.ts';
import { counted, formatCount, formatStart, shortId } from '../words.ts';

/** `parsed` is for a run that got past a parse error, whatever came of it afterwards. */
export const hasPassed = (status: string): boolean => ['success', 'pass', 'warn', 'parsed'].includes(status);

/** A warning is better than a failure, but no cure for a warning. */
export const isStillBad = (status: string, original: string | null | undefined): boolean =>
  !hasPassed(status) || (status === 'warn' && original === 'warn');

const RECOVERY_VERBS: Record<string, string> = { parsed: 'parsed', warn: 'only warned' };

export const CURE_WORDS: Record<NonNullable<Attempt['cure']>, string> = {
  'same code': 'with the same code, config and vars',
  'same SQL': 'with the same SQL',
  'changed code': 'after the code, config or vars changed',
  'changed SQL': 'with other SQL',
  'changed arguments': 'with other arguments',
  unknown: 'and the archive does not show what changed',
};

export const runWords = (run: Attempt): string => `run ${shortId(run.runId)} (${formatStart(run)})`;

const isRetry = ({ cure }: Attempt) => cure === 'same code' || cure === 'same SQL';

/** Whether it has happened before, whether a retry cured it, and what came of it this time. */
export function historySentences(attempts: Attempt[]): string[] {
  const [before = [], after = [], unplaced = []] = ['before', 'after', 'unknown'].map((side) =>
    attempts.filter(({ when }) => when === side),
  );
  const original = attempts.find(({ when }) => when === 'this')?.status;
  const isBad = ({ status }: Attempt) => isStillBad(status, original);
  const verb = original === 'warn' ? 'warned or failed' : 'failed';
  const failures = before.filter(isBad);
  const alike = failures.filter(({ sameError }) => sameError).length;
  const cures = before.filter(({ cure }) => cure && cure !== 'unknown');
  const retries = cures.filter(isRetry).length;

  const sentences: string[] = [];
  if (before.length === 0) sentences.push('The library has no attempt that is known to be earlier.');
  else if (failures.length === 0)
    sentences.push(`It had not ${verb} before, in ${counted(before.length, 'attempt')}.`);
  else {
    const same = ['never', 'once', 'twice'][alike] ?? counted(alike, 'time');
    sentences.push(
      `It ${verb} in ${formatCount(failures.length)} of ${counted(before.length, 'earlier attempt')}, ${same} with this error.`,
    );
  }
  if (cures.length > 0) {
    const recoveries = cures.length === 1 ? 'its last recovery' : `its last ${cures.length} recoveries`;
    sentences.push(
      retries === 0
        ? `No plain retry is known to have cured it: a change came before ${recoveries}.`
        : `A retry with nothing changed accounts for ${cures.length === 1 ? '' : `${retries} of `}${recoveries}.`,
    );
  }
  const passed = after.find((attempt) => !isBad(attempt));
  if (passed)
    sentences.push(
      `It next ${RECOVERY_VERBS[passed.status] ?? 'passed'} in ${runWords(passed)}, ${CURE_WORDS[passed.cure ?? 'unknown']}.`,
    );
  else if (after.length > 0)
    sentences.push(`It has not passed since, in ${counted(after.length, 'attempt')}.`);
  if (unplaced.length > 0) {
    sentences.push(
      `For lack of a date, ${counted(unplaced.length, 'other attempt')} cannot be put before or after this one; ${unplaced.filter(isBad).length} ${verb}.`,
    );
  }
  return sentences;
}
