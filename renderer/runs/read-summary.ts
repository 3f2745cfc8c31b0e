import { api, queryClient } from '../engine/client.ts';
import type { AskAhead } from '../engine/when-idle.ts';
import { pageQuery, pagesOf } from '../ui/use-pages.ts';

export const firstNodesQuery = (runId: string) =>
  pageQuery(pagesOf(api.runs.nodes, { runId, order: 'start' } as const), 0);

/** Asks for all that a run opens with, which its screen would ask for one after the other. */
export async function readSummary(
  runId: string,
  ask: AskAhead = (query) => queryClient.fetchQuery(query),
): Promise<void> {
  const input = { runId };
  const readTrouble = async () => {
    const [cause] = (await ask(api.failures.overview.queryOptions({ input }))).causes;
    await (cause
      ? ask(api.failures.explain.queryOptions({ input: { runId, node: cause.node } }))
      : ask(firstNodesQuery(runId)));
  };
  // The screen shows an error when it asks itself.
  await Promise.allSettled([ask(api.runs.get.queryOptions({ input })), readTrouble()]);
}
