import type { Library } from '../library/library.ts';
import { withLibrary } from '../library/with-library.ts';
import { type EngineContext, procedure } from '../procedure.ts';
import { findRun } from '../runs/find.ts';
import type { ScratchClient } from '../scratch/process.ts';
import { scratchFor } from '../scratch/scratch.ts';
import { projectOf } from './load-project.ts';

/** It is not cancelled when the caller leaves: that would kill the process, and the next column would start cold. */
async function inProject<Answer>(
  context: EngineContext & { library: Library },
  runName: string,
  ask: (tracer: ScratchClient['columnLineage'], notes: string[]) => Promise<Answer>,
): Promise<Answer> {
  const { library } = context;
  const runId = await findRun(library.db, runName);
  const key = JSON.stringify([library.state.folder, library.state.revision, runId]);
  // The project is read while the process starts and loads the parser.
  const scratch = scratchFor(context, 'column-lineage');
  const [{ notes, ...project }] = await Promise.all([
    projectOf(library, runId),
    scratch.run(({ columnLineage: tracer }) => tracer.holds(key)),
  ]);
  return scratch.run(async ({ columnLineage: tracer }) => {
    if (!(await tracer.holds(key))) await tracer.load({ key, ...project });
    return ask(tracer, notes);
  });
}

const columnLineage = procedure.columnLineage.use(withLibrary);

export default {
  trace: columnLineage.trace.handler(({ context, input }) =>
    inProject(context, input.runId, async (tracer, notes) => {
      const lineage = await tracer.trace(input);
      return { ...lineage, notes: [...lineage.notes, ...notes] };
    }),
  ),
  columns: columnLineage.columns.handler(({ context, input }) =>
    inProject(context, input.runId, (tracer) => tracer.columns(input.uniqueId)),
  ),
};
