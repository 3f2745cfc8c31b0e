import './timeline.css';
import { useMemo, useRef } from 'react';
import type { RunDetail } from '../../../shared/contract/runs.ts';
import { isHook } from '../../../shared/node-names.ts';
import { counted, formatSeconds } from '../../../shared/words.ts';
import { type Zoomable, ZoomControls } from '../../graph/zoom-controls.tsx';
import { Facts, Loaded } from '../../ui/messages.tsx';
import { useRoute } from '../../ui/route.ts';
import type { Recording } from '../player/recording.ts';
import { NoTimes } from '../player/stage-view.tsx';
import { INFERRED_LANES } from '../player/threads.tsx';
import { useRecording } from '../player/use-recording.ts';
import { formatShare, idlenessOf } from './analysis.ts';
import { LanesView } from './lanes-view.tsx';
import { TaskTable } from './task-table.tsx';

const LEGEND = {
  compile: 'compile',
  run: 'run',
  sql: 'awaiting SQL',
  idle: 'idle',
  critical: 'critical path',
};

/** What this archive cannot show, or shows only by inference. */
function caveatsOf(run: RunDetail, { timeline, lanes }: Recording): string[] {
  const untimed = timeline.tasks.filter(({ spans }) => spans.length === 0).length;
  const cutOff = timeline.tasks.filter(({ isCutOff }) => isCutOff).length;
  return [
    cutOff > 0 && `The log stops while ${counted(cutOff, 'node is', 'nodes are')} still at work.`,
    !run.hasLog && 'Without a log, only the nodes have times.',
    timeline.isCoarse && "This log's clock counts whole seconds.",
    timeline.lanesAreInferred && INFERRED_LANES,
    lanes.flat().some(({ phase, task }) => !phase && task.status !== 'skipped' && !isHook(task.node)) &&
      'Compile and run are one bar where the archive does not time them apart.',
    untimed > 0 && `${counted(untimed, 'node has', 'nodes have')} no recorded time.`,
    timeline.criticalPath &&
      run.manifestRunId !== run.runId &&
      "The critical path follows another run's manifest.",
  ].filter((caveat) => typeof caveat === 'string');
}

function Timeline({ run, recording }: { run: RunDetail; recording: Recording }) {
  const playing = { runId: run.runId, recording };
  const { working, timeline } = recording;
  const { criticalPath } = timeline;
  const { idleness, critical, caveats } = useMemo(
    () => ({
      idleness: idlenessOf(recording),
      critical: new Set(recording.timeline.criticalPath?.nodes),
      caveats: caveatsOf(run, recording),
    }),
    [run, recording],
  );
  const lanes = useRef<Zoomable>(null);
  const unused = idleness?.unusedThreads ? `, ${idleness.unusedThreads} never used` : '';
  return (
    <div className="fill">
      <div className="toolbar timeline-head">
        <Facts
          facts={{
            'Nodes took':
              working && !timeline.isCoarse ? formatSeconds((working.to - working.from) / 1000) : undefined,
            'Critical path':
              criticalPath && `${formatSeconds(criticalPath.seconds)} in ${counted(critical.size, 'node')}`,
            'Threads idle': idleness && formatShare(idleness.share) + unused,
          }}
        />
        <span className="grow" />
        <ul className="legend soft small">
          {Object.entries(LEGEND).map(([key, name]) => (
            <li key={key} className={`legend-${key}`}>
              {name}
            </li>
          ))}
        </ul>
        <ZoomControls zoom={(factor) => lanes.current?.zoom(factor)} fit={() => lanes.current?.fit()} />
      </div>
      <LanesView
        ref={lanes}
        {...playing}
        idleness={idleness}
        critical={critical}
        selected={useRoute().params.node}
      />
      {caveats.length > 0 && <p className="timeline-caveats soft small">{caveats.join(' ')}</p>}
      <TaskTable {...playing} critical={critical} />
    </div>
  );
}

export default function TimelineTab({ run }: { run: RunDetail }) {
  const query = useRecording(run.runId);
  if (query.isPending) return <div className="fill" />;
  return (
    <Loaded query={query}>
      {(recording) =>
        recording ? <Timeline key={recording.id} run={run} recording={recording} /> : <NoTimes />
      }
    </Loaded>
  );
}
