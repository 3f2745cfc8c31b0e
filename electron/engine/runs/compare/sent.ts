import * as z from 'zod';
import { hasPassed } from '../../../../shared/failures/history-words.ts';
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

async function endedWell(db: Queries, runId: string, node: string): Promise<boolean> {
  const query = 'select status from store.run_results where run_id = $runId and node = $node';
  return (await db.values(z.string(), query, { runId, node })).some(hasPassed);
}

/** A node's SQL in two logs, as far as it got in the second unless it ended well there. Null unless both have some. */
export async function sentByBoth(db: Queries, beforeId: string, afterId: string, node: string) {
  const query = 'select sql from store.run_statements where run_id = $runId and node = $node order by seq';
  const [before = [], after = []] = await Promise.all(
    [beforeId, afterId].map((runId) => db.values(z.string(), query, { runId, node })),
  );
  if (before.length === 0 || after.length === 0) return null;
  const script = (statements: string[]) => statements.map(evenly).join(';\n\n');
  const isWhole = before.length <= after.length || (await endedWell(db, afterId, node));
  return { before: script(isWhole ? before : before.slice(0, after.length)), after: script(after) };
}
