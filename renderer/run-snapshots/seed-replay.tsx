import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { OnSeedsInput, SnapshotInRun } from '../../shared/contract/archived-snapshots.ts';
import { questionOf } from '../../shared/table-files.ts';
import { api } from '../engine/client.ts';
import { pickTableFiles } from '../table-check/table-files.ts';
import { TableQuestionForm } from '../table-check/table-question.tsx';
import { Button } from '../ui/controls.tsx';
import { Callout, Empty } from '../ui/messages.tsx';
import { runHref } from '../ui/route.ts';
import { Workbench } from '../workbench/workbench.tsx';
import { SeedNotes, UnknownRuns } from './seed-notes.tsx';

interface Props extends SnapshotInRun {
  heading: ReactNode;
  /** Other ways to get rows, for when the seeds give none. */
  otherWays: ReactNode;
}

export function SeedReplay({ runId, uniqueId, heading, otherWays }: Props) {
  const [realTable, setRealTable] = useState<OnSeedsInput['realTable']>();
  const { data: replay, error } = useQuery(
    api.archivedSnapshots.onSeeds.queryOptions({ input: { runId, uniqueId, realTable } }),
  );
  async function pickRealTable() {
    const paths = await pickTableFiles('Choose an export of the snapshot table');
    if (paths.length > 0) setRealTable({ paths, answers: {} });
  }

  if (replay?.input) {
    return (
      <>
        <Workbench
          {...replay.input}
          firstShown={Math.max(0, replay.frameRunIds.indexOf(runId))}
          heading={heading}
        />
        <SeedNotes
          replay={replay}
          runId={runId}
          uniqueId={uniqueId}
          hasRealTable={realTable !== undefined}
          onPickRealTable={pickRealTable}
        />
      </>
    );
  }

  function instead() {
    const question = questionOf(error);
    if (question && realTable) {
      return (
        <TableQuestionForm
          question={question}
          onAnswer={(answer) => setRealTable({ ...realTable, answers: { ...realTable.answers, ...answer } })}
        />
      );
    }
    if (error) {
      return (
        <Empty>
          <Callout tone="bad">{error.message}</Callout>
          {realTable ? (
            <Button onClick={() => setRealTable(undefined)}>Go on without the export</Button>
          ) : (
            otherWays
          )}
        </Empty>
      );
    }
    if (!replay) {
      return (
        <Empty title="Running the models on the seeds">
          <progress aria-label="Running the models" />
          <a className="button" href={runHref(runId, 'snapshots', { node: uniqueId })}>
            Cancel
          </a>
        </Empty>
      );
    }
    return (
      <Empty title="The seeds do not give this snapshot's rows">
        <div className="stack seed-reasons">
          {replay.leftOut.length === 0 && (
            <Callout>No run in the library shows a success of this snapshot.</Callout>
          )}
          <UnknownRuns leftOut={replay.leftOut} uniqueId={uniqueId} />
        </div>
        <p>Export the source and replay that, or use example rows.</p>
        {otherWays}
      </Empty>
    );
  }
  return (
    <>
      <div className="toolbar">{heading}</div>
      {instead()}
    </>
  );
}
