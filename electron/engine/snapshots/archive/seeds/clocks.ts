import type { OnSeedsInput } from '../../../../../shared/contract/archived-snapshots.ts';
import { essentialConfig, rulesOf } from '../../../../../shared/snapshots/config.ts';
import type { ScratchClient } from '../../../scratch/process.ts';
import type { Execution } from '../executions.ts';
import { clockInSql } from '../steps.ts';

export type AskScratch = <Result>(work: (client: ScratchClient) => Promise<Result>) => Promise<Result>;

export interface Clock {
  at: string;
  /** It is only the time at which dbt sent the statement, and the table may hold another. */
  isInferred: boolean;
}

const plainTime = (iso: string) => iso.replace('T', ' ').replace('Z', '');

/** Whether the time of the run gets into the table. */
export function usesClock(config: Record<string, unknown>): boolean {
  const { updatedAt, hardDeletes } = rulesOf(essentialConfig(config));
  return !updatedAt || hardDeletes !== 'ignore';
}

/** dbt asks the warehouse for the time and logs no answer, so only the table itself has it to the last digit. */
export async function clocksOf(
  executions: Execution[],
  realTable: OnSeedsInput['realTable'],
  ask: AskScratch,
): Promise<Map<Execution, Clock>> {
  const timed = executions.filter(({ startedAt, endedAt }) => startedAt && endedAt);
  const { names } = rulesOf(essentialConfig(executions.findLast(({ config }) => config)?.config ?? {}));
  const real = realTable
    ? await ask((client) =>
        client.seeds.realClocks({
          ...realTable,
          timeColumns: [names.dbt_valid_from, names.dbt_valid_to],
          windows: timed.map(({ startedAt, endedAt }) => [startedAt ?? '', endedAt ?? '']),
        }),
      )
    : [];
  const clocks = new Map<Execution, Clock>();
  for (const execution of executions) {
    const { reading, startedAt, runStartedAt, config } = execution;
    const datesByClock = config && !rulesOf(essentialConfig(config)).updatedAt;
    const instants = real[timed.indexOf(execution)];
    const written = datesByClock && reading ? clockInSql(reading.sql) : undefined;
    const exact = instants?.length === 1 ? instants[0] : written;
    // Where the export shows other runs' clocks, a run without one changed nothing.
    const leftNoTrace = instants?.length === 0 && real.some(({ length }) => length === 1);
    const at = exact ?? reading?.loggedAt ?? startedAt ?? runStartedAt;
    if (at) clocks.set(execution, { at: plainTime(at), isInferred: !exact && !leftNoTrace });
  }
  return clocks;
}
