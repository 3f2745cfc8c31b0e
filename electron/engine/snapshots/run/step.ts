import type { SnapshotConfig } from '../../../../shared/snapshots/config.ts';
import { keepForBrowsing } from '../explain/browsable.ts';
import { failureOf, type RunFailure } from './failure.ts';
import { type Plan, planRun } from './plan.ts';
import type { TableColumn } from './types.ts';
import type { Warehouse } from './warehouse.ts';
import { nameList, numbered, type Relation, type Workspace } from './workspace.ts';
import { firstRun, laterRun } from './write.ts';

/** A snapshot table at one point of its history. It never changes, so later runs and edits can share it. */
export interface Table {
  columns: TableColumn[];
  /** Its rows, which need not have been stored yet. */
  query: string;
  relation(): Promise<Relation>;
}

/** One frame, replayed. */
export interface Step {
  index: number;
  clock: string;
  config: SnapshotConfig;
  warehouse: Warehouse;
  source: Relation;
  hasExactNames: boolean;
  previous: Step | undefined;
  before: Table | undefined;
  /** The same as `before` when the run failed. */
  after: Table | undefined;
  /** Missing when the run failed before it compared any rows. */
  plan: Plan | undefined;
  failure: RunFailure | undefined;
  nondeterministic: boolean;
  /** The workspace's tables that go when this step goes. */
  owned: string[];
}

export interface Stepping {
  workspace: Workspace;
  /** Keeps each table sorted and indexed for paging, which a plain replay has no need to pay for. */
  browsable: boolean;
}

export const storedTable = (relation: Relation): Table => ({
  columns: relation.columns,
  query: `SELECT ${nameList(relation.columns)} FROM ${relation.sql}`,
  relation: async () => relation,
});

/** The last table of a plain replay goes straight to its file, and is never stored. */
function lazyTable(workspace: Workspace, owned: string[], columns: TableColumn[], rows: string): Table {
  let relation: Relation | undefined;
  const table: Table = {
    columns,
    query: `SELECT ${nameList(columns)} FROM (${rows})`,
    async relation() {
      if (relation) return relation;
      const created = await workspace.createTable(owned, table.query);
      relation = numbered(created.table, columns, created.rowCount);
      table.query = storedTable(relation).query;
      return relation;
    },
  };
  return table;
}

type Setting = Omit<Step, 'after' | 'plan' | 'failure' | 'nondeterministic'>;

/** A step as far as it is known before its write. */
export type PlannedStep = Omit<Step, 'after' | 'failure' | 'nondeterministic'>;

export type Meanwhile = (step: PlannedStep) => Promise<unknown>;

export async function runStep(
  { workspace, browsable }: Stepping,
  setting: Setting,
  meanwhile?: Meanwhile,
): Promise<Step> {
  const { clock, config, warehouse, source, hasExactNames, before, owned } = setting;
  const stored = await before?.relation();
  let plan: Plan | undefined;
  let beside: Promise<unknown> | undefined;
  try {
    await workspace.setClock(clock);
    plan = await planRun(
      { workspace, warehouse, source: source.columns, hasExactNames },
      config,
      stored?.columns,
    );
    // Whatever goes wrong there also fails the write, or is met again when the result is asked for.
    beside = meanwhile?.({ ...setting, plan }).catch(() => {});
    const { query, nondeterministic } = stored
      ? await laterRun(workspace, owned, plan, source, stored)
      : firstRun(plan, source);
    const after = browsable
      ? storedTable(await keepForBrowsing(workspace, owned, query, plan.columns, plan))
      : lazyTable(workspace, owned, plan.columns, query);
    // A first run evaluates the user's expressions only here; a later one has done so already.
    if (!stored) await after.relation();
    return { ...setting, after, plan, failure: undefined, nondeterministic };
  } catch (error) {
    const failure = failureOf(error);
    const hasCompared = failure.pitfall === 'duplicate-key';
    return {
      ...setting,
      after: before,
      plan: hasCompared ? plan : undefined,
      failure,
      nondeterministic: false,
    };
  } finally {
    await beside;
  }
}
