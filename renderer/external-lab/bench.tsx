import './external-lab.css';
import { Camera, Play } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ExternalLabState } from '../../shared/contract/external-lab.ts';
import { counted } from '../../shared/words.ts';
import { CodeView } from '../ui/code-view.tsx';
import { Button } from '../ui/controls.tsx';
import { useDrop } from '../ui/drop.ts';
import { Failure } from '../ui/messages.tsx';
import { Badge } from '../ui/status.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Bucket, lastExternalTable, lastFolder } from './bucket.tsx';
import { Comparison } from './comparison.tsx';
import { type Disk, DiskControls } from './disk-controls.tsx';
import { withArrival } from './script-edits.ts';
import { SnapshotDialog } from './snapshot-dialog.tsx';
import { Steps } from './steps.tsx';
import { arrivedOnDisk, endsWithNewUpload, useLabRun } from './use-lab-run.ts';

const VIEWS = ['Results', 'Bucket', 'Against COPY INTO'] as const;

const lineCount = ({ script }: ExternalLabState) => script.split('\n').length;

interface BenchProps {
  value: ExternalLabState;
  onChange(value: ExternalLabState): void;
  /** The user's own folders and files, where the lab may use them. */
  disk?: Disk;
}

export function ExternalLabBench({ value, onChange, disk }: BenchProps) {
  const [view, setView] = useState<(typeof VIEWS)[number]>(
    disk && !value.sample && value.files.length + disk.entries.length === 0 ? 'Bucket' : 'Results',
  );
  const [markedLine, setMarkedLine] = useState<number>();
  const [isFeeding, setFeeding] = useState(false);
  const { done, error, isRunning, isStale, start, noteTyping } = useLabRun({
    lab: value,
    disk: disk?.entries ?? [],
  });
  const run = error ? undefined : done?.run;
  const failures = run?.steps.filter((step) => step.error).length ?? 0;

  const before = useRef(done);
  const results = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const earlier = before.current;
    before.current = done;
    if (!done || !earlier || done === earlier) return;
    if (endsWithNewUpload(earlier, done)) results.current?.scrollTo({ top: results.current.scrollHeight });
    const arrived = arrivedOnDisk(earlier, done);
    if (arrived.length > 0)
      changeFiles({ ...value, script: withArrival(value.script, arrived, lastExternalTable(done.run)) });
  });

  function addFiles(paths: string[]) {
    const fresh = paths.filter((path) => !disk?.entries.some((entry) => entry.path === path));
    disk?.onChange([...disk.entries, ...fresh.map((path) => ({ path, under: lastFolder(run) }))]);
  }
  useDrop(({ paths }) => {
    const areTables = disk !== undefined && paths.every((path) => /\.[ct]sv(\.gz)?$/i.test(path));
    if (areTables) addFiles(paths);
    return areTables;
  });

  function runNow() {
    start();
    if (view === 'Bucket') setView('Results');
  }
  function edit(script: string) {
    if (script === value.script) return;
    noteTyping(script);
    onChange({ ...value, script });
  }
  function changeFiles(lab: ExternalLabState) {
    onChange(lab);
    if (lineCount(lab) > lineCount(value)) setView('Results');
  }

  return (
    <div className="fill xlab">
      <div className="xlab-panes">
        <section
          className="fill"
          aria-label="Script"
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && runNow()}
        >
          <div className="toolbar">
            <Button look="primary" icon={Play} title="Ctrl or Cmd+Enter" onClick={runNow}>
              Run
            </Button>
            <span className="soft grow clip" role="status">
              {isRunning
                ? 'Running…'
                : isStale
                  ? 'Edited since the last run'
                  : run &&
                    `${counted(run.steps.length, 'statement')}${failures > 0 ? `, ${failures} failed` : ''}`}
            </span>
            <Badge title="Snowflake's rules, run by DuckDB on this computer. Nothing is contacted.">
              Simulation of Snowflake
            </Badge>
          </div>
          <CodeView
            label="Snowflake SQL"
            text={value.script}
            language="sql"
            markedLine={markedLine}
            onChange={edit}
          />
        </section>
        <section className="fill" aria-label="Outcome">
          <div className="xlab-tabs">
            <Tabs label="Views of the lab" names={VIEWS} value={view} onChange={setView} />
            {disk && (
              <Button
                look="quiet"
                icon={Camera}
                disabled={!run?.tables.length}
                onClick={() => setFeeding(true)}
              >
                Snapshot a table…
              </Button>
            )}
          </div>
          <div ref={results} key={view} className="scroll" aria-busy={isRunning}>
            {error && <Failure error={error} />}
            {view === 'Results' && run && <Steps steps={run.steps} onShow={setMarkedLine} />}
            {view === 'Bucket' && (run || error) && (
              <Bucket lab={value} run={run} onChange={changeFiles}>
                {disk && <DiskControls disk={disk} onFiles={addFiles} />}
              </Bucket>
            )}
            {view === 'Against COPY INTO' && run && done && (
              <Comparison key={done.count} input={done.input} tables={run.tables} />
            )}
          </div>
        </section>
      </div>
      {isFeeding && done && (
        <SnapshotDialog input={done.input} tables={done.run.tables} onClose={() => setFeeding(false)} />
      )}
    </div>
  );
}
