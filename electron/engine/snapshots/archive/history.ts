import type { ConfigChange, SnapshotRun } from '../../../../shared/contract/archived-snapshots.ts';
import { CONFIG_KEYS, essentialConfig } from '../../../../shared/snapshots/config.ts';
import { createdTable, type Execution } from './executions.ts';
import { withoutConfigCalls } from './jinja.ts';
import { codeOnly } from './sql-text.ts';
import { stagingParts } from './step-parts.ts';

const spelled = (value: unknown) =>
  value === undefined ? null : typeof value === 'string' ? value : JSON.stringify(value);

function configChanges(earlier: Record<string, unknown>, later: Record<string, unknown>): ConfigChange[] {
  const [before, after] = [essentialConfig(earlier), essentialConfig(later)];
  return CONFIG_KEYS.map((key) => ({ key, before: spelled(before[key]), after: spelled(after[key]) })).filter(
    (change) => change.before !== change.after,
  );
}

const queryOf = (rawCode: string) => withoutConfigCalls(rawCode).replace(/\s+/g, ' ').trim();

function overlap(a: Execution, b: Execution): boolean {
  if (a === b || a.status === 'skipped' || b.status === 'skipped') return false;
  return Boolean(
    a.startedAt &&
      a.endedAt &&
      b.startedAt &&
      b.endedAt &&
      a.startedAt < b.endedAt &&
      b.startedAt < a.endedAt,
  );
}

/** The logged staging query, as the user's query and dbt's comparison around it. */
function stagedSql({ reading }: Execution) {
  if (!reading || reading.createsTable) return undefined;
  const parts = stagingParts(reading.sql, codeOnly(reading.sql));
  // Engines differ in spacing and quoting, and a project may write the clock into the SQL.
  const [query, ...comparison] = parts.map(({ sql }) =>
    sql.toLowerCase().replace(/'\d{4}-[^']*:[^']*'|[\s"`]/g, ''),
  );
  return { query, comparison: comparison.join() };
}

/** Compares each execution with the last one that left a manifest or, failing that, a staging query. */
export function historyOf(executions: Execution[]): SnapshotRun[] {
  let lastDefined: Execution | undefined;
  let lastStaged: ReturnType<typeof stagedSql>;
  return executions.map((execution, index) => {
    const { runId, status, message, config, rawCode, localTime, endedAt } = execution;
    const [defined, stagedBefore, staged] = [lastDefined, lastStaged, stagedSql(execution)];
    if (config) lastDefined = execution;
    lastStaged = staged ?? lastStaged;
    const manifestsTell = config !== null && defined === executions[index - 1];
    const logShows = (part: 'query' | 'comparison') =>
      Boolean(!manifestsTell && staged && stagedBefore && staged[part] !== stagedBefore[part]);
    return {
      ...{ runId, status, message, localTime, endedAt },
      startedAt: execution.startedAt ?? execution.runStartedAt,
      createdTable: createdTable(execution),
      overlaps: executions.filter((other) => overlap(execution, other)).map((other) => other.runId),
      configIsKnown: config !== null,
      configChanges: config && defined?.config ? configChanges(defined.config, config) : [],
      queryChanged:
        logShows('query') ||
        Boolean(rawCode && defined?.rawCode && queryOf(rawCode) !== queryOf(defined.rawCode)),
      comparisonChanged: logShows('comparison'),
    };
  });
}
