import { os, type } from '@orpc/server';
import { keepErrorText } from '../procedure.ts';
import { seedsScratch } from '../snapshots/archive/seeds/scratch-router.ts';
import { tableCheckScratch } from '../snapshots/check/scratch-router.ts';
import { replayScratch } from '../snapshots/scratch-router.ts';
import { type Allowance, grant, untilOverMemory } from './allowance.ts';

/** What a scratch process can be asked. Other people's SQL runs here and nowhere else. */
export const scratchRouter = os.use(keepErrorText).router({
  replay: replayScratch,
  tableCheck: tableCheckScratch,
  seeds: seedsScratch,
  grant: os.input(type<Allowance>()).handler(({ input }) => grant(input)),
  untilOverMemory: os.handler(untilOverMemory),
});
