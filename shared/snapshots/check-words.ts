import type { CheckReport, Key } from '../contract/table-check.ts';
import { counted } from '../words.ts';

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
  return `${faults > 0 ? counted(faults, 'fault') : 'No faults'}${hints > 0 ? `, ${counted(hints, 'hint')}` : ''}`;
}

export const sizeInWords = ({ rowCount, keyCount, openCount }: CheckReport) =>
  `${counted(rowCount, 'row')}, ${counted(keyCount, 'key')}, ${counted(openCount, 'open version')}`;

export const WHAT_A_TABLE_HIDES =
  'A table cannot show changes or deletions that dbt missed. For those, replay the snapshot on its source.';
