import { lazy, os, type } from '@orpc/server';
import { keepErrorText } from '../faults.ts';
import { replayScratch, warmUp } from '../snapshots/scratch-router.ts';
import { type Allowance, grant, untilOverMemory } from './allowance.ts';

/** What a scratch process can be asked. Other people's SQL runs here and nowhere else. */
export const scratchRouter = os.use(keepErrorText).router({
  replay: replayScratch,
  // Loaded on first use, since a replay's time includes this process's start.
  tableCheck: lazy(async () => ({
    default: (await import('../snapshots/check/scratch-router.ts')).tableCheckScratch,
  })),
  seeds: lazy(async () => ({
    default: (await import('../snapshots/archive/seeds/scratch-router.ts')).seedsScratch,
  })),
  columnLineage: lazy(() => import('../column-lineage/scratch-router.ts')),
  snowflake: lazy(() => import('../snowflake/scratch-router.ts')),
  jinjaLab: lazy(() => import('../labs/jinja/scratch-router.ts')),
  externalLab: lazy(() => import('../labs/external/scratch-router.ts')),
  lessons: lazy(() => import('../lessons/scratch-router.ts')),
  grant: os.input(type<Allowance>()).handler(({ input }) => grant(input)),
  warmUp: os.handler(warmUp),
  untilOverMemory: os.handler(untilOverMemory),
});
