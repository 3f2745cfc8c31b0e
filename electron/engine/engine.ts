import { createRouterClient } from '@orpc/server';
import type { EngineClient } from '../../shared/contract/index.ts';
import type { Host } from './host.ts';
import type { EngineContext } from './procedure.ts';
import { router } from './router.ts';

export interface Engine {
  context: EngineContext;
  client: EngineClient;
  close(): Promise<void>;
}

export function startEngine(host: Host): Engine {
  const services = new Map<string, { close(): unknown }>();
  const context: EngineContext = {
    host,
    service<Service extends { close(): unknown }>(key: string, start: () => Service) {
      if (!services.has(key)) services.set(key, start());
      return services.get(key) as Service;
    },
  };
  return {
    context,
    client: createRouterClient(router, { context }),
    async close() {
      await Promise.all([...services.values()].map((service) => service.close()));
    },
  };
}
