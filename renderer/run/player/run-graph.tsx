import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import type { Task } from '../../../shared/contract/timeline.ts';
import { childrenOf, type Graph, graphOf, subgraph } from '../../../shared/graph.ts';
import { bareName, isHook } from '../../../shared/node-names.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import { formatCount } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import type { NodeLook } from '../../graph/draw.ts';
import { GraphView } from '../../graph/graph-view.tsx';
import { Button } from '../../ui/controls.tsx';
import { Empty, Loaded } from '../../ui/messages.tsx';
import { navigate, runHref, setParams, useRoute } from '../../ui/route.ts';
import { Badge } from '../../ui/status.tsx';
import { StateAtPlayhead, useAtPlayhead } from './node-state.tsx';
import { playhead } from './playhead.ts';
import type { NodeState, Recording } from './recording.ts';
import { clockOf, type Playing } from './use-recording.ts';

const RUNNING: NodeLook = { ink: 'page', fill: 'phase-run', block: 'phase-run', glyph: '▶', isMarked: true };

const LOOKS = {
  absent: { ink: 'text-faint', fill: 'page', block: 'line', glyph: '', isDashed: true },
  waiting: { ink: 'text-soft', fill: 'raised', block: 'line-strong', glyph: '○' },
  compile: { ink: 'page', fill: 'phase-compile', block: 'phase-compile', glyph: '{}', isMarked: true },
  between: { ink: 'phase-compile', fill: 'raised', block: 'phase-compile', glyph: '…' },
  run: RUNNING,
  working: RUNNING,
  good: { ink: 'good', fill: 'good-wash', block: 'good', glyph: '✓' },
  failed: { ink: 'bad', fill: 'bad-wash', block: 'bad', glyph: '✕', isMarked: true },
  warn: { ink: 'warn', fill: 'warn-wash', block: 'warn', glyph: '!', isMarked: true },
  skipped: { ink: 'text-faint', fill: 'hover', block: 'text-faint', glyph: 'ø' },
  other: { ink: 'text-soft', fill: 'hover', block: 'text-soft', glyph: '–' },
} satisfies Record<string, NodeLook>;

function lookOf(state: NodeState, { status }: Task): NodeLook {
  if (state !== 'ended') return LOOKS[state];
  if (status === 'success' || status === 'pass') return LOOKS.good;
  if (status === 'warn' || status === 'skipped') return LOOKS[status];
  return hasFailed(status) ? LOOKS.failed : LOOKS.other;
}

const isTest = (id: string) => /^(unit_)?test\b/.test(id);

/** The run's nodes with their neighbours, and any node of the run that the manifest lacks. */
function graphFor({ tasks }: Recording, project: Graph | null, isWhole: boolean, withTests: boolean): Graph {
  const { ids, parents } = project ?? graphOf([], []);
  const known = new Set(ids);
  const others = [...tasks.keys()].filter((id) => !known.has(id) && !isHook(id));
  const children = childrenOf(parents);
  const ran = (node: number) => tasks.has(ids[node] ?? '') && !isTest(ids[node] ?? '');
  const tookPart = (node: number) => tasks.has(ids[node] ?? '');
  const isNear = (id: string, node: number) =>
    tasks.has(id) || (!isTest(id) && Boolean(children[node]?.some(tookPart) || parents[node]?.some(ran)));
  const all = { ids: [...ids, ...others], parents: [...parents, ...others.map(() => [])] };
  return subgraph(all, (id, node) => (withTests || !isTest(id)) && (isWhole || isNear(id, node)));
}

function Progress(playing: Playing) {
  const ended = useAtPlayhead(playing, (clock) => playing.recording.endedBy(clock));
  return (
    <span className="soft numeric graph-progress">
      {formatCount(ended)} of {formatCount(playing.recording.tasks.size)} ended
    </span>
  );
}

function NodeLine({ id, ...playing }: Playing & { id: string }) {
  const task = playing.recording.tasks.get(id);
  return task ? <StateAtPlayhead task={task} {...playing} /> : <span className="faint">did not run</span>;
}

function Drawn({ run, project, ...playing }: Playing & { run: RunDetail; project: Graph | null }) {
  const { runId, recording } = playing;
  const { node } = useRoute().params;
  const [isWhole, setIsWhole] = useState(recording.tasks.size === 0);
  const [withTests, setWithTests] = useState(true);
  const { graph, tasks } = useMemo(() => {
    const graph = graphFor(recording, project, isWhole, withTests);
    return { graph, tasks: graph.ids.map((id) => recording.tasks.get(id)) };
  }, [recording, project, isWhole, withTests]);
  function looks() {
    const clock = clockOf(playing);
    return (node: number) => {
      const task = tasks[node];
      return task ? lookOf(recording.stateOf(task, clock), task) : LOOKS.absent;
    };
  }
  return (
    <section className="fill stage-graph" aria-label="Graph">
      <div className="pane-head">
        <h3>Graph</h3>
        <Progress {...playing} />
        {run.manifestRunId !== runId && (
          <Badge tone="warn">{project ? "another run's manifest" : 'no manifest, so no edges'}</Badge>
        )}
        <span className="row grow" aria-live="polite">
          {node && (
            <>
              <a
                className="clip"
                href={runHref(runId, 'phases', { node })}
                title="Open its SQL and statements"
              >
                {bareName(node)}
              </a>
              <NodeLine id={node} {...playing} />
            </>
          )}
        </span>
        <Button look="quiet" aria-pressed={withTests} onClick={() => setWithTests(!withTests)}>
          Tests
        </Button>
        <Button look="quiet" aria-pressed={isWhole} disabled={!project} onClick={() => setIsWhole(!isWhole)}>
          Whole project
        </Button>
      </div>
      {graph.ids.length === 0 ? (
        <Empty>No node was compiled or run.</Empty>
      ) : (
        <GraphView
          label="Nodes at the playhead"
          graph={graph}
          looks={looks}
          subscribe={playhead.subscribe}
          selected={node}
          onSelect={(id) => setParams({ node: id, section: 'replay' })}
          onOpen={(id) => navigate(runHref(runId, 'phases', { node: id }))}
          tip={(id) => (
            <>
              <div>{id}</div>
              <NodeLine id={id} {...playing} />
            </>
          )}
        />
      )}
    </section>
  );
}

export function RunGraph(props: Playing & { run: RunDetail }) {
  const query = useQuery(api.timeline.graph.queryOptions({ input: { runId: props.runId } }));
  if (query.isPending) return <div className="fill stage-graph" />;
  return <Loaded query={query}>{(project) => <Drawn project={project} {...props} />}</Loaded>;
}
