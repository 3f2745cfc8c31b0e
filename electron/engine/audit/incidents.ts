// From a node's first failure to its next success.

import * as z from 'zod';
import type { Scope } from '../../../shared/audit/scope.ts';
import {
  dayIn,
  daysBetween,
  daysOf,
  secondsBetween,
  weekdayOf,
  zonedTime,
} from '../../../shared/audit/time.ts';
import { incidentId } from '../../../shared/audit/words.ts';
import type { Incident } from '../../../shared/contract/audit.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { shownName } from '../../../shared/node-names.ts';
import { counted } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import { remembered } from '../library/remember.ts';
import { isOperation } from '../runs/failures/logged-errors.ts';
import { type DatedRun, executes, laneParameters, populationOf, type Run, undatedMay } from './population.ts';
import { QUERIES } from './queries.ts';

const text = z.string().nullable();
const Failure = z.object({
  node: text,
  runId: z.string(),
  status: z.string(),
  message: text,
  at: z.string(),
  recoveredIn: text,
  recoveredAt: text,
});
type Failure = z.infer<typeof Failure> & { command?: string | null };

const endOf = (run: DatedRun) => run.endedAt ?? run.startedAt;
const jobOf = ({ command, options }: Run) => [command ?? 'run', options?.macro].filter(Boolean).join(' ');

/** A run that stopped before or between nodes is put right by the next run of its command that gets through. */
function wholeRunFailures(runs: DatedRun[], recovering: Set<DatedRun>): Failure[] {
  const successes = groupBy(
    runs.filter(({ status }) => status === 'success'),
    jobOf,
  );
  return runs.flatMap((run): Failure[] => {
    const died = run.status === 'unknown' && run.execution?.state?.endsWith('ERROR');
    if (run.failed > 0 || !(run.status === 'error' || died)) return [];
    // Jobs overlap, and some commands, such as `deps`, never name a target.
    const good = successes
      .get(jobOf(run))
      ?.find(
        (other) =>
          other.startedAt >= run.startedAt &&
          endOf(other) >= endOf(run) &&
          (recovering.has(other) || !recovering.has(run)),
      );
    const recovery = { recoveredIn: good?.runId ?? null, recoveredAt: good ? endOf(good) : null };
    const message = run.error?.message ?? (died ? `Snowflake's history says ${run.execution?.state}.` : null);
    return [
      {
        node: null,
        command: jobOf(run),
        runId: run.runId,
        status: 'error',
        message,
        at: endOf(run),
        ...recovery,
      },
    ];
  });
}

/** Why nodes may never succeed again: what the newest manifest lacks, and what now only warns. */
async function fatesOf(db: Queries, runs: DatedRun[], nodes: string[]): Promise<Map<string, string | null>> {
  const manifest = runs.findLast((run) => run.manifest !== null)?.manifest;
  if (nodes.length === 0 || manifest == null) return new Map();
  const rows = await db.rows(z.object({ node: z.string(), fate: text }), QUERIES.fates, { nodes, manifest });
  return new Map(rows.map(({ node, fate }) => [node, fate]));
}

export const incidentsOf = remembered(async (library, scope: Scope): Promise<Incident[]> => {
  const { lane, undated, notArchived } = await populationOf(library, scope);
  const { timeZone, rules } = scope;
  const runs = lane.filter(({ deploy }) => !deploy);
  if (runs.length === 0) return [];
  // A success under an unknown target does not prove that this one was put right.
  const recovering = new Set(runs.filter(({ target }) => target === scope.target));
  const recorded: Failure[] = await library.db.rows(Failure, QUERIES.failures, {
    ...laneParameters(runs),
    recovers: runs.map((run) => Number(recovering.has(run) && executes(run))),
  });
  // Before dbt 1.12 only the log has the error of a macro.
  const errors = new Map(runs.map(({ runId, error }) => [runId, error?.message ?? null]));
  const ofNodes = recorded.map((failure) =>
    isOperation(failure.node)
      ? { ...failure, message: failure.message ?? errors.get(failure.runId) ?? null }
      : failure,
  );
  const open = ofNodes.flatMap(({ node, recoveredIn }) => (node && !recoveredIn ? node : []));
  const fates = await fatesOf(library.db, runs, [...new Set(open)]);
  const dayOfRun = new Map(runs.map(({ runId, day }) => [runId, day]));
  const lastSeen = runs.map(endOf).sort().at(-1) as string;

  const groups = groupBy(
    [...ofNodes, ...wholeRunFailures(runs, recovering)],
    ({ node, command, recoveredIn }) => `${node ?? command} ${recoveredIn}`,
  );
  const incidents = [...groups.values()].flatMap((failures): Incident[] => {
    const { node, command, runId, at, recoveredIn, recoveredAt } = failures[0] as Failure;
    const recoveredOn = recoveredIn ? (dayOfRun.get(recoveredIn) ?? '') : null;
    if ((dayOfRun.get(runId) ?? '') > scope.to || (recoveredOn !== null && recoveredOn < scope.from))
      return [];
    const until = recoveredAt ?? lastSeen;
    const [from, to] = [dayIn(at, timeZone), dayIn(until, timeZone)];
    const isOverLimit = rules.fixHours !== null && secondsBetween(at, until) > rules.fixHours * 3600;
    const unknown = notArchived.filter(
      ({ startedAt }) => startedAt && startedAt > at && startedAt < (recoveredAt ?? '9'),
    );
    const mayHaveRun = undated.filter(
      (run) => run.command === null || (node ? executes(run) : jobOf(run) === command),
    );
    const notes = [
      !recoveredIn && node && fates.get(node),
      !recoveredIn && undatedMay(mayHaveRun, 'have put it right').trim(),
      unknown.length > 0 &&
        `${counted(unknown.length, 'execution')} in this time left no archive, and may have put it right.`,
    ];
    const name = node ? shownName(node) : `dbt ${command}`;
    return [
      {
        ...{ runId, node, name, id: incidentId(runId, node), failedAt: at },
        label: `Failure of ${name}, ${zonedTime(at, timeZone)}`,
        failures: failures.map(({ runId, at, status, message }) => ({ runId, at, status, message })),
        recovered: recoveredIn && recoveredAt ? { runId: recoveredIn, at: recoveredAt } : null,
        seconds: recoveredAt === null ? null : secondsBetween(at, recoveredAt),
        openAtPeriodEnd: recoveredOn === null || recoveredOn > scope.to,
        isLate: isOverLimit || (rules.fixHours !== null && recoveredIn ? false : null),
        overWeekend:
          daysBetween(from, to) >= 5 || daysOf({ from, to }).some((day) => weekdayOf(day).startsWith('S')),
        note: notes.filter(Boolean).join(' ') || null,
      },
    ];
  });
  return incidents.sort((a, b) => Date.parse(a.failedAt) - Date.parse(b.failedAt));
});
