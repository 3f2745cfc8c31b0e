import { os, type } from '@orpc/server';
import { type ClockSearch, findRealClocks } from './real-clocks.ts';
import { runOnSeeds, type SeedPlan } from './run-query.ts';

export const seedsScratch = {
  run: os
    .input(type<{ plan: SeedPlan; clock: string }>())
    .handler(({ input }) => runOnSeeds(input.plan, input.clock)),
  realClocks: os.input(type<ClockSearch>()).handler(({ input }) => findRealClocks(input)),
};
