// Ties a project's runs to the rows of Snowflake's execution history.

import * as z from 'zod';
import type { Scope } from '../../../shared/audit/scope.ts';
import { dayIn } from '../../../shared/audit/time.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { Queries } from '../duckdb/database.ts';
import { optionsOfCommandLine } from '../logs/run-options.ts';
import type { StoredRun } from './population.ts';
import { QUERIES } from './queries.ts';

const text = z.string().nullable();
/** From milliseconds, which the driver hands over faster than timestamps. */
export const instant = z
  .number()
  .transform((at) => new Date(at).toISOString())
  .nullable();

const StoredRow = z
  .object({
    queryId: z.string(),
    runId: text,
    objectName: text,
    startedAt: instant,
    endedAt: instant,
    sample: z.boolean(),
    startAsWritten: text,
    userName: text,
    command: text,
    args: text,
    state: text,
    path: z.string(),
    archiveId: z.string(),
    conflicting: z.boolean(),
  })
  .transform((row) => {
    const options = optionsOfCommandLine(`dbt ${row.command ?? ''} ${row.args ?? ''}`);
    const target = options.target ? String(options.target).replace(/^['"]|['"]$/g, '') : null;
    return Object.assign(row, { options, target });
  });
type StoredRow = z.infer<typeof StoredRow>;
export type HistoryRow = StoredRow & { day: string | null };

const firstWord = (command: string | null) => command?.split(' ')[0];

/** A zip from Snowsight has no query id. It is matched if it started during just one execution, and no other run did. */
function fitsByTime(runs: StoredRun[], rows: StoredRow[]): [StoredRun, StoredRow][] {
  let open: StoredRow[] = [];
  let next = 0;
  const fits = runs.flatMap((run): [StoredRun, StoredRow][] => {
    const start = run.startedAt ?? '';
    for (let row = rows[next]; row?.startedAt && row.startedAt <= start; row = rows[++next]) open.push(row);
    open = open.filter(({ endedAt }) => endedAt !== null && endedAt >= start);
    const [only, ...others] = open.filter(
      ({ command }) => !command || !run.command || firstWord(command) === firstWord(run.command),
    );
    return only && others.length === 0 ? [[run, only]] : [];
  });
  return [...groupBy(fits, ([, row]) => row).values()].flatMap((same) => (same.length === 1 ? same : []));
}

export const readHistory = (db: Queries, projectId: string) =>
  db.rows(StoredRow, QUERIES.history, { projectId });

export function historyOf(stored: StoredRow[], { timeZone, rules }: Scope, runs: StoredRun[]) {
  const loose = runs.filter(({ queryId, startedAt, deploy }) => !queryId && startedAt && !deploy);
  const byObject = groupBy(stored, ({ objectName }) => objectName ?? '');
  const unclaimed = (rows: StoredRow[]) => rows.filter(({ runId }) => runId === null);

  const named = new Set(
    [rules.object, ...runs.map(({ objectName }) => objectName)].filter((name) => name !== null),
  );
  // Where nothing names the object, it is the only one during whose executions most of the runs started.
  const likely = [...(named.size > 0 ? [] : byObject)].flatMap(([name, rows]) =>
    fitsByTime(loose, unclaimed(rows)).length * 2 > loose.filter((run) => isWithin(run, rows)).length
      ? name
      : [],
  );
  const objects = named.size > 0 ? [...named] : likely.length === 1 ? likely : [];
  const own = stored.filter(({ runId, objectName }) => runId !== null || objects.includes(objectName ?? ''));
  const inferred = new Map(fitsByTime(loose, unclaimed(own)).map(([run, row]) => [row, run.runId]));

  const rows = own.map(
    (row): HistoryRow => ({
      ...row,
      runId: inferred.get(row) ?? row.runId,
      day: row.startedAt && dayIn(row.startedAt, timeZone),
    }),
  );
  return {
    rows,
    byRun: new Map(rows.map((row) => [row.runId, row])),
    objects,
    objectIsInferred: named.size === 0,
    allObjects: [...byObject.keys()].filter(Boolean).sort(),
  };
}

const isWithin = ({ startedAt }: StoredRun, rows: StoredRow[]) =>
  (startedAt ?? '') >= (rows[0]?.startedAt ?? '') &&
  (startedAt ?? '') <= (rows.findLast(({ endedAt }) => endedAt)?.endedAt ?? '');
