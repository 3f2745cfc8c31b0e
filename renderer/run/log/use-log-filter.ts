import { useQuery } from '@tanstack/react-query';
import { LogFilter } from '../../../shared/contract/logs.ts';
import { api } from '../../engine/client.ts';
import { useRoute } from '../../ui/route.ts';
import { spanOf } from './clock-text.ts';

export const NO_FILTERS = {
  search: null,
  level: null,
  phase: null,
  node: null,
  thread: null,
  from: null,
  to: null,
  printed: null,
};

/** The filter that the address asks for, and the values that it can take. */
export function useLogFilter(runId: string) {
  const { search, pattern, level, phase, node, thread, from, to, printed } = useRoute().params;
  const facets = useQuery(api.logs.facets.queryOptions({ input: { runId } })).data;
  const middle = facets && (facets.firstClock + facets.lastClock) / 2;
  const filter: LogFilter = {
    runId,
    search,
    isPattern: pattern ? true : undefined,
    level: LogFilter.shape.level.safeParse(level).data,
    phase: LogFilter.shape.phase.safeParse(phase).data,
    node,
    thread,
    from: middle === undefined ? undefined : spanOf(from, middle)?.[0],
    to: middle === undefined ? undefined : spanOf(to, middle)?.[1],
    printed: printed ? true : undefined,
  };
  return { filter, facets };
}
