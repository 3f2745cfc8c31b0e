import * as z from 'zod';
import { EventLine, EventSpan, Execution, type StageQuery } from '../../../shared/contract/stages.ts';
import type { Queries } from '../duckdb/database.ts';
import { allOf, containsWords, pageOf, type Range } from '../duckdb/paging.ts';
import { findEntry } from './entries.ts';
import { locationsOf, recordsOf, targetNotes } from './run-files.ts';

/** All that the library has of one query. */
export async function describeQuery(db: Queries, id: string): Promise<StageQuery> {
  const entry = await findEntry(db, id);
  const { queryId, runId } = entry;
  const count = async (view: string) =>
    (await db.values(z.number(), `select count(*) from ${view} where query_id = $queryId`, { queryId }))[0] ??
    0;
  const [execution, records, eventLines, eventSpans] = await Promise.all([
    db.row(Execution, 'from executions where query_id = $queryId', { queryId }),
    runId ? recordsOf(db, runId) : [],
    count('event_logs'),
    count('event_spans'),
  ]);
  const locations = locationsOf(entry, records);
  const [secrets = '[]'] = locations.archive
    ? await db.values(
        z.string(),
        'select secrets from store.archives where archive_id = $archiveId',
        locations.archive,
      )
    : [];
  return {
    ...entry,
    ...locations,
    execution: execution ?? null,
    mayBeCreator:
      entry.userName !== null && execution?.source !== 'account_usage' && eventLines + eventSpans === 0,
    holdsSecrets: (JSON.parse(secrets) as string[]).some((path) =>
      path.startsWith(`${locations.archive?.path}/`),
    ),
    eventLines,
    eventSpans,
    notes: runId ? targetNotes(runId, records) : [],
  };
}

type EventFilter = { queryId: string; search?: string | undefined } & Range;

export function eventLines(db: Queries, filter: EventFilter) {
  const where = allOf(filter, { search: containsWords("concat_ws(' ', level, message)") });
  return pageOf(db, EventLine, `from event_logs where query_id = $queryId and ${where}`, 'seq', {
    ...filter,
  });
}

export function eventSpans(db: Queries, filter: EventFilter) {
  const where = allOf(filter, { search: containsWords("concat_ws(' ', name, status)") });
  const share = (time: string) =>
    `epoch(${time} - min(started_at) over ()) / nullif(epoch(max(ended_at) over () - min(started_at) over ()), 0)`;
  const spans = `select *, ${share('started_at')} as starts_at, ${share('ended_at')} as ends_at
    from event_spans where query_id = $queryId`;
  return pageOf(db, EventSpan, `from (${spans}) where ${where}`, 'started_at, ended_at desc, name', {
    ...filter,
  });
}
