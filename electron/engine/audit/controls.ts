import type { Scope } from '../../../shared/audit/scope.ts';
import { daysOf } from '../../../shared/audit/time.ts';
import type { FindingKind } from '../../../shared/audit/words.ts';
import type { Controls, Finding, GridRow } from '../../../shared/contract/audit.ts';
import { typeOf } from '../../../shared/node-names.ts';
import { counted } from '../../../shared/words.ts';
import { remembered } from '../library/remember.ts';
import { type DetailedChange, periodChangesOf } from './changes.ts';
import { finding, inOrder } from './finding.ts';
import { type DetailedRow, gridOf } from './grid.ts';
import { executes, type Population, populationOf, undatedMay } from './population.ts';
import { scheduleOf } from './schedule.ts';
import { sharedTables } from './shared-tables.ts';
import { missedSnapshots, overlaps } from './snapshots.ts';
import { unusualRuns } from './unusual-runs.ts';

const THRESHOLD = /^(where|limit|warn_if|error_if|fail_calc)\b/;

function weakenings({ change, run, before, after }: DetailedChange, all: DetailedChange[]): Finding[] {
  const { node, name, type, how, previous } = change;
  const found = (kind: FindingKind, text: string) =>
    finding(kind, run, text, { node, runIds: [previous.runId, run.runId] });
  const only = (text: string, other: string, keys = /./) =>
    text
      .split('\n')
      .filter((line) => keys.test(line) && !other.split('\n').includes(line))
      .join(', ')
      .replaceAll('[]:', ':') || 'not set';
  const moved = (keys?: RegExp) =>
    `${name}: was ${only(before, after, keys)}; now ${only(after, before, keys)}.`;
  if (type === 'snapshot') return how === 'config' ? [found('snapshot-config', moved())] : [];
  if (type !== 'test' && type !== 'unit_test') return [];
  if (how === 'disabled') return [found('test-disabled', `${name} was switched off.`)];
  if (how === 'removed') {
    const isReplaced = all.some(
      (other) => other.run === run && other.change.name === name && other.change.how === 'added',
    );
    return [
      found(
        'test-removed',
        `${name} is gone${isReplaced ? ', and another test of that name came in its place' : ''}.`,
      ),
    ];
  }
  if (how !== 'config' && how !== 'enabled') return [];
  const warns = (config: string) => /^severity: warn$/im.test(config);
  return [
    ...(warns(after) && !warns(before) ? [found('test-lowered', `${name} now only warns.`)] : []),
    ...(only(before, after, THRESHOLD) === only(after, before, THRESHOLD)
      ? []
      : [found('test-rule', moved(THRESHOLD))]),
  ];
}

function unselected(
  { node, name, cells, leftOutOf }: DetailedRow,
  { scope, runs }: Population,
  days: string[],
): Finding[] {
  if (!cells.includes('N') && leftOutOf.length === 0) return [];
  const partly = new Set(leftOutOf.map(({ day }) => day));
  const never = new Set(days.filter((day, at) => cells[at] === 'N' && !partly.has(day)));
  const builds = new Set(leftOutOf);
  const without = runs.filter((run) => builds.has(run) || (never.has(run.day) && executes(run)));
  const parts = [
    builds.size > 0 && `was left out of ${counted(builds.size, 'build')} of its table`,
    never.size > 0 && `was in no run on ${counted(never.size, 'day')} with runs`,
  ];
  const text = `${name} ${parts.filter(Boolean).join(', and ')}.`;
  return [
    finding('test-unselected', without[0] ?? { day: scope.from, forTarget: scope.target }, text, {
      node,
      runIds: without.map(({ runId }) => runId),
    }),
  ];
}

export const controlsOf = remembered(async (library, scope: Scope): Promise<Controls> => {
  const population = await populationOf(library, scope);
  const [grid, changes, overlapping, shared, { due, offSchedule }] = await Promise.all([
    gridOf(library.db, population),
    periodChangesOf(library, scope),
    overlaps(library.db, population),
    sharedTables(library.db, population),
    scheduleOf(library, scope),
  ]);
  const days = daysOf(scope);
  const snapshots = grid.filter(({ node }) => typeOf(node) === 'snapshot');
  const tests = grid.filter(({ node }) => typeOf(node) !== 'snapshot');
  const doubt = undatedMay(population.undated.filter(executes), 'have run it');
  const doubted = (found: Finding): Finding => ({ ...found, text: found.text + doubt });
  const shown = ({ node, name, cells }: GridRow) => ({ node, name, cells });
  return {
    tests: tests.map(shown),
    snapshots: snapshots.map(shown),
    findings: inOrder([
      ...changes.flatMap((change) => weakenings(change, changes)),
      ...tests.flatMap((row) => unselected(row, population, days)).map(doubted),
      ...(await missedSnapshots(library.db, population, snapshots, due)).map(doubted),
      ...overlapping,
      ...unusualRuns(population, offSchedule),
      ...shared,
    ]),
  };
});
