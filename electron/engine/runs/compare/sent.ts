import type { Queries } from '../../duckdb/database.ts';
import { statementsOf, withoutQueryComment } from '../failures/statements.ts';

/** A node's SQL in two logs, as far as it got in the second. Null unless both have some. */
export async function sentByBoth(db: Queries, beforeId: string, afterId: string, node: string) {
  const [before, after] = await Promise.all([
    statementsOf(db, beforeId, [node]),
    statementsOf(db, afterId, [node]),
  ]);
  if (before.length === 0 || after.length === 0) return null;
  const script = (statements: typeof before) =>
    statements
      .map(({ sql }) => withoutQueryComment(sql).replace(/\s*;$/, '').replace(/\s*\n/g, '\n'))
      .join(';\n\n');
  return { before: script(before.slice(0, after.length)), after: script(after) };
}
