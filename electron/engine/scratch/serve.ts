import type { SupportedMessagePort } from '@orpc/client/message-port';
import { RPCHandler } from '@orpc/server/message-port';
import { scratchRouter } from './router.ts';

/** The whole life of a scratch process, in every host. */
export function serveScratch(port: SupportedMessagePort): void {
  new RPCHandler(scratchRouter).upgrade(port);
}
