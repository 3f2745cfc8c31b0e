import type { StepPart } from '../../../../shared/contract/archived-snapshots.ts';
import { indentByBrackets, pastBracket, withoutBlankLines } from '../sql-text.ts';

type Words = [title: string, about: string];

/** The CTEs of dbt's staging query, by name. */
const CTES = new Map<string, Words>([
  ['snapshot_query', ['Source', "The snapshot's own query: the rows as they are now."]],
  [
    'snapshotted_data',
    ['Open versions', 'The stored rows that are still open. Closed ones are never consulted.'],
  ],
  [
    'insertions_source_data',
    ['Stamp for inserts', 'Gives each source row the key, times and id that a new version would have.'],
  ],
  [
    'updates_source_data',
    ['Stamp for closings', 'Gives each source row the time at which it would close its old version.'],
  ],
  ['deletes_source_data', ['Source keys', 'The keys that are still in the source.']],
  [
    'insertions',
    [
      'Compare: rows to insert',
      'Source rows with no open version, and those that the comparison finds changed.',
    ],
  ],
  [
    'updates',
    [
      'Compare: versions to close',
      'The same comparison again, now keeping the id of the open version that it ends.',
    ],
  ],
  [
    'deletes',
    [
      'Compare: deleted keys',
      'Open versions whose key has left the source. They close at the time of the run.',
    ],
  ],
  [
    'deletion_records',
    ['Deletion records', 'A new row for each deleted key, with `dbt_is_deleted` set to True.'],
  ],
]);

const CLOSE: Words = ['Close', 'Sets `dbt_valid_to` on the open rows whose id is staged for closing.'];
const INSERT: Words = ['Insert', 'Adds the staged new versions.'];
const MERGE_INSERT: Words = [
  'Insert',
  'Adds the staged new versions. One whose id is already stored counts as matched, and is dropped.',
];

function part([title, about]: Words, sql: string, from: number, to?: number): StepPart {
  // The user's own query keeps its layout.
  const layOut = title === 'Source' ? withoutBlankLines : indentByBrackets;
  return { title, about, sql: layOut(sql.slice(from, to)) };
}

export function stagingParts(sql: string, code: string): StepPart[] {
  const parts: StepPart[] = [];
  let reached = 0;
  for (const { 0: head, 1: name = '', index } of code.matchAll(/\b(\w+)\s+as\s*\(/gi)) {
    const words = CTES.get(name.toLowerCase());
    // The user's query may have CTEs of the same names.
    if (!words || index < reached) continue;
    reached = pastBracket(code, index + head.length - 1);
    parts.push(part(words, sql, index, reached));
  }
  return parts;
}

export function writeParts(sql: string, code: string): StepPart[] {
  const isMerge = /\bmerge\s+into\b/i.test(code);
  const close = code.search(isMerge ? /\bwhen\s+matched\b/i : /\bupdate\b/i);
  const insert = code.search(isMerge ? /\bwhen\s+not\s+matched\b/i : /\binsert\s+into\b/i);
  if (close < 0 || insert < close) return [];
  return [part(CLOSE, sql, close, insert), part(isMerge ? MERGE_INSERT : INSERT, sql, insert)];
}
