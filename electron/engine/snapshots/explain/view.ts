import type { PagedInput } from '../../../../shared/contract/replay.ts';
import type { FrameView } from '../../../../shared/snapshots/report.ts';
import type { Replayer } from '../replayer.ts';
import { rulesOn } from '../run/plan.ts';
import type { TableColumn } from '../run/types.ts';
import { assumptionsOf } from './assumptions.ts';
import { decide } from './decide.ts';
import { decisionPage } from './decision-page.ts';
import { extentOf, summarise } from './summary.ts';
import { inLanes, lanePage, versionPage } from './version-page.ts';

const described = (columns: TableColumn[] = []) => columns.map(({ name, type }) => ({ name, type }));

export async function frameView(
  replayer: Replayer,
  { scenario, frame, filter }: PagedInput,
): Promise<FrameView> {
  const { workspace, aside } = replayer;
  const step = await replayer.stepAt(scenario, frame, (planned) => decide(aside, planned));
  await decide(aside, step);
  const { plan, source, clock } = step;
  const [[summary, versions], decisions] = await Promise.all([
    (async () =>
      [await summarise(workspace, step), await versionPage(workspace, step, filter, 0)] as const)(),
    decisionPage(aside, step, filter, 0),
  ]);
  const { first, last } = await extentOf(workspace, step);
  const wholeLanes = versions.rows.length === versions.total && !filter.asOf && inLanes(versions.rows);
  return {
    summary,
    clock,
    comparison: {
      isFirstRun: !step.before,
      checked: plan?.checked.map((column) => source.columns.indexOf(column)) ?? [],
      unstored: plan?.unstored ?? [],
    },
    sourceColumns: described(source.columns),
    tableColumns: described(step.after?.columns),
    names: rulesOn(step.warehouse, step.config).names,
    span: first === null ? null : [first, last ?? first],
    notes: [...assumptionsOf(scenario, step), ...replayer.fileNotes],
    decisions,
    versions,
    lanes: wholeLanes
      ? { total: wholeLanes.length, rows: wholeLanes }
      : await lanePage(workspace, step, filter, 0),
  };
}
