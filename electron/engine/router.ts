import { procedure } from './procedure.ts';
import { tableCheckRouter } from './snapshots/check/router.ts';

export const router = procedure.router({
  tableCheck: tableCheckRouter,
});
