import type { FetchQueryOptions, QueryKey } from '@tanstack/react-query';
import { queryClient } from './client.ts';

/** For a run with more, one of the answers would keep the engine from the user's own clicks for seconds. */
export const MOST_RESULTS_AHEAD = 20_000;

const PAUSE_MS = 50;
const KEPT_MS = 10 * 60_000;

export type AskAhead = <Data, Key extends QueryKey>(
  query: FetchQueryOptions<Data, Error, Data, Key>,
) => Promise<Data>;

/** Runs `work`, whose queries each wait until the page awaits nothing else. Gives the function that stops it. */
export function whenIdle(work: (ask: AskAhead) => Promise<unknown>, delayMs = 0): () => void {
  const stop = new AbortController();
  const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));
  const ask: AskAhead = async (query) => {
    do await pause(PAUSE_MS);
    while (queryClient.isFetching() > 0);
    stop.signal.throwIfAborted();
    return queryClient.fetchQuery({ ...query, gcTime: KEPT_MS });
  };
  // A screen that needs one of the answers shows its error.
  pause(delayMs)
    .then(() => work(ask))
    .catch(() => {});
  return () => stop.abort();
}
