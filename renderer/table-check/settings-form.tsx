import { useId, useState } from 'react';
import type { CheckSettings } from '../../shared/contract/table-check.ts';
import { splitKey } from '../../shared/snapshots/check-words.ts';
import type { MetaRole } from '../../shared/snapshots/config.ts';
import { looseName } from '../../shared/table-files.ts';
import { Button } from '../ui/controls.tsx';

interface Props {
  columns: string[];
  /** Where the fields start. */
  settings: CheckSettings;
  onSubmit(settings: CheckSettings): void;
}

const ROLE_LABELS: [MetaRole, string][] = [
  ['dbt_valid_from', 'Valid from'],
  ['dbt_valid_to', 'Valid to'],
  ['dbt_scd_id', 'Id'],
  ['dbt_updated_at', 'Updated at'],
  ['dbt_is_deleted', 'Deleted'],
];

const columnFor = (role: MetaRole, columns: string[], settings: CheckSettings) =>
  columns.find((column) => looseName(column) === looseName(settings.metaColumns?.[role] ?? role));

export const hasTimeColumns = (columns: string[], settings: CheckSettings) =>
  Boolean(columnFor('dbt_valid_from', columns, settings) && columnFor('dbt_valid_to', columns, settings));

export function SettingsForm({ columns, settings, onSubmit }: Props) {
  const columnList = useId();
  const [showsNames, setShowsNames] = useState(!hasTimeColumns(columns, settings));
  const keyText = settings.keys.join(', ');

  function submit(form: FormData) {
    const field = (name: string) => String(form.get(name) ?? '').trim() || undefined;
    const named = ROLE_LABELS.flatMap(([role]) => (field(role) ? [[role, field(role)]] : []));
    const marker = field('marker');
    onSubmit({
      ...settings,
      keys: field('key') === keyText ? settings.keys : splitKey(field('key') ?? ''),
      marker: marker?.toLowerCase() === 'null' ? null : marker,
      exportedAt: field('exportedAt'),
      metaColumns: showsNames ? Object.fromEntries(named) : settings.metaColumns,
    });
  }

  return (
    <form
      className="check-settings"
      aria-label="Settings of the check"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <div className="row wrap">
        <label className="grow">
          Key
          <input
            className="field mono grow"
            name="key"
            required
            list={columnList}
            spellCheck={false}
            defaultValue={keyText}
            placeholder="columns, or an expression"
          />
        </label>
        <datalist id={columnList}>
          {columns.map((column) => (
            <option key={column} value={column} />
          ))}
        </datalist>
        <label title="dbt_valid_to_current: what an open version holds">
          Marker
          <input
            className="field mono"
            name="marker"
            spellCheck={false}
            defaultValue={settings.marker === null ? 'NULL' : settings.marker}
            placeholder="inferred"
          />
        </label>
        <label title="Proves a start to be in the future">
          Exported, UTC
          <input
            className="field mono"
            name="exportedAt"
            spellCheck={false}
            defaultValue={settings.exportedAt}
            placeholder="yyyy-mm-dd hh:mm"
          />
        </label>
        <Button look="quiet" aria-pressed={showsNames} onClick={() => setShowsNames(!showsNames)}>
          Meta columns
        </Button>
        <Button type="submit" look="primary">
          Check
        </Button>
      </div>
      {showsNames && (
        <div className="row wrap">
          {ROLE_LABELS.map(([role, label]) => (
            <label key={role}>
              {label}
              <select className="field" name={role} defaultValue={columnFor(role, columns, settings)}>
                <option value="">none</option>
                {columns.map((column) => (
                  <option key={column}>{column}</option>
                ))}
              </select>
            </label>
          ))}
        </div>
      )}
    </form>
  );
}
