import type { CheckReport, Key } from '../contract/table-check.ts';

export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** `a, b` is two columns; `concat(a, b)` is one expression. */
export const splitKey = (text: string): string[] =>
  (/[('"]/.test(text) ? [text] : text.split(',')).map((part) => part.trim()).filter(Boolean);

export function keyInWords(key: Key): string {
  const parts = key.map((part) => (part === null ? 'NULL' : part || "''"));
  return key.length > 1 ? `(${parts.join(', ')})` : parts.join();
}

export function verdictInWords({ findings }: CheckReport): string {
  const faults = findings.filter(({ severity }) => severity === 'fault').length;
  const hints = findings.length - faults;
  return `${faults > 0 ? countOf(faults, 'fault') : 'No faults'}${hints > 0 ? `, ${countOf(hints, 'hint')}` : ''}`;
}

export const sizeInWords = ({ rowCount, keyCount, openCount }: CheckReport) =>
  `${countOf(rowCount, 'row')}, ${countOf(keyCount, 'key')}, ${countOf(openCount, 'open version')}`;

export const WHAT_A_TABLE_HIDES =
  'A table cannot show changes or deletions that dbt missed. For those, replay the snapshot on its source.';
