import * as z from 'zod';
import { withoutQueryComment } from '../../../../shared/query-comment.ts';
import type { Queries } from '../../duckdb/database.ts';

/** Without dbt's query comment and blank lines, which differ between its versions. */
const evenly = (sql: string) =>
  withoutQueryComment(sql)
    .replace(/;$/, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');

/** A node's SQL in two logs, as far as it got in the second. Null unless both have some. */
export async function sentByBoth(db: Queries, beforeId: string, afterId: string, node: string) {
  const query = 'select sql from store.run_statements where run_id = $runId and node = $node order by seq';
  const [before = [], after = []] = await Promise.all(
    [beforeId, afterId].map((runId) => db.values(z.string(), query, { runId, node })),
  );
  if (before.length === 0 || after.length === 0) return null;
  const script = (statements: string[]) => statements.map(evenly).join(';\n\n');
  return { before: script(before.slice(0, after.length)), after: script(after) };
}
