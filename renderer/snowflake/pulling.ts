import type { Progress } from '../../shared/contract/library.ts';
import type { PullReport, PullRequest } from '../../shared/contract/snowflake.ts';
import { messageOf } from '../../shared/errors.ts';
import { finalReport } from '../../shared/final-report.ts';
import { api, engine, queryClient } from '../engine/client.ts';
import { createStore, useStore } from '../ui/store.ts';

export type Pulling = { progress: Progress; cancel(): void } | { report: PullReport } | { stopped: string };

/** Outside any screen, so that a pull goes on while the user looks at its first runs. */
export const pulling = createStore<Pulling | null>(null);

export function useIsPulling(): boolean {
  const state = useStore(pulling);
  return state !== null && 'progress' in state;
}

export const askAgain = (): Promise<void> => queryClient.invalidateQueries({ queryKey: api.snowflake.key() });

/** Also drops the answers that the engine keeps from Snowflake. */
export async function askAfresh(): Promise<void> {
  await engine.snowflake.refresh();
  await queryClient.resetQueries({ queryKey: api.snowflake.executions.key(), type: 'inactive' });
  await askAgain();
}

export async function startPull(request: Partial<PullRequest>): Promise<void> {
  const stop = new AbortController();
  const show = (progress: Progress) => pulling.set({ progress, cancel: () => stop.abort() });
  show({ done: 0, total: 1, step: 'Starting' });
  try {
    const events = await engine.snowflake.pull(request, { signal: stop.signal });
    pulling.set({ report: await finalReport(events, show) });
  } catch (error) {
    const why = stop.signal.aborted ? 'Cancelled.' : messageOf(error);
    pulling.set({ stopped: `${why} Each run is either whole in the library or not in it at all.` });
  } finally {
    askAgain();
  }
}
