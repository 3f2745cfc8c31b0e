import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import type { Graph } from '../../../shared/graph.ts';
import { shownName } from '../../../shared/node-names.ts';
import { formatCount } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { GraphView } from '../../graph/graph-view.tsx';
import { Button } from '../../ui/controls.tsx';
import { Empty, Loaded } from '../../ui/messages.tsx';
import { navigate, runHref, setParams, useRoute } from '../../ui/route.ts';
import { Badge } from '../../ui/status.tsx';
import { StateAtPlayhead, useAtPlayhead } from './node-state.tsx';
import { playhead } from './playhead.ts';
import { firstChoices, stageGraphOf } from './stage-graph.ts';
import { clockOf, type Playing } from './use-recording.ts';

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
  return task ? (
    <StateAtPlayhead task={task} {...playing} />
  ) : (
    <span className="faint">no record in this run</span>
  );
}

function Drawn({ run, project, ...playing }: Playing & { run: RunDetail; project: Graph | null }) {
  const { runId, recording } = playing;
  const { node } = useRoute().params;
  const [isWhole, setIsWhole] = useState(firstChoices(recording).isWhole);
  const [withTests, setWithTests] = useState(firstChoices(recording).withTests);
  const { graph, diagram, looksAt } = useMemo(
    () => stageGraphOf(recording, project, isWhole, withTests),
    [recording, project, isWhole, withTests],
  );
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
                {shownName(node)}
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
        <Empty>The archive shows no node that was compiled or run.</Empty>
      ) : (
        <GraphView
          label="Nodes at the playhead"
          graph={graph}
          diagram={diagram}
          looks={() => looksAt(clockOf(playing))}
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
