import { LocateFixed } from 'lucide-react';
import type { Task } from '../../../shared/contract/timeline.ts';
import { Button } from '../../ui/controls.tsx';
import { runHref } from '../../ui/route.ts';
import { StateAtPlayhead, useAtPlayhead } from '../player/node-state.tsx';
import { seek } from '../player/transport.ts';
import { type Playing, useRecording } from '../player/use-recording.ts';

function StateUntilEnded({ task, ...playing }: Playing & { task: Task }) {
  const hasEnded = useAtPlayhead(playing, (clock) => clock >= playing.recording.endOf(task));
  if (hasEnded) return null;
  return (
    <span className="row numeric">
      <span className="faint">at the playhead</span>
      <StateAtPlayhead task={task} {...playing} />
    </span>
  );
}

/** Ties a node's page to the playhead. */
export function NodePlayer({ runId, node }: { runId: string; node: string }) {
  const recording = useRecording(runId).data;
  const task = recording?.tasks.get(node);
  const start = task?.spans[0]?.from;
  if (!recording || !task || start === undefined) return null;
  return (
    <>
      <StateUntilEnded runId={runId} recording={recording} task={task} />
      <a href={runHref(runId, 'timeline', { node })}>Timeline</a>
      <Button
        look="quiet"
        icon={LocateFixed}
        title="Move the playhead to its start"
        onClick={() => seek({ runId, recording }, start)}
      />
    </>
  );
}
