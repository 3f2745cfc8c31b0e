import { readFileSync } from 'node:fs';
import type { JournalHead } from '../../../shared/contract/integrity.ts';
import type { Library } from '../library/library.ts';
import { readLine, wholeLinesOf } from './chain.ts';

export function journalHead({ paths }: Library): JournalHead {
  const journal = wholeLinesOf(readFileSync(paths.journal)).subarray(0, -1);
  let [lines, start] = [1, 0];
  for (; journal.includes('\n', start); lines += 1) start = journal.indexOf('\n', start) + 1;
  // Without a Windows line end, as verifying reads it.
  const { hash, entry } = readLine(journal.subarray(start, journal.at(-1) === 13 ? -1 : undefined));
  return { hash, lines, at: entry?.at ?? null };
}
