import { ADAPTERS, isKnownAdapter } from '../../../shared/snapshots/adapters.ts';
import { configInWords } from '../../../shared/snapshots/config-words.ts';
import { setConfig, setOwn } from '../../../shared/snapshots/edits.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import { configAt } from '../../../shared/snapshots/scenario.ts';
import { Select } from '../../ui/controls.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Check, Labelled } from '../parts.tsx';
import type { Draft } from '../use-draft.ts';
import { ConfigForm } from './config-form.tsx';

export function ConfigPanel({ draft, columns }: { draft: Draft; columns: ColumnInfo[] }) {
  const { scenario, frame, edit } = draft;
  const config = configAt(scenario, frame);
  const { adapter } = scenario;
  const adapters = [
    ...Object.entries(ADAPTERS),
    ...(isKnownAdapter(adapter) ? [] : [[adapter, adapter] as const]),
  ];
  return (
    <>
      <ConfigForm
        config={config}
        columns={columns}
        onChange={(changed) => edit((edited) => setConfig(edited, frame, changed))}
      />
      {frame > 0 && (
        <Check
          checked={scenario.frames[frame]?.config !== undefined}
          onChange={(isOwn) => edit((edited) => setOwn(edited, frame, 'config', isOwn))}
        >
          The config changes at this frame
        </Check>
      )}
      <Labelled label="Warehouse">
        <Select
          label="Warehouse"
          value={adapter}
          options={adapters}
          onChange={(chosen) => edit((edited) => ({ ...edited, adapter: chosen }))}
        />
      </Labelled>
      <ul className="wb-sentences soft">
        {configInWords(config).map(({ topic, text }) => (
          <li key={topic}>
            <Prose text={text} />
          </li>
        ))}
      </ul>
    </>
  );
}
