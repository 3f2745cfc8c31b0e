import type { ContractRouterClient } from '@orpc/contract';

/** Everything the engine can be asked, by the page, the command line and other processes alike. */
export const contract = {};

export type EngineClient = ContractRouterClient<typeof contract>;
