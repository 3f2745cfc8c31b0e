import * as z from 'zod';
import type { Queries } from '../../duckdb/database.ts';

/** Jinja ends every line alike, so a checkout with CRLF sends the same SQL. */
export const withoutCrlf = (text: string): string => text.replaceAll('\r\n', '\n');

/** The same, for a definition. */
export const CODE_WITHOUT_CRLF = 'replace(raw_code, chr(13) || chr(10), chr(10))';

export const OTHER_LINE_ENDS =
  "The project's line endings changed too, which gives a seed with the same rows another checksum.";

/** Whether some node's code differs between two runs in its line endings alone. */
export async function lineEndsDiffer(db: Queries, before: string, after: string): Promise<boolean> {
  const found = await db.values(
    z.string(),
    `select unique_id from store.run_nodes where run_id in ($before, $after)
    group by unique_id, ${CODE_WITHOUT_CRLF} having count(distinct raw_code) > 1 limit 1`,
    { before, after },
  );
  return found.length > 0;
}
