import * as z from 'zod';
import { withLibrary } from '../../library/with-library.ts';
import { procedure } from '../../procedure.ts';
import { adapterOf } from '../../runs/find.ts';
import { scratchFor } from '../../scratch/scratch.ts';
import { executionsOf } from './executions.ts';
import { historyOf } from './history.ts';
import { replayOnSeeds } from './seeds/seed-replay.ts';
import { stepsOf } from './steps.ts';

const Logged = z.object({
  seq: z.number(),
  sql: z.string(),
  durationSeconds: z.number().nullable(),
  response: z.string().nullable(),
});

const archived = procedure.archivedSnapshots.use(withLibrary);

export default {
  steps: archived.steps.handler(async ({ context, input }) => {
    const statements = await context.library.db.rows(
      Logged,
      `select seq, sql, duration_s as duration_seconds, response from store.run_statements
      where run_id = $runId and node = $uniqueId order by seq`,
      input,
    );
    return stepsOf(statements, await adapterOf(context.library.db, input.runId));
  }),

  history: archived.history.handler(async ({ context, input }) =>
    historyOf(await executionsOf(context.library, input)),
  ),

  onSeeds: archived.onSeeds.handler(({ context, input, signal }) =>
    // The replay of these rows follows at once, and need not wait for a second process.
    replayOnSeeds(context.library, (work) => scratchFor(context, 'replay').run(work, { signal }), input),
  ),
};
