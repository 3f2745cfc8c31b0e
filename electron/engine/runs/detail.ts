import * as z from 'zod';
import { Notice, type RunDetail, RunError, RunRow } from '../../../shared/contract/runs.ts';
import { shownName } from '../../../shared/node-names.ts';
import { shortId } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import { jsonOf } from '../duckdb/json-of.ts';
import { findRun, nearestArtifact } from './find.ts';
import { lateResults } from './late-results.ts';
import { overlapOf } from './shared-log.ts';

const StoredRun = RunRow.extend({
  task: z.string().nullable(),
  error: jsonOf(RunError.nullable()),
  notices: jsonOf(z.array(Notice)),
  hasDebugLog: z.boolean(),
});

/** Unreadable files in the run's folders may have been its own. */
async function gapNotices(db: Queries, runId: string): Promise<Notice[]> {
  const messages = await db.values(
    z.string(),
    `select distinct gap.message
    from (select archive_id, unnest(from_json(gaps, '[{"path": "varchar", "message": "varchar"}]')) as gap from store.archives where gaps <> '[]')
    join store.parts using (archive_id)
    where run_id = $runId and (folder = '' or starts_with(gap.path, folder || '/'))
    order by 1 limit 20`,
    { runId },
  );
  return messages.map((message) => ({ tone: 'warning', text: `${message} What it held is missing here.` }));
}

/** What dbt said where it selected nothing, which it calls a success. */
async function emptySelection(db: Queries, runId: string): Promise<Notice[]> {
  const said = await db.values(
    z.string(),
    `select regexp_extract(message, 'The selection criterion .* does not match any.*|Nothing to do') as said
    from store.run_events where run_id = $runId and node is null and said <> '' order by seq limit 10`,
    { runId },
  );
  if (said.length === 0 || (await overlapOf(db, runId)) === 'mixed') return [];
  const lead = said.includes('Nothing to do') ? 'dbt selected no node. ' : '';
  return [{ tone: 'warning', text: `${lead}${said.join('. ')}.` }];
}

async function lateNotices(db: Queries, runId: string): Promise<Notice[]> {
  return (await lateResults(db, runId)).map(({ node, status }) => ({
    tone: 'note',
    text: `${shownName(node)} was still at work when dbt settled its results, so they do not show how it ended. The log says: ${status}.`,
  }));
}

/** A run that fails to parse writes no artifacts, so its zip opens on the run before it. */
function laterFailure(db: Queries, runId: string) {
  return db.row(
    RunRow,
    `with last_logged as (
      select arg_max(other.run_id, other.part_id) as run_id
      from store.parts mine join store.parts other using (archive_id, folder)
      where mine.run_id = $runId and mine.layout is null and other.kind = 'log'
      group by archive_id, folder
    )
    from store.run_list semi join last_logged using (run_id)
    where run_id <> $runId and status <> 'success' and not has_artifacts order by position desc limit 1`,
    { runId },
  );
}

export async function runDetail(db: Queries, name: string): Promise<RunDetail> {
  const runId = await findRun(db, name);
  const [[run], later, manifest, gaps, kinds, statusCounts] = await Promise.all([
    db.rows(StoredRun, 'from store.run_list where run_id = $runId', { runId }),
    laterFailure(db, runId),
    nearestArtifact(db, runId, 'manifest'),
    gapNotices(db, runId),
    db.values(z.string(), 'select kind from store.run_contents where run_id = $runId', { runId }),
    db.rows(
      z.object({ status: z.string(), count: z.number() }),
      'select status, count(*) as count from store.run_results where run_id = $runId group by status order by count desc, status',
      { runId },
    ),
  ]);
  if (!run) throw new Error(`The index lacks run ${runId}.`);

  const notices = [...gaps, ...run.notices];
  if (run.status === 'error') notices.push(...(await lateNotices(db, runId)));
  else if (run.results === 0) notices.push(...(await emptySelection(db, runId)));
  const note = (text: string) => notices.push({ tone: 'note', text });
  if (manifest && manifest.runId !== runId) {
    note(
      `This run has no manifest of its own. Code and configs are borrowed from run ${shortId(manifest.runId)}, and may differ.`,
    );
  }
  if (run.results > 0 && !kinds.includes('run_results') && !kinds.includes('sources')) {
    note('This run has no run_results.json; its node results were read from the log.');
  }
  const hasLog = kinds.includes('log') || kinds.includes('query_log');
  return {
    ...run,
    notices,
    manifestRunId: manifest?.runId ?? null,
    laterFailure: later ?? null,
    hasLog,
    statusCounts,
  };
}
