import { useEffect } from 'react';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { api } from '../engine/client.ts';
import { MOST_RESULTS_AHEAD, whenIdle } from '../engine/when-idle.ts';
import { pageQuery, pagesOf } from '../ui/use-pages.ts';
import { recordingQuery } from './player/use-recording.ts';

/** Asks for what a run's other tabs open with. */
export function useReadAhead({ runId, results }: RunDetail): void {
  useEffect(() => {
    if (results > MOST_RESULTS_AHEAD) return;
    const input = { runId };
    return whenIdle(async (ask) => {
      const [{ node } = {}] = (await ask(api.failures.overview.queryOptions({ input }))).causes;
      await ask(recordingQuery(runId));
      if (node) {
        await ask(api.failures.history.queryOptions({ input: { runId, node } }));
        await ask(api.failures.changes.queryOptions({ input: { runId, node } }));
      }
      // The first node that is opened pays for listing the zip.
      const [first] = (await ask(pageQuery(pagesOf(api.runs.nodes, { runId, order: 'start' } as const), 0)))
        .rows;
      if (first) await ask(api.runs.node.queryOptions({ input: { runId, node: node ?? first.node } }));
      await ask(api.timeline.writes.queryOptions({ input }));
      await ask(api.why.messages.queryOptions({ input }));
      await ask(api.lineage.graph.queryOptions({ input }));
      await ask(api.timeline.graph.queryOptions({ input }));
      const [snapshot] = await ask(api.runs.snapshots.queryOptions({ input }));
      if (snapshot)
        await ask(
          api.archivedSnapshots.history.queryOptions({ input: { runId, uniqueId: snapshot.uniqueId } }),
        );
      await ask(pageQuery(pagesOf(api.files.list, { runId, wholeArchive: false }), 0));
    });
  }, [runId, results]);
}
