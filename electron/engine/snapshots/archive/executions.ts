import * as z from 'zod';
import type { SnapshotInRun } from '../../../../shared/contract/archived-snapshots.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { ONLY_COMPILING } from '../../../../shared/statuses.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import type { Library } from '../../library/library.ts';
import { remembered } from '../../library/remember.ts';
import { WAS_SPARED } from '../../runs/spared.ts';
import { TABLE_NAME } from '../../runs/table-name.ts';
import { codeOnly } from '../sql-text.ts';
import { lateEndings } from './late-endings.ts';
import { kindOf } from './steps.ts';

const text = z.string().nullable();

const Stored = z.object({
  runId: z.string(),
  adapter: text,
  status: text,
  message: text,
  runStartedAt: text,
  localTime: text,
  /** Of the snapshot itself. */
  startedAt: text,
  endedAt: text,
  /** The rest is from the run's own manifest, and null without one. */
  manifestId: z.number().nullable(),
  config: jsonOf(z.record(z.string(), z.unknown()).nullable()),
  rawCode: text,
  table: text,
});

const Statement = z.object({ runId: z.string(), sql: z.string(), loggedAt: text });

export interface Execution extends z.infer<typeof Stored> {
  /** The statement that read the source, and with it the clock. */
  reading: (z.infer<typeof Statement> & { createsTable: boolean }) | undefined;
}

export const createdTable = ({ status, reading }: Execution) =>
  status === 'success' && reading?.createsTable === true;

/** Runs without a date keep the places that their logs give them; the others are sorted around them. */
export function inTimeOrder<Run>(runs: Run[], dateOf: (run: Run) => string | null): Run[] {
  const dated = runs.filter(dateOf).sort((a, b) => Date.parse(dateOf(a) ?? '') - Date.parse(dateOf(b) ?? ''));
  return runs.map((run) => (dateOf(run) && dated.shift()) || run);
}

const Deployment = z.object({ projectId: z.string(), target: text });

const executionsIn = remembered(
  async ({ db }, snapshot: z.infer<typeof Deployment> & { uniqueId: string }): Promise<Execution[]> => {
    const [late, stored, statements] = await Promise.all([
      lateEndings(db, [snapshot.uniqueId]),
      db.rows(
        Stored,
        `with related as (
        from store.run_list where project_id = $projectId and coalesce(target = $target, true)
          and not list_contains($takingNone, coalesce(task, ''))
      ),
      logged as (
        select run_id, store.instant(min(clock) filter (dated)) as began, store.instant(max(clock) filter (dated)) as ended
        from store.run_events where node = $uniqueId and phase = 'run' group by run_id
      ),
      results as (
        select * replace (if(status = 'success' and ${WAS_SPARED}, 'no-op', status) as status)
        from store.run_results where node = $uniqueId
      ),
      defined as (
        select c.run_id, c.content_id, d.config, d.raw_code, ${TABLE_NAME} as table_name
        from store.run_contents c join store.members m using (content_id) join store.definitions d using (definition_id)
        where m.unique_id = $uniqueId and d.unique_id = $uniqueId
      )
      select run_id, adapter, local_time, results.status, results.message, related.started_at as run_started_at,
        coalesce(began, store.instant(results.started_at)) as started_at,
        coalesce(ended, store.instant(results.started_at + results.duration_s * 1e6)) as ended_at,
        defined.content_id as manifest_id, config, raw_code, table_name as "table"
      from related left join logged using (run_id) left join results using (run_id) left join defined using (run_id)
      where logged.run_id is not null or results.run_id is not null
      qualify row_number() over (partition by run_id order by results.seq desc) = 1
      order by (select min(part_id) from store.parts log where log.run_id = related.run_id and kind = 'log'), related.position`,
        { ...snapshot, takingNone: [...ONLY_COMPILING, 'clone'] },
      ),
      db.rows(
        Statement,
        `select run_id, sql, logged_at from store.run_statements
      where node = $uniqueId and sql ilike '%create %' order by seq`,
        snapshot,
      ),
    ]);
    const statementsByRun = groupBy(statements, ({ runId }) => runId);
    return inTimeOrder(stored, (run) => run.runStartedAt).map((execution) => {
      const [reading] = (statementsByRun.get(execution.runId) ?? []).flatMap((statement) => {
        const kind = kindOf(codeOnly(statement.sql, execution.adapter));
        return kind === 'create' || kind === 'stage' ? { ...statement, createsTable: kind === 'create' } : [];
      });
      const { status, message } = late.find(({ runId }) => runId === execution.runId) ?? execution;
      return { ...execution, status, message, reading };
    });
  },
);

/** Every run of one project and target that came to the snapshot, oldest first. */
export async function executionsOf(
  library: Library,
  { runId, uniqueId }: SnapshotInRun,
): Promise<Execution[]> {
  const sql = 'select project_id, target from store.runs where run_id = $runId';
  const deployment = await library.db.row(Deployment, sql, { runId });
  return deployment ? executionsIn(library, { ...deployment, uniqueId }) : [];
}
