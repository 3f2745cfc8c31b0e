import type { EventEmitter } from 'node:events';
import type { SupportedMessagePort } from '@orpc/client/message-port';

/** Presents either end of a forked process's channel as the port that oRPC expects. */
export function ipcPort(channel: EventEmitter, send: (message: string) => void): SupportedMessagePort {
  return {
    postMessage: send,
    on(event: string, listener: (event?: { data: unknown }) => void) {
      if (event === 'message') channel.on('message', (data) => listener({ data }));
      else channel.on('disconnect', () => listener());
    },
  };
}
