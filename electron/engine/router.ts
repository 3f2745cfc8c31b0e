import { procedure } from './procedure.ts';
import { tableCheckRouter } from './snapshots/check/router.ts';
import { replayRouter } from './snapshots/router.ts';

export const router = procedure.router({
  replay: replayRouter,
  tableCheck: tableCheckRouter,
});
