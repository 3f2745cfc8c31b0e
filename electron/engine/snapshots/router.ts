import { readFile, rm } from 'node:fs/promises';
import { Refusal } from '../../../shared/errors.ts';
import type { ReplayInput } from '../../../shared/snapshots/scenario.ts';
import { type EngineContext, procedure } from '../procedure.ts';
import type { ScratchClient } from '../scratch/process.ts';
import { scratchFor, spareOf } from '../scratch/scratch.ts';
import { exampleScenario } from './example/scenario.ts';
import { tryExample } from './example/trial.ts';
import { openScenarioFile } from './inputs/scenario-file.ts';
import { capFor } from './time-cap.ts';

const scratch = (context: EngineContext) => scratchFor(context, 'replay');

interface Call<Input> {
  context: EngineContext;
  input: Input;
  signal?: AbortSignal;
}

/**
 * A call that the page no longer wants is skipped, but one under way is left to finish: stopping it would
 * end the process, and with it every loaded row. That is for `cancel`.
 */
const inScratch =
  <Input extends ReplayInput, Output>(
    work: (replay: ScratchClient['replay'], input: Input) => Promise<Output>,
    cap?: { seconds: number },
  ) =>
  ({ context, input, signal }: Call<Input>) =>
    scratch(context).run(
      (client) => (signal?.aborted ? Promise.reject(new Refusal('Cancelled.')) : work(client.replay, input)),
      cap ?? capFor(input),
    );

async function takeFile(path: string | null): Promise<Blob> {
  if (!path) throw new Refusal('There is no table yet, because no run has succeeded. Choose a later frame.');
  const bytes = await readFile(path);
  await rm(path);
  return new Blob([bytes]);
}

const { replay } = procedure;

export default {
  expect: replay.expect.handler(({ context }) => void spareOf(context).prepare()),
  open: replay.open.handler(({ input }) => openScenarioFile(input.path)),
  example: replay.example.handler(async ({ context, input }) => {
    const example = { scenario: exampleScenario(input), files: {} };
    await tryExample(example.scenario, (frame) =>
      scratch(context).run((client) => client.replay.summary({ ...example, frame }), capFor(example)),
    );
    return example.scenario;
  }),
  summary: replay.summary.handler(inScratch((client, input) => client.summary(input))),
  prepare: replay.prepare.handler(
    inScratch(async (client, input) => void (await client.summary(input)), { seconds: 2 }),
  ),
  view: replay.view.handler(inScratch((client, input) => client.view(input))),
  decisions: replay.decisions.handler(inScratch((client, input) => client.decisions(input))),
  versions: replay.versions.handler(inScratch((client, input) => client.versions(input))),
  lanes: replay.lanes.handler(inScratch((client, input) => client.lanes(input))),
  differences: replay.differences.handler(inScratch((client, input) => client.differences(input))),
  dbtProject: replay.dbtProject.handler(inScratch((client, input) => client.dbtProject(input))),
  tableFile: replay.tableFile.handler(
    inScratch(async (client, input) => takeFile(await client.writeTable(input))),
  ),
  cancel: replay.cancel.handler(({ context }) => scratch(context).stop()),
};
