import type { ConfigChange, SnapshotRun } from '../../../../shared/contract/archived-snapshots.ts';
import { CONFIG_KEYS, essentialConfig } from '../../../../shared/snapshots/config.ts';
import { codeOnly, stringsIn } from '../sql-text.ts';
import { createdTable, type Execution } from './executions.ts';
import { withoutConfigCalls } from './jinja.ts';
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

/** For each execution, the runs whose own were under way at the same time. */
function overlapsOf(executions: Execution[]): Map<string, string[]> {
  const spans = executions
    .flatMap(({ runId, status, startedAt, endedAt }) =>
      status !== 'skipped' && startedAt && endedAt
        ? { runId, startedAt, endedAt, others: [] as string[] }
        : [],
    )
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
  let open: typeof spans = [];
  for (const span of spans) {
    open = open.filter(({ endedAt }) => span.startedAt < endedAt);
    for (const earlier of open.filter(({ startedAt }) => startedAt < span.endedAt)) {
      earlier.others.push(span.runId);
      span.others.push(earlier.runId);
    }
    open.push(span);
  }
  return new Map(spans.map(({ runId, others }) => [runId, others]));
}

/** The logged staging query, as the user's query and dbt's comparison around it. */
function stagedSql(sql: string, adapter: string | null) {
  const parts = stagingParts(sql, codeOnly(sql, adapter));
  // Engines differ in spacing and quoting, and a project may write the clock into the SQL.
  const [query, ...comparison] = parts.map((part) => part.sql.replace(/'\d{4}-[^']*:[^']*'/g, "''"));
  const bare = (text: string) => text.toLowerCase().replace(/[\s"`]/g, '');
  return {
    query: query && [bare(query), ...stringsIn(query, adapter)].join(),
    comparison: bare(comparison.join()),
  };
}

/** Compares each execution with the last one that left a manifest or, failing that, a staging query. */
export function historyOf(executions: Execution[]): SnapshotRun[] {
  let lastDefined: Execution | undefined;
  let lastStaging: string | undefined;
  const overlaps = overlapsOf(executions);
  return executions.map((execution, index) => {
    const { runId, status, message, config, rawCode, localTime, endedAt, reading } = execution;
    const staging = reading && !reading.createsTable ? reading.sql : undefined;
    const defined = lastDefined;
    const manifestsTell = config !== null && defined === executions[index - 1];
    const [before, now] =
      !manifestsTell && lastStaging && staging
        ? [lastStaging, staging].map((sql) => stagedSql(sql, execution.adapter))
        : [];
    const logShows = (part: 'query' | 'comparison') => before?.[part] !== now?.[part];
    if (config) lastDefined = execution;
    lastStaging = staging ?? lastStaging;
    return {
      ...{ runId, status, message, localTime, endedAt },
      startedAt: execution.startedAt ?? execution.runStartedAt,
      createdTable: createdTable(execution),
      overlaps: overlaps.get(runId) ?? [],
      configIsKnown: config !== null,
      configChanges: config && defined?.config ? configChanges(defined.config, config) : [],
      queryChanged:
        logShows('query') ||
        Boolean(
          rawCode &&
            defined?.rawCode &&
            rawCode !== defined.rawCode &&
            queryOf(rawCode) !== queryOf(defined.rawCode),
        ),
      comparisonChanged: logShows('comparison'),
    };
  });
}
