import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { columnNames } from '../../shared/columns.ts';
import type { LabFrame, LabInput, LabTable } from '../../shared/contract/external-lab.ts';
import { addFrame, editFrame, momentText } from '../../shared/snapshots/edits.ts';
import { columnsAt, type ReplayInput, replayInput } from '../../shared/snapshots/scenario.ts';
import { counted } from '../../shared/words.ts';
import { api, engine } from '../engine/client.ts';
import { Select } from '../ui/controls.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Callout } from '../ui/messages.tsx';
import { showOpened } from '../workbench/open-scenario.ts';

const DAY_MS = 86_400_000;

function newScenario(title: string, key: string, frames: LabFrame[], { disk }: LabInput): ReplayInput {
  const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
  const scenario = {
    name: title.toLowerCase(),
    about: 'Rows from the external table lab. The times of the runs are made up.',
    origin: disk.length > 0 ? ('scenario' as const) : ('example' as const),
    adapter: 'snowflake',
    config: { strategy: 'check', unique_key: key, check_cols: 'all' },
    columns: frames[0]?.columns,
    frames: frames.map(({ line, rows }, index) => ({
      at: momentText(today - (frames.length - 1 - index) * DAY_MS),
      note: `${title} after line ${line} of the lab`,
      rows,
    })),
  };
  return { scenario, files: {} };
}

async function savedWithFrame(
  name: string,
  title: string,
  { columns, rows }: LabFrame,
): Promise<ReplayInput> {
  const { scenario, files } = replayInput.parse(
    JSON.parse(await engine.work.read({ kind: 'scenario', name })),
  );
  const last = scenario.frames.length - 1;
  const note = `${title} from the external table lab`;
  const isAlike = JSON.stringify(columns) === JSON.stringify(columnsAt(scenario, last));
  const change = isAlike ? { note } : { note, columns };
  return { scenario: editFrame(addFrame(scenario, last, { rows }), last + 1, change), files };
}

interface SnapshotDialogProps {
  input: LabInput;
  tables: LabTable[];
  onClose(): void;
}

export function SnapshotDialog({ input, tables, onClose }: SnapshotDialogProps) {
  const [table, setTable] = useState(
    () => (tables.findLast(({ kind }) => kind !== 'table') ?? tables[0])?.name ?? '',
  );
  const [into, setInto] = useState('');
  const saved = useQuery(api.work.list.queryOptions({ input: { kind: 'scenario' } })).data ?? [];
  const reading = useQuery(api.externalLab.frames.queryOptions({ input: { ...input, table }, gcTime: 0 }));
  const title = tables.find(({ name }) => name === table)?.title ?? table;
  const frames = reading.data ?? [];
  const last = frames.at(-1);

  async function open({ key = '' }: Record<string, string>) {
    if (!last)
      throw new Error(reading.error ? 'Choose a table that can be read.' : 'The table is still being read.');
    showOpened(into ? await savedWithFrame(into, title, last) : newScenario(title, key, frames, input));
  }
  return (
    <FormDialog title="Snapshot a table" action="Open in the workbench" onSubmit={open} onClose={onClose}>
      <div className="row wrap">
        <Select
          label="Table"
          value={table}
          onChange={setTable}
          options={tables.map(({ name, title }) => [name, title])}
        />
        feeds
        <Select
          label="Scenario"
          value={into}
          onChange={setInto}
          options={[
            ['', 'a new scenario'],
            ...saved.map(({ name }) => [name, `a new frame of ${name}`] as const),
          ]}
        />
      </div>
      {reading.error && <Callout tone="bad">{reading.error.message}</Callout>}
      {last && into && (
        <p className="soft">
          Its {counted(last.rows.length, 'row')}, as the script leaves them, become the last frame.
        </p>
      )}
      {last && !into && (
        <>
          <label className="row">
            Unique key
            <select key={table} className="field" name="key">
              {columnNames(last.columns).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <p className="soft">
            Each state of the table in the script becomes a frame:{' '}
            {frames.map(({ line, rows }) => `${counted(rows.length, 'row')} after line ${line}`).join('; ')}.
          </p>
        </>
      )}
    </FormDialog>
  );
}
