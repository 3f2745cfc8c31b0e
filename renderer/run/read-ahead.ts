import { useEffect } from 'react';
import type { RunDetail } from '../../shared/contract/runs.ts';
import { api } from '../engine/client.ts';
import { type AskAhead, MOST_RESULTS_AHEAD, whenIdle } from '../engine/when-idle.ts';
import { drawingOf } from '../lineage/shown.ts';
import { firstNodesQuery } from '../runs/read-summary.ts';
import { pageQuery, pagesOf } from '../ui/use-pages.ts';
import { tailInput } from './player/log-so-far.tsx';
import { firstChoices, stageGraphOf } from './player/stage-graph.ts';
import { recordingQuery } from './player/use-recording.ts';

async function readNode(ask: AskAhead, runId: string, node: string): Promise<void> {
  await ask(api.runs.node.queryOptions({ input: { runId, node } }));
  await ask(api.timeline.statements.queryOptions({ input: { runId, node } }));
}

async function readSnapshot(ask: AskAhead, runId: string): Promise<void> {
  const [snapshot] = await ask(api.runs.snapshots.queryOptions({ input: { runId } }));
  if (!snapshot) return;
  const input = { runId, uniqueId: snapshot.uniqueId };
  await ask(api.archivedSnapshots.history.queryOptions({ input }));
  await ask(api.archivedSnapshots.steps.queryOptions({ input }));
}

async function readTabs(ask: AskAhead, runId: string): Promise<void> {
  const input = { runId };
  const [{ node } = {}] = (await ask(api.failures.overview.queryOptions({ input }))).causes;
  const recording = await ask(recordingQuery(runId));
  await ask(api.logs.facets.queryOptions({ input }));
  await ask(pageQuery(pagesOf(api.logs.events, input), 0));
  if (node) {
    await ask(api.failures.history.queryOptions({ input: { runId, node } }));
    await ask(api.failures.changes.queryOptions({ input: { runId, node } }));
  }
  // The first node that is opened pays for listing the zip.
  const [first] = (await ask(firstNodesQuery(runId))).rows;
  if (first) await readNode(ask, runId, node ?? first.node);
  await ask(api.timeline.writes.queryOptions({ input }));
  await ask(api.why.messages.queryOptions({ input }));
  const lineage = await ask(api.lineage.graph.queryOptions({ input }));
  if (lineage) drawingOf(lineage, lineage.statuses);
  const project = await ask(api.timeline.graph.queryOptions({ input }));
  if (recording) {
    const { isWhole, withTests } = firstChoices(recording);
    stageGraphOf(recording, project, isWhole, withTests);
    await ask(api.timeline.logUntil.queryOptions({ input: tailInput(runId, recording.timeline.to, false) }));
  }
  await readSnapshot(ask, runId);
  await ask(pageQuery(pagesOf(api.files.list, { runId, wholeArchive: false }), 0));
}

/** Asks for what a run's other tabs open with. The selected node goes along to them. */
export function useReadAhead({ runId, results }: RunDetail, node: string | undefined): void {
  const isSmallEnough = results <= MOST_RESULTS_AHEAD;
  useEffect(() => {
    if (isSmallEnough) return whenIdle((ask) => readTabs(ask, runId));
  }, [runId, isSmallEnough]);
  useEffect(() => {
    if (isSmallEnough && node) return whenIdle((ask) => readNode(ask, runId, node));
  }, [runId, isSmallEnough, node]);
}
