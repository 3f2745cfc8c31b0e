import type { ContractRouterClient } from '@orpc/contract';
import { tableCheckContract } from './table-check.ts';

/** Everything the engine can be asked, by the page, the command line and other processes alike. */
export const contract = {
  tableCheck: tableCheckContract,
};

export type EngineClient = ContractRouterClient<typeof contract>;
