import { ADAPTERS, isKnownAdapter } from '../../../shared/snapshots/adapters.ts';
import type { SnapshotConfig } from '../../../shared/snapshots/config.ts';
import { configInWords } from '../../../shared/snapshots/config-words.ts';
import { setConfig, setOwn } from '../../../shared/snapshots/edits.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import { configAt } from '../../../shared/snapshots/scenario.ts';
import { Select } from '../../ui/controls.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Check, Labelled } from '../parts.tsx';
import { onApproach } from '../replay-ahead.ts';
import type { Change, Draft } from '../use-draft.ts';
import { ConfigForm } from './config-form.tsx';

export function ConfigPanel({ draft, columns }: { draft: Draft; columns: ColumnInfo[] }) {
  const { scenario, frame, edit, anticipate } = draft;
  const config = configAt(scenario, frame);
  const { adapter } = scenario;
  const adapters = [
    ...Object.entries(ADAPTERS),
    ...(isKnownAdapter(adapter) ? [] : [[adapter, adapter] as const]),
  ];
  const withConfig =
    (changed: SnapshotConfig): Change =>
    (edited) =>
      setConfig(edited, frame, changed);
  const withAdapter =
    (chosen: string): Change =>
    (edited) => ({ ...edited, adapter: chosen });
  return (
    <>
      <ConfigForm
        config={config}
        columns={columns}
        adapter={scenario.adapter}
        onChange={(changed) => edit(withConfig(changed))}
        anticipate={(configs) => anticipate(configs.map(withConfig))}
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
          onChange={(chosen) => edit(withAdapter(chosen))}
          {...onApproach(() => anticipate(adapters.map(([name]) => withAdapter(name))))}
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
