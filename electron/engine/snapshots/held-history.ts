// For the command line, which asks about every frame in turn. Sending the scenario along each time would take
// time that grows with the square of its length.

import { os, type } from '@orpc/server';
import type { ReplayInput, Scenario } from '../../../shared/snapshots/scenario.ts';
import { assumptionsOf } from './explain/assumptions.ts';
import { summarise } from './explain/summary.ts';
import { frameTable } from './frame-table.ts';
import type { Replayer } from './replayer.ts';
import { replayerFor } from './replayers.ts';
import type { Step } from './run/step.ts';

interface Held {
  scenario: Scenario;
  replayer: Replayer;
}

let held: Held | undefined;

const atFrame = <Output>(answer: (step: Step, held: Held) => Promise<Output>) =>
  os.input(type<number>()).handler(async ({ input: frame }) => {
    if (!held) throw new Error('No scenario is held.');
    return answer(await held.replayer.stepAt(held.scenario, frame), held);
  });

export const heldHistory = {
  hold: os.input(type<ReplayInput & { plain: boolean }>()).handler(async ({ input }) => {
    held = { scenario: input.scenario, replayer: await replayerFor(input, !input.plain) };
  }),
  outcome: atFrame(async (step, { scenario, replayer }) => ({
    error: step.failure?.message,
    notes: [...assumptionsOf(scenario, step), ...replayer.fileNotes],
  })),
  table: atFrame((step, { replayer }) => frameTable(replayer.workspace, step)),
  summary: atFrame((step, { replayer }) => summarise(replayer.workspace, step)),
};
