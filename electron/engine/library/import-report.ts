// What an import says of each archive.

import * as z from 'zod';
import type { ImportedArchive } from '../../../shared/contract/library.ts';
import { isRefusal, messageOf, Refusal } from '../../../shared/errors.ts';
import type { Queries } from '../duckdb/database.ts';
import { isDiskFull } from '../faults.ts';
import type { ArchiveRecord, IncomingArchive, ReadArchive } from '../indexing/load-archives.ts';
import { type Gap, wholeOf } from '../indexing/reading.ts';

function whyNothingWasRead({ name, bytes }: ArchiveRecord, gaps: Gap[]): string {
  if (gaps.length > 0) return gaps.map(({ message }) => message).join('\n');
  if (bytes === 0) return `${name} is empty.`;
  return `${name} holds nothing that dbt wrote, in a form that Runback reads: artifacts of dbt 0.19 or later, and its logs or console output in UTF-8; loose, zipped or gzipped. Unpack a tar first, and save a UTF-16 capture as UTF-8. An export of Snowflake's execution history or event table must be CSV or JSON in UTF-8, with its column names.`;
}

/** Waits only until something worth importing has been read. */
export async function requireContent({ archive, shares }: IncomingArchive): Promise<void> {
  for (const share of [shares.logs, shares.artifacts]) {
    const { parts, exports, liveStages } = await share;
    if (parts.length + exports.length + liveStages.length > 0) return;
  }
  throw new Refusal(whyNothingWasRead(archive, (await wholeOf(shares)).gaps));
}

export function reasonFor(name: string, error: unknown): string {
  if (isRefusal(error)) return error.message;
  if (isDiskFull(error))
    return `${name} was not imported: the library's disk is full. Free some space and try again.`;
  return `${name} could not be imported (${messageOf(error)}).`;
}

/** `known` has the runs from before the import, and gains the new ones. */
export async function describeImported(
  db: Queries,
  batch: ReadArchive[],
  known: Set<string>,
): Promise<ImportedArchive[]> {
  const held = await db.rows(
    z.object({ archiveId: z.string(), runIds: z.array(z.string()) }),
    `select archive_id, list(distinct run_id order by run_id) as run_ids from store.parts
    where list_contains($archiveIds, archive_id) group by archive_id`,
    { archiveIds: batch.map(({ archive }) => archive.archiveId) },
  );
  return batch.map(
    ({ archive: { archiveId, name }, reading: { gaps, ignored, secrets, exports, liveStages } }) => {
      const runIds = held.find((row) => row.archiveId === archiveId)?.runIds ?? [];
      const newRuns = runIds.filter((runId) => !known.has(runId) && known.add(runId)).length;
      const rowsOf = (kind: string) =>
        exports.reduce((sum, file) => sum + (file.kind === kind ? file.rows : 0), 0);
      const snowflake = {
        historyRows: rowsOf('history'),
        eventRows: rowsOf('events'),
        liveStages: liveStages.length,
      };
      return {
        archiveId,
        name,
        runIds,
        newRuns,
        ...snowflake,
        gaps: gaps.map(({ message }) => message),
        ignored,
        secrets,
      };
    },
  );
}
