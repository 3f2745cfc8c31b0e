import type { SupportedMessagePort } from '@orpc/client/message-port';
import { createRouterClient } from '@orpc/server';
import { RPCHandler as PortHandler } from '@orpc/server/message-port';
import { RPCHandler as SocketHandler } from '@orpc/server/ws';
import type { WebSocket } from 'ws';
import type { EngineClient } from '../../shared/contract/index.ts';
import type { Host } from './host.ts';
import { type LibraryChoice, LibrarySession } from './library/session.ts';
import { sendPlainly } from './plain-answers.ts';
import type { EngineContext } from './procedure.ts';
import { router } from './router.ts';
import { removeAbandonedFolders } from './temporary-folder.ts';

export interface Engine {
  context: EngineContext;
  client: EngineClient;
  servePort(port: SupportedMessagePort): void;
  serveSocket(socket: WebSocket): void;
  close(): Promise<void>;
}

type AnyProcedure = (input: unknown, options: { signal?: AbortSignal | undefined }) => Promise<unknown>;

const SENDING = { clientInterceptors: [sendPlainly] };

/** The library is opened only when a procedure needs it. */
export function startEngine(host: Host, choice: LibraryChoice): Engine {
  removeAbandonedFolders();
  const services = new Map<string, { close(): unknown }>();
  function serveSocket(socket: WebSocket): void {
    context.session.readers.yields = true;
    new SocketHandler(router, SENDING).upgrade(socket, { context });
  }
  const context: EngineContext = {
    host,
    session: new LibrarySession(host.appFolder, choice, serveSocket),
    call(path, input, signal) {
      const found = path.reduce<unknown>((parent, name) => Reflect.get(parent as object, name), client);
      return (found as AnyProcedure)(input, { signal });
    },
    service<Service extends { close(): unknown }>(key: string, start: () => Service) {
      if (!services.has(key)) services.set(key, start());
      return services.get(key) as Service;
    },
  };
  const client: EngineClient = createRouterClient(router, { context });
  let closed: Promise<unknown> | undefined;
  return {
    context,
    client,
    serveSocket,
    servePort(port) {
      context.session.readers.yields = true;
      new PortHandler(router, SENDING).upgrade(port, { context });
    },
    async close() {
      closed ??= Promise.all([context.session, ...services.values()].map((service) => service.close()));
      await closed;
    },
  };
}
