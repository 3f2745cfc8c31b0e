import * as z from 'zod';

export const META_ROLES = [
  'dbt_scd_id',
  'dbt_updated_at',
  'dbt_valid_from',
  'dbt_valid_to',
  'dbt_is_deleted',
] as const;
export type MetaRole = (typeof META_ROLES)[number];
export type MetaNames = Record<MetaRole, string>;

const oneOrMany = z.union([z.string(), z.array(z.string())]);
const textOrFlag = z.union([z.string(), z.boolean()]);

/** dbt's own keys. It also admits configs that dbt rejects, because the rejection is part of a replay. */
export const snapshotConfig = z.looseObject({
  strategy: z.string().nullish(),
  unique_key: oneOrMany.nullish(),
  updated_at: z.string().nullish(),
  check_cols: oneOrMany.nullish(),
  // dbt 1 checks the type of neither while parsing, so a manifest can hold 'True' for true.
  hard_deletes: textOrFlag.nullish(),
  invalidate_hard_deletes: textOrFlag.nullish(),
  dbt_valid_to_current: z.string().nullish(),
  snapshot_meta_column_names: z.partialRecord(z.enum(META_ROLES), z.string().nullish()).nullish(),
});
export type SnapshotConfig = z.infer<typeof snapshotConfig>;

export const CONFIG_KEYS = Object.keys(snapshotConfig.shape);

/** Only what decides a snapshot's rows, without the nulls and defaults that fill a manifest's config. */
export function essentialConfig(config: Record<string, unknown>): SnapshotConfig {
  const parsed = snapshotConfig.parse(config);
  const renamed = Object.entries(parsed.snapshot_meta_column_names ?? {}).filter(
    ([role, name]) => name && name !== role,
  );
  parsed.snapshot_meta_column_names = renamed.length > 0 ? Object.fromEntries(renamed) : null;
  return Object.fromEntries(CONFIG_KEYS.flatMap((key) => (parsed[key] == null ? [] : [[key, parsed[key]]])));
}

export const HARD_DELETES = ['ignore', 'invalidate', 'new_record'] as const;
export type HardDeletes = (typeof HARD_DELETES)[number];

/** What a config asks for, with the defaults filled in. */
export interface Rules {
  strategy: 'timestamp' | 'check';
  /** Columns or SQL expressions. */
  key: string[];
  keyIsList: boolean;
  updatedAt: string | undefined;
  /** Empty under the timestamp strategy. */
  checkCols: 'all' | string[];
  hardDeletes: HardDeletes;
  /** SQL for the `dbt_valid_to` of an open version. */
  marker: string | undefined;
  names: MetaNames;
}

export const listOf = (value: string | string[] | null | undefined) => (value ? [value].flat() : []);

export const isCustomStrategy = ({ strategy }: SnapshotConfig): boolean =>
  Boolean(strategy) && strategy !== 'timestamp' && strategy !== 'check';

/** A custom strategy is a macro that Runback cannot run, so it is taken for the built-in one that it resembles. */
export function rulesOf(config: SnapshotConfig): Rules {
  const checkCols = listOf(config.check_cols);
  const byTime = isCustomStrategy(config)
    ? Boolean(config.updated_at) && checkCols.length === 0
    : config.strategy === 'timestamp';
  // dbt selects the list from the source, so a star is every column.
  const checksAll = config.check_cols === 'all' || ['', '*'].includes(checkCols.join());
  const names = META_ROLES.map((role) => [role, config.snapshot_meta_column_names?.[role] || role]);
  return {
    strategy: byTime ? 'timestamp' : 'check',
    key: listOf(config.unique_key),
    keyIsList: Array.isArray(config.unique_key),
    updatedAt: config.updated_at || undefined,
    checkCols: byTime ? [] : checksAll ? 'all' : checkCols,
    hardDeletes: config.invalidate_hard_deletes
      ? 'invalidate'
      : (HARD_DELETES.find((mode) => mode === config.hard_deletes) ?? 'ignore'),
    marker: config.dbt_valid_to_current?.replace(/^\s*null\s*$/i, '') || undefined,
    names: Object.fromEntries(names),
  };
}

/** Why dbt would refuse this config before touching the table. */
export function configProblem(config: SnapshotConfig): string | undefined {
  const { strategy, check_cols, hard_deletes } = config;
  const hasCheckCols = listOf(check_cols).length > 0;
  if (!strategy || listOf(config.unique_key).length === 0)
    return 'A snapshot needs both a strategy and a unique_key.';
  if (strategy === 'check' && !hasCheckCols) return 'The check strategy needs check_cols.';
  if (strategy === 'check' && typeof check_cols === 'string' && check_cols !== 'all')
    return `check_cols must be "all" or a list. Write ["${check_cols}"].`;
  if (strategy === 'timestamp' && !config.updated_at) return 'The timestamp strategy needs updated_at.';
  if (strategy === 'timestamp' && hasCheckCols) return 'The timestamp strategy takes no check_cols.';
  if (hard_deletes != null && config.invalidate_hard_deletes != null)
    return 'hard_deletes and invalidate_hard_deletes cannot both be set. Keep hard_deletes.';
  if (hard_deletes != null && !HARD_DELETES.some((mode) => mode === hard_deletes))
    return `hard_deletes must be ignore, invalidate or new_record, not "${hard_deletes}".`;
  return undefined;
}
