import { api, queryClient } from '../engine/client.ts';
import { whenResting } from '../engine/when-resting.ts';

/** For a link to a node's page. */
export const readingAhead = (runId: string, uniqueId: string) =>
  whenResting(() => {
    const input = { runId, uniqueId };
    queryClient.prefetchQuery(api.catalog.node.queryOptions({ input }));
    queryClient.prefetchQuery(api.catalog.history.queryOptions({ input }));
  });
