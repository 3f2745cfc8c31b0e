import type { ContractRouterClient } from '@orpc/contract';
import { replayContract } from './replay.ts';
import { tableCheckContract } from './table-check.ts';

/** Everything the engine can be asked, by the page, the command line and other processes alike. */
export const contract = {
  replay: replayContract,
  tableCheck: tableCheckContract,
};

export type EngineClient = ContractRouterClient<typeof contract>;
