import { basename } from 'node:path';
import type { OnSeedsInput, SeedReplay } from '../../../../../shared/contract/archived-snapshots.ts';
import { essentialConfig } from '../../../../../shared/snapshots/config.ts';
import type { Frame, ReplayInput } from '../../../../../shared/snapshots/scenario.ts';
import { formatCount, shortId } from '../../../../../shared/words.ts';
import type { Library } from '../../../library/library.ts';
import { DIALECTS } from '../../translate/constructs.ts';
import { createdTable, type Execution, executionsOf, inTimeOrder } from '../executions.ts';
import { type AskScratch, type Clock, clocksOf, usesClock } from './clocks.ts';
import { intrusionsAmong, lifeAround } from './life.ts';
import { manifestsAround } from './manifests.ts';
import { refusePaddedKey } from './padded-keys.ts';
import { planRun } from './plan.ts';
import type { SeedRows } from './run-query.ts';
import { SeedFiles } from './seed-files.ts';
import { UnknownRows } from './unknown-rows.ts';
import { type Write, writesIn } from './writes.ts';

/** The frames travel with every call to the workbench. */
const MOST_ROWS = 200_000;

/** What the project's runs did to the tables around a snapshot. */
async function writesAround({ db }: Library, uniqueId: string, executions: Execution[]) {
  const newest = executions.findLast(({ manifestId }) => manifestId !== null);
  if (newest?.manifestId == null) return new Map<string, Write[]>();
  const { runId, manifestId } = newest;
  const snapshot = { runId, uniqueId };
  return writesIn(db, snapshot, await manifestsAround(db, snapshot, manifestId));
}

/** Rebuilds the source of one run after another, and gathers what it had to assume. */
class FrameMaker {
  readonly notes = new Set<string>();
  private readonly timeless = new Map<string, SeedRows>();
  private rowCount = 0;

  constructor(
    private readonly writes: Map<string, Write[]>,
    private readonly files: SeedFiles,
    private readonly ask: AskScratch,
  ) {}

  async frameOf(execution: Execution, build: Write | undefined, clock: Clock | undefined): Promise<Frame> {
    const { runId, manifestId, config, adapter } = execution;
    if (manifestId === null || !config)
      throw new UnknownRows('The run left no manifest, so its seeds are not known.');
    if (!adapter || !(adapter === 'duckdb' || Object.hasOwn(DIALECTS, adapter))) {
      throw new UnknownRows(`Runback does not run the SQL of ${adapter ?? 'an unknown adapter'}.`);
    }
    if (!build || !clock) throw new UnknownRows('The date of the run is not known.');
    const plan = await planRun(build, this.writes, this.files, this.notes);
    const key = JSON.stringify([
      plan.adapter,
      plan.seeds,
      plan.queries.map(({ clock: _, ...query }) => query),
    ]);
    const result =
      this.timeless.get(key) ?? (await this.ask((client) => client.seeds.run({ plan, clock: clock.at })));
    if ('problem' in result || !result.usesClock) this.timeless.set(key, result);
    if ('problem' in result) throw new UnknownRows(result.problem);
    refusePaddedKey(config, result.paddedColumns);
    this.rowCount += result.rows.length;
    if (this.rowCount > MOST_ROWS)
      throw new UnknownRows(`The frames would hold more than ${formatCount(MOST_ROWS)} rows.`);

    if (adapter !== 'duckdb')
      this.notes.add(`The SQL was written for ${adapter}, and was translated to run in DuckDB.`);
    if (result.usesClock) this.notes.add('The SQL reads the time, and was given that at which dbt ran it.');
    for (const column of result.typesInDoubt)
      this.notes.add(
        `\`${column}\` keeps the type and place that an earlier file gave it. A full refresh that the library lacks would have changed one of them, and perhaps its values.`,
      );
    const { rows, columns } = result;
    return { at: clock.at, note: `Run ${shortId(runId)}`, rows, columns, config: essentialConfig(config) };
  }
}

/** A frame keeps its config and columns only where they change. */
function scenarioOf(
  name: string,
  adapter: string,
  frames: Frame[],
  realTable: OnSeedsInput['realTable'],
): ReplayInput {
  const actual = realTable && basename(realTable.paths[0] ?? '');
  const changes = (index: number, part: 'config' | 'columns') =>
    index > 0 && JSON.stringify(frames[index]?.[part]) !== JSON.stringify(frames[index - 1]?.[part]);
  return {
    scenario: {
      name,
      about: "Rebuilt from the project's seeds, with one frame for each archived run.",
      adapter,
      origin: 'seeds',
      config: frames[0]?.config ?? {},
      columns: frames[0]?.columns,
      ...(realTable && { reading: realTable.answers }),
      frames: frames.map(({ config, columns, ...frame }, index) => ({
        ...frame,
        ...(changes(index, 'config') && { config }),
        ...(changes(index, 'columns') && { columns }),
        ...(actual && index === frames.length - 1 && { actual }),
      })),
    },
    files: actual ? { [actual]: realTable.paths } : {},
  };
}

export async function replayOnSeeds(
  library: Library,
  ask: AskScratch,
  input: OnSeedsInput,
): Promise<SeedReplay> {
  const { runId, uniqueId, realTable } = input;
  // A run that never ended may have written. So may a few that failed, which are among the intrusions.
  const executions = lifeAround(await executionsOf(library, { runId, uniqueId }), runId).filter(
    ({ status }) => status === 'success' || status === null,
  );
  const [{ clocks, notes }, writes, files] = await Promise.all([
    clocksOf(executions, realTable, ask),
    writesAround(library, uniqueId, executions),
    SeedFiles.near(library, runId),
  ]);
  const own = [...writes.values()].flat().filter((one) => one.kind === 'build' && one.uniqueId === uniqueId);
  const buildOf = new Map(own.map((build) => [build.run.runId, build]));
  const builds = executions.flatMap((execution) => buildOf.get(execution.runId) ?? []);
  const intrusions = intrusionsAmong(builds, executions.some(createdTable), writes);
  const unknown = new Map(
    intrusions.map(({ run: { runId, startedAt }, reason }) => [runId, { runId, startedAt, reason }]),
  );
  const maker = new FrameMaker(writes, files, ask);
  const frames = new Map<Execution, Frame>();
  for (const execution of executions.filter((one) => !unknown.has(one.runId))) {
    try {
      if (execution.status === null)
        throw new UnknownRows('The archive does not show how the snapshot ended.');
      frames.set(
        execution,
        await maker.frameOf(execution, buildOf.get(execution.runId), clocks.get(execution)),
      );
    } catch (error) {
      if (!(error instanceof UnknownRows)) throw error;
      const startedAt = execution.startedAt ?? execution.runStartedAt;
      unknown.set(execution.runId, { runId: execution.runId, startedAt, reason: error.message });
    }
  }

  const leftOut = inTimeOrder([...unknown.values()], ({ startedAt }) => startedAt);
  const replayed = [...frames.keys()];
  const [first] = replayed;
  if (!first) return { input: null, leftOut, frameRunIds: [], inferredClocks: 0, notes: [] };
  if (!createdTable(first)) {
    maker.notes.add(
      'The replay starts from no table, but no log shows that the first of these runs created it.',
    );
  }
  return {
    input: scenarioOf(
      uniqueId.split('.').slice(2).join('.'),
      first.adapter ?? '',
      [...frames.values()],
      realTable,
    ),
    leftOut,
    frameRunIds: replayed.map((execution) => execution.runId),
    inferredClocks: replayed.filter(
      (execution) => usesClock(execution.config ?? {}) && clocks.get(execution)?.isInferred,
    ).length,
    notes: [...notes, ...maker.notes],
  };
}
