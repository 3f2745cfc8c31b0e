import './table-check.css';
import { useQuery } from '@tanstack/react-query';
import { FileSpreadsheet } from 'lucide-react';
import { useState } from 'react';
import type { SnapshotNode } from '../../shared/contract/runs.ts';
import type { CheckSettings } from '../../shared/contract/table-check.ts';
import { checkSettingsOf } from '../../shared/snapshots/check-settings.ts';
import { essentialConfig } from '../../shared/snapshots/config.ts';
import { questionOf } from '../../shared/table-files.ts';
import { api } from '../engine/client.ts';
import { Button, Select } from '../ui/controls.tsx';
import { useDrop } from '../ui/drop.ts';
import { Empty, Failure } from '../ui/messages.tsx';
import { ReportView } from './report-view.tsx';
import { hasTimeColumns, SettingsForm } from './settings-form.tsx';
import { areTableFiles, nameOfFiles, pickTableFiles } from './table-files.ts';
import { TableQuestionForm } from './table-question.tsx';
import { useCheck } from './use-check.ts';

interface Props {
  /** Whose table it is. Without one, the user can choose among the library's. */
  snapshot?: SnapshotNode;
}

const settingsOf = (snapshot: SnapshotNode | undefined): CheckSettings =>
  snapshot ? checkSettingsOf(essentialConfig(snapshot.config), snapshot.adapter) : { keys: [] };

const idOf = ({ manifestRunId, uniqueId }: SnapshotNode) => `${manifestRunId} ${uniqueId}`;

function Outcome({ check: { state, start, cancel } }: { check: ReturnType<typeof useCheck> }) {
  if (!state) return null;
  const { table, settings, glance, report, error, isRunning } = state;
  const question = questionOf(error);
  if (isRunning) {
    return (
      <Empty title={`Checking ${nameOfFiles(table.paths)}`}>
        <progress aria-label="Checking" />
        <Button onClick={cancel}>Cancel</Button>
      </Empty>
    );
  }
  if (question) {
    return (
      <TableQuestionForm
        question={question}
        onAnswer={(answer) => start({ ...table, answers: { ...table.answers, ...answer } }, settings)}
      />
    );
  }
  if (error) {
    return (
      <>
        <Failure error={error} />
        {Object.keys(table.answers).length > 0 && (
          <Empty>
            <Button onClick={() => start({ ...table, answers: {} }, settings)}>
              Answer the questions again
            </Button>
          </Empty>
        )}
      </>
    );
  }
  if (report) return <ReportView key={report.checkId} report={report} />;
  if (glance && !hasTimeColumns(glance.columns, settings)) {
    return (
      <Empty title="Which columns hold the validity?">
        This file lacks dbt_valid_from or dbt_valid_to. Choose the renamed ones above.
      </Empty>
    );
  }
  return settings.keys.length === 0 ? (
    <Empty title="What is the key?">Enter the snapshot's unique_key above, then choose Check.</Empty>
  ) : (
    <Empty title="Cancelled">Choose Check to start again.</Empty>
  );
}

/** Finds the faults in an exported snapshot table. It fills its parent, and takes dropped table files. */
export default function TableCheck({ snapshot }: Props) {
  const check = useCheck();
  const { state, start } = check;
  const inLibrary = useQuery(api.runs.snapshots.queryOptions({ input: {}, enabled: !snapshot })).data ?? [];
  const [source, setSource] = useState(snapshot);

  const open = (given: string[]) =>
    given.length > 0 && start({ paths: given, answers: {} }, settingsOf(source));
  const pick = async () => open(await pickTableFiles('Choose an exported snapshot table'));
  useDrop((files) => areTableFiles(files.paths) && Boolean(open(files.paths)));

  function chooseSource(id: string) {
    const chosen = inLibrary.find((node) => idOf(node) === id);
    setSource(chosen);
    if (state) start(state.table, settingsOf(chosen), state.glance);
  }

  if (!state) {
    return (
      <Empty title={snapshot ? `Check the real table of ${snapshot.name}` : 'Check a real snapshot table'}>
        <p>
          Export every row and column
          {snapshot?.relation && (
            <>
              {' '}
              of <code>{snapshot.relation}</code>
            </>
          )}
          , and drop it here: CSV, gzipped parts, Parquet or JSON lines. Runback finds duplicates, overlaps,
          stranded rows and other faults, with their likely cause and the fix.
        </p>
        <Button look="primary" icon={FileSpreadsheet} onClick={pick}>
          Choose the export…
        </Button>
      </Empty>
    );
  }
  const { table, settings, glance } = state;
  return (
    <div className="fill">
      <div className="toolbar check-bar">
        <Button icon={FileSpreadsheet} className="check-file" title="Choose another export" onClick={pick}>
          <span className="clip">{nameOfFiles(table.paths)}</span>
        </Button>
        {!snapshot && inLibrary.length > 0 && (
          <Select
            label="Take the config from"
            value={source && idOf(source)}
            onChange={chooseSource}
            options={[
              ['', 'Config by hand'],
              ...inLibrary.map(
                (node) => [idOf(node), `${node.name} (${node.project ?? 'unknown project'})`] as const,
              ),
            ]}
          />
        )}
        {glance && (
          <SettingsForm
            key={JSON.stringify([table.paths, source?.uniqueId])}
            columns={glance.columns}
            settings={settings}
            onSubmit={(changed) => start(table, changed, glance)}
          />
        )}
      </div>
      <Outcome check={check} />
    </div>
  );
}
