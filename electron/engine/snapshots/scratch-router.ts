import { os, type Schema, type } from '@orpc/server';
import type { AtFrame, PagedInput, SideBySideInput } from '../../../shared/contract/replay.ts';
import { BLANK } from '../../../shared/snapshots/blank.ts';
import type { ReplayInput } from '../../../shared/snapshots/scenario.ts';
import type { TableFormat } from '../scratch/sandbox.ts';
import { decisionPage } from './explain/decision-page.ts';
import { differencePage } from './explain/differences.ts';
import { summarise } from './explain/summary.ts';
import { lanePage, versionPage } from './explain/version-page.ts';
import { frameView } from './explain/view.ts';
import { heldHistory } from './held-history.ts';
import { replayerFor } from './replayers.ts';
import type { Step } from './run/step.ts';
import type { Workspace } from './run/workspace.ts';
import { writeTable } from './table-file.ts';

/** `plain` skips all that only explanations and paging need. */
type Asking = AtFrame & { plain?: boolean };

const onStep = <Input extends Asking, Output>(
  answer: (workspace: Workspace, step: Step, input: Input) => Promise<Output>,
) =>
  os.input(type<unknown>() as Schema<Input, Input>).handler(async ({ input: asked }) => {
    const replayer = await replayerFor(asked, !asked.plain);
    return answer(replayer.workspace, await replayer.stepAt(asked.scenario, asked.frame), asked);
  });

/** Opens DuckDB and runs a replay's code once, so that the first real one need not. */
export async function warmUp(): Promise<void> {
  const input = { scenario: BLANK, files: {}, frame: 0, filter: {}, offset: 0 };
  await frameView(await replayerFor(input), input);
}

export const replayScratch = {
  view: os.input(type<PagedInput>()).handler(async ({ input }) => frameView(await replayerFor(input), input)),
  differences: os
    .input(type<SideBySideInput>())
    .handler(async ({ input }) => differencePage(await replayerFor(input), input)),
  dbtProject: os.input(type<ReplayInput>()).handler(async ({ input }) => {
    const { packProject } = await import('./export/pack-project.ts');
    return packProject(await replayerFor(input), input.scenario);
  }),
  summary: onStep(summarise),
  decisions: onStep((workspace, step, { filter, offset }: PagedInput) =>
    decisionPage(workspace, step, filter, offset),
  ),
  versions: onStep((workspace, step, { filter, offset }: PagedInput) =>
    versionPage(workspace, step, filter, offset),
  ),
  lanes: onStep((workspace, step, { filter, offset }: PagedInput) =>
    lanePage(workspace, step, filter, offset),
  ),
  history: heldHistory,
  /** The path lies in the process's private folder. It is null while there is no table. */
  writeTable: onStep(async (workspace, { after }, { format }: Asking & { format: TableFormat }) =>
    after ? writeTable(workspace, after, format) : null,
  ),
};
