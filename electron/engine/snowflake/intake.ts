import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ImportEvent, ImportReport } from '../../../shared/contract/library.ts';
import type { KnownQuery } from '../../../shared/contract/snowflake.ts';
import { finalReport } from '../../../shared/final-report.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { EngineContext } from '../procedure.ts';
import { Masker } from '../secrets/mask.ts';
import type { Row } from './driver.ts';
import { type FoundRun, hasEnded, isOfView } from './survey.ts';

// The library may be held by another process, so it is reached through the contract.

export async function knownQueries(context: EngineContext): Promise<Map<string, KnownQuery>> {
  const known = (await context.call(['snowflake', 'known'], undefined)) as KnownQuery[];
  return new Map(known.map((query) => [query.queryId, query]));
}

/** Imports a folder of downloads, and removes it. */
export async function takeIn(
  context: EngineContext,
  folder: string,
  origin: string,
  signal: AbortSignal,
): Promise<ImportReport> {
  try {
    const events = await context.call(['library', 'import'], { paths: [folder], origin }, signal);
    return await finalReport(events as AsyncIterable<ImportEvent>);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The rows that the library lacks, or has only from the function while the view now has them. */
export const newRows = (runs: FoundRun[], known: Map<string, KnownQuery>): Row[] =>
  runs.flatMap(({ queryId, row }) => {
    const source = known.get(queryId)?.rowSource;
    if (!row || !hasEnded(row)) return [];
    return !source || (source !== 'account_usage' && isOfView(row)) ? [row] : [];
  });

/** One file for each source, as an export by hand would have it, but without the secrets of any `--vars`. */
export async function writeHistory(folder: string, rows: Row[]): Promise<void> {
  const masker = new Masker();
  const masked = (_: string, value: unknown) => (typeof value === 'string' ? masker.text(value) : value);
  const fileOf = (row: Row) => (isOfView(row) ? 'account_usage_history.jsonl' : 'execution_history.jsonl');
  for (const [name, own] of groupBy(rows, fileOf)) {
    await writeFile(
      join(folder, name),
      own.map((row) => `${JSON.stringify(row, masked)}\n`),
    );
  }
}
