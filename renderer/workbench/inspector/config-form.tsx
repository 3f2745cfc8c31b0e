import { useId } from 'react';
import {
  HARD_DELETES,
  isCustomStrategy,
  META_ROLES,
  rulesOf,
  type SnapshotConfig,
} from '../../../shared/snapshots/config.ts';
import {
  listText,
  withCheckCols,
  withKey,
  withMetaName,
  withSettings,
  withStrategy,
} from '../../../shared/snapshots/config-edits.ts';
import { asExpression, sameName } from '../../../shared/snapshots/expression.ts';
import type { ColumnInfo } from '../../../shared/snapshots/report.ts';
import { Select } from '../../ui/controls.tsx';
import { CommitField, Labelled } from '../parts.tsx';
import { onApproach } from '../replay-ahead.ts';

interface ConfigFormProps {
  config: SnapshotConfig;
  columns: ColumnInfo[];
  adapter: string;
  /** Settings that differ from this config's are marked. */
  beside?: SnapshotConfig;
  onChange(config: SnapshotConfig): void;
  /** Hears of the configs that may be chosen next. */
  anticipate?(configs: SnapshotConfig[]): void;
}

function settingsOf(config: SnapshotConfig) {
  return {
    strategy: config.strategy ?? '',
    unique_key: listText(config.unique_key),
    updated_at: config.updated_at ?? '',
    check_cols: listText(config.check_cols),
    hard_deletes: rulesOf(config).hardDeletes,
    dbt_valid_to_current: config.dbt_valid_to_current ?? '',
  };
}

export function ConfigForm({ config, columns, adapter, beside, onChange, anticipate }: ConfigFormProps) {
  const columnList = useId();
  const settings = settingsOf(config);
  const other = beside && settingsOf(beside);
  const label = (key: keyof typeof settings) =>
    other && other[key] !== settings[key] ? <mark>{key} ≠</mark> : key;
  const typing = (change: (typed: string) => SnapshotConfig) => ({
    onCommit: (typed: string) => onChange(change(typed)),
    onTyping: (typed: string) => anticipate?.([change(typed)]),
  });
  // A header such as `Customer Id`, typed as the grid shows it.
  const quoted = (typed: string) =>
    columns.some(({ name }) => sameName(name, typed)) ? asExpression(typed) : typed;
  const choice = (
    key: keyof typeof settings,
    values: readonly string[],
    change: (value: string) => SnapshotConfig,
  ) => (
    <Labelled label={label(key)}>
      <Select
        label={key}
        value={settings[key]}
        options={values.map((value) => [value, value])}
        onChange={(value) => onChange(change(value))}
        {...onApproach(() => anticipate?.(values.filter((value) => value !== settings[key]).map(change)))}
      />
    </Labelled>
  );
  const text = (
    key: keyof typeof settings,
    placeholder: string,
    change = (typed: string) => withSettings(config, { [key]: typed }),
  ) => (
    <Labelled label={label(key)}>
      <CommitField
        className="mono"
        aria-label={key}
        list={key === 'dbt_valid_to_current' ? undefined : columnList}
        placeholder={placeholder}
        value={settings[key]}
        {...typing((typed) => change(quoted(typed)))}
      />
    </Labelled>
  );
  const strategies = [
    'timestamp',
    'check',
    ...(isCustomStrategy(config) || !config.strategy ? [settings.strategy] : []),
  ];
  const isCheck = settings.strategy === 'check';
  return (
    <div className="wb-config">
      {choice('strategy', strategies, (strategy) => withStrategy(config, strategy, columns, adapter))}
      {choice('hard_deletes', HARD_DELETES, (mode) =>
        withSettings(config, {
          hard_deletes: mode as SnapshotConfig['hard_deletes'],
          invalidate_hard_deletes: null,
        }),
      )}
      {text('unique_key', 'a column, a list or SQL', (typed) => withKey(config, typed))}
      {text('updated_at', isCheck ? 'none: the clock' : 'a column')}
      {text('check_cols', isCheck ? 'all, or a list' : 'only for check', (typed) =>
        withCheckCols(config, typed),
      )}
      {text('dbt_valid_to_current', 'NULL')}
      {!beside && (
        <details open={Boolean(config.snapshot_meta_column_names) || undefined}>
          <summary>snapshot_meta_column_names</summary>
          {META_ROLES.map((role) => (
            <Labelled key={role} label={role}>
              <CommitField
                className="mono"
                placeholder={role}
                value={config.snapshot_meta_column_names?.[role] ?? ''}
                {...typing((name) => withMetaName(config, role, name))}
              />
            </Labelled>
          ))}
        </details>
      )}
      <datalist id={columnList}>
        {columns.map(({ name }) => (
          <option key={name} value={asExpression(name, adapter)} />
        ))}
      </datalist>
    </div>
  );
}
