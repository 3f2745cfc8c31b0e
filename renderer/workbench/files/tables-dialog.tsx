import { useMemo, useState } from 'react';
import { momentOf } from '../../../shared/snapshots/edits.ts';
import {
  asTables,
  filesOf,
  suggestClocks,
  withFileFrames,
  withTable,
} from '../../../shared/snapshots/given-tables.ts';
import type { ReplayInput, Scenario, ScenarioFiles } from '../../../shared/snapshots/scenario.ts';
import { counted } from '../../../shared/words.ts';
import { Select } from '../../ui/controls.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Check, notAMoment } from '../parts.tsx';

type Use = 'frame' | 'start' | 'actual';
type Answer = { use?: Use; at?: string };

interface TablesDialogProps {
  paths: string[];
  input: ReplayInput;
  /** The frame in view, if the files join an open scenario. */
  frame?: number;
  /** `frame` is the one to look at next. */
  onUse(scenario: Scenario, files: ScenarioFiles, frame: number): void;
  onClose(): void;
}

/** Asks what each dropped table is, and when each run happened. */
export function TablesDialog({ paths, input, frame, onUse, onClose }: TablesDialogProps) {
  const { scenario } = input;
  const suggested = useMemo(() => {
    const given = asTables(paths, input.files);
    const clocks = suggestClocks(given.map(({ name }) => name));
    return given.map((table, index) => ({ ...table, use: 'frame' as Use, at: clocks[index] ?? '' }));
  }, [paths, input.files]);
  // By name, since more files may be dropped on the dialog.
  const [answers, setAnswers] = useState<Record<string, Answer>>({});
  const tables = suggested.map((table) => ({ ...table, ...answers[table.name] }));
  const [replaces, setReplaces] = useState(frame === undefined || scenario.frames.every(({ rows }) => rows));
  const change = (name: string, part: Answer) =>
    setAnswers({ ...answers, [name]: { ...answers[name], ...part } });
  const added = tables
    .filter(({ use }) => use === 'frame')
    .map(({ at, name }) => ({ at: at.trim(), file: name }));
  const uses: [Use, string][] = [
    ['frame', 'The source at a run'],
    ['start', 'The table before the first run'],
    ['actual', `The real table after ${added.length > 0 ? 'the last run' : `frame ${(frame ?? 0) + 1}`}`],
  ];

  async function submit() {
    const problem = added.map(({ at }) => notAMoment(at)).find(Boolean);
    if (problem) throw new Error(problem);
    if (frame === undefined && added.length === 0)
      throw new Error('At least one file has to be the source at a run.');
    const others = tables.filter(({ use }) => use !== 'frame');
    if (new Set(others.map(({ use }) => use)).size < others.length)
      throw new Error('Only one file can be the table before, and one the table after.');

    added.sort((a, b) => momentOf(a.at) - momentOf(b.at));
    let edited =
      replaces && added.length > 0
        ? withFileFrames(scenario, added)
        : { ...scenario, frames: [...scenario.frames, ...added] };
    const last = added.length > 0 ? edited.frames.length - 1 : (frame ?? 0);
    for (const { use, name } of others) edited = withTable(edited, last, use as 'start' | 'actual', name);
    onUse(edited, filesOf(tables), last);
  }

  return (
    <FormDialog title="Use your own rows" action="Replay" onSubmit={submit} onClose={onClose}>
      {tables.map(({ name, paths, use, at }) => (
        <div key={name} className="wb-labelled">
          <span className="mono clip">
            {name} {paths.length > 1 && `(${counted(paths.length, 'part')})`}
          </span>
          <div className="row wb-given">
            <Select
              label={`What ${name} is`}
              value={use}
              options={uses}
              onChange={(chosen) => change(name, { use: chosen })}
            />
            {use === 'frame' && (
              <input
                className="field mono grow"
                aria-label={`Clock of the run on ${name}`}
                value={at}
                onChange={({ target }) => change(name, { at: target.value })}
              />
            )}
          </div>
        </div>
      ))}
      {added.length > 0 && (
        <p className="soft">
          The times are suggestions, in UTC. Set each to when the snapshot ran: dbt dates deletions by it, and
          changes too if there is no <code>updated_at</code>.
        </p>
      )}
      {frame !== undefined && added.length > 0 && (
        <Check checked={replaces} onChange={setReplaces}>
          Replace the present frames, and keep only the config
        </Check>
      )}
    </FormDialog>
  );
}
