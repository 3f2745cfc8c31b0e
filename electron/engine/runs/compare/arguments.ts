import * as z from 'zod';
import type { Queries } from '../../duckdb/database.ts';
import { StoredOptions } from '../../indexing/part.ts';
import type { RunOptions } from '../../logs/run-options.ts';

const text = z.string().nullable();
const Arguments = z.object({
  command: text,
  dbtVersion: text,
  options: StoredOptions,
  vars: text,
});
export type Arguments = z.infer<typeof Arguments>;

/** How dbt was called. What no file records is null. */
export async function argumentsOf(db: Queries, runId: string): Promise<Arguments> {
  const found = await db.row(Arguments, 'from store.runs where run_id = $runId', { runId });
  if (!found) throw new Error(`The index lacks run ${runId}.`);
  return found;
}

/** The words after dbt's command, with the selection first. A value never passes for a flag. */
export function asWords({ macro, select, ...others }: RunOptions): string[] {
  const flags = Object.entries({
    ...(select && { select }),
    ...Object.fromEntries(Object.entries(others).sort()),
  });
  const words = flags.flatMap(([flag, values]) => {
    if (values === true) return [`--${flag}`];
    return values.some((value) => value.startsWith('-'))
      ? values.map((value) => `--${flag}=${value}`)
      : [`--${flag}`, ...values];
  });
  return macro ? [String(macro).replace(/^-+/, ''), ...words] : words;
}
