import { createORPCClient } from '@orpc/client';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { QueryClient } from '@tanstack/react-query';
import type { EngineClient } from '../../shared/contract/index.ts';
import { link } from './connection.ts';

/** For commands: `await engine.library.remove({ archiveId })`. */
export const engine: EngineClient = createORPCClient(link);

/** For reading: `useQuery(api.runs.get.queryOptions({ input }))`. */
export const api = createTanstackQueryUtils(engine);

// Answers stay fresh until the library changes, and the engine is there whether or not a network is.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 60_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});
