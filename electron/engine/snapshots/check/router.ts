import { type EngineContext, procedure } from '../../procedure.ts';
import { scratchFor } from '../../scratch/scratch.ts';

const SECONDS_FOR_A_TABLE = 900;

const scratch = (context: EngineContext) => scratchFor(context, 'table-check');

export default {
  glance: procedure.tableCheck.glance.handler(({ context, input }) =>
    scratch(context).run((client) => client.tableCheck.glance(input), { seconds: SECONDS_FOR_A_TABLE }),
  ),
  run: procedure.tableCheck.run.handler(({ context, input, signal }) =>
    scratch(context).run((client) => client.tableCheck.run(input), { signal, seconds: SECONDS_FOR_A_TABLE }),
  ),
  // These take no signal: cancelling would end the process, and with it the loaded table.
  keys: procedure.tableCheck.keys.handler(({ context, input }) =>
    scratch(context).run((client) => client.tableCheck.keys(input)),
  ),
  versions: procedure.tableCheck.versions.handler(({ context, input }) =>
    scratch(context).run((client) => client.tableCheck.versions(input)),
  ),
};
