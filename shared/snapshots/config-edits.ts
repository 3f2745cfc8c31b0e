import { type MetaRole, rulesOf, type SnapshotConfig } from './config.ts';
import { asExpression, plainColumn, tokensOf } from './expression.ts';
import type { ColumnInfo } from './report.ts';

/** Splits at the commas that are outside brackets and quotes. */
export function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of tokensOf(text)) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

export const listText = (value: string | string[] | null | undefined): string =>
  [value ?? []].flat().join(', ');

/** Empty settings are left out, as in a dbt project. */
export const withSettings = (config: SnapshotConfig, change: SnapshotConfig): SnapshotConfig =>
  Object.fromEntries(
    Object.entries({ ...config, ...change }).filter(([, value]) => value != null && value !== ''),
  );

export function withKey(config: SnapshotConfig, text: string): SnapshotConfig {
  const parts = splitList(text);
  return withSettings(config, { unique_key: parts.length > 1 ? parts : parts[0] });
}

export const withCheckCols = (config: SnapshotConfig, text: string): SnapshotConfig =>
  withSettings(config, { check_cols: text === 'all' || text === '' ? text : splitList(text) });

export function withMetaName(config: SnapshotConfig, role: MetaRole, name: string): SnapshotConfig {
  const renamed = Object.entries({ ...config.snapshot_meta_column_names, [role]: name }).filter(
    ([, given]) => given,
  );
  return withSettings(config, {
    snapshot_meta_column_names: renamed.length > 0 ? Object.fromEntries(renamed) : null,
  });
}

/** Switches the strategy, and brings the settings that it needs, so that the result runs at once. */
export function withStrategy(
  config: SnapshotConfig,
  strategy: string,
  columns: ColumnInfo[],
  adapter?: string,
): SnapshotConfig {
  const { key, updatedAt } = rulesOf(config);
  if (strategy === 'check') {
    const data = columns
      .map(({ name }) => name)
      .filter(
        (name) =>
          ![...key, updatedAt].some((used) => plainColumn(used ?? '')?.toLowerCase() === name.toLowerCase()),
      );
    return withSettings(config, {
      strategy,
      updated_at: null,
      check_cols:
        data.length > 0 && data.every((name) => asExpression(name, adapter) === name) ? data : 'all',
    });
  }
  const times = columns.filter(({ type }) => /^(date|timestamp)/i.test(type));
  const likeliest = times.find(({ name }) => /updat|modif|chang/i.test(name)) ?? times[0];
  return withSettings(config, {
    strategy,
    check_cols: null,
    updated_at: updatedAt ?? (likeliest && asExpression(likeliest.name, adapter)),
  });
}
