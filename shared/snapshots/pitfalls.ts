export interface Pitfall {
  name: string;
  /** Why it happens. Backticks mark code. */
  cause: string;
  fix: string;
}

/** The known ways in which a snapshot goes wrong, named alike in a replay and in the check of a table. */
export const PITFALLS = {
  'duplicate-key': {
    name: 'Duplicate source keys',
    cause:
      'The source held several rows for one key. dbt never checks, and pairs each with every open version.',
    fix: 'Test the key for uniqueness before the snapshot runs, and remove the copies from the table.',
  },
  'overlapping-runs': {
    name: 'Overlapping runs',
    cause: 'Two runs read the table before either wrote, so both inserted the same change.',
    fix: 'Allow one run at a time, and remove the copies from the table.',
  },
  'several-open': {
    name: 'Several open versions of one key',
    cause:
      'Earlier duplicates or overlapping runs left copies open. Each change now inserts one row per copy, even from a clean source.',
    fix: 'Remove the copies from the table.',
  },
  'insert-dropped': {
    name: 'New version dropped by the MERGE',
    cause:
      'The new version has the id of a stored one, because its key and time give the same text. The MERGE inserts nothing and reports no error.',
    fix: 'Use the check strategy without `updated_at`, so that each version is dated by its run.',
  },
  'null-key': {
    name: 'NULL in the key',
    cause: 'A key with a NULL in any part matches nothing, so each run takes the row for a new one.',
    fix: "Filter such rows out in the snapshot's query, or coalesce the key.",
  },
  'null-updated-at': {
    name: 'NULL updated_at',
    cause:
      '`updated_at` was NULL when the version opened. Under timestamp the key is then frozen; under check its versions multiply.',
    fix: 'Coalesce `updated_at` in the query, and give the stored row a `dbt_valid_from`.',
  },
  'stale-updated-at': {
    name: 'Change without a newer updated_at',
    cause:
      '`updated_at` stood still, went back, was NULL or is only a date. The timestamp strategy compares no data.',
    fix: 'Use the check strategy.',
  },
  'unchecked-column': {
    name: 'Change in an unchecked column',
    cause: 'The column is not in `check_cols`, so the open version keeps its old value.',
    fix: 'If its changes matter, add the column to `check_cols`.',
  },
  'future-updated-at': {
    name: 'updated_at in the future',
    cause: 'One wrong `updated_at` opened a version in the future, and no real change is later than that.',
    fix: 'Repair `dbt_valid_from` in the stored row; dbt never reads `dbt_updated_at`.',
  },
  'returned-with-old-time': {
    name: 'Deleted row returned with an old updated_at',
    cause: 'The deletion was dated by the clock, but the returning row by an `updated_at` from before it.',
    fix: 'Use the check strategy without `updated_at`.',
  },
  'time-zones': {
    name: 'updated_at and the clock in different zones',
    cause: 'Changes are dated by `updated_at` and deletions by the clock, and the two are some hours apart.',
    fix: 'Keep both in UTC.',
  },
  'clock-went-back': {
    name: 'The clock went back between runs',
    cause: 'Versions are dated by the clock of their run, and the runs had different time zones.',
    fix: 'Run every snapshot in UTC, and repair the stored times.',
  },
  'check-with-updated-at': {
    name: 'Check with an unreliable updated_at',
    cause: 'The check strategy saw a change, but dated it by an `updated_at` that stood still or went back.',
    fix: 'Drop `updated_at` from the config.',
  },
  'date-fed-timestamps': {
    name: 'Date columns fed timestamps',
    cause:
      "The table's time columns are dates. Each time is cut to its day, so the source always looks newer.",
    fix: "Alter the table's time columns to timestamps.",
  },
  'delete-ignored': {
    name: 'Deleted row stays open',
    cause: 'By default dbt ignores rows that leave the source.',
    fix: 'Set `hard_deletes` to `invalidate` or `new_record`.',
  },
  'empty-source': {
    name: 'Empty or partial source',
    cause: 'The source was empty or half loaded, or the run had `--empty`, so dbt took the rows for deleted.',
    fix: "Test the source's row count before the snapshot runs.",
  },
  'repeated-deletion-records': {
    name: 'Repeated deletion records',
    cause: 'Older releases of dbt-adapters added a deletion record on every run.',
    fix: 'Upgrade dbt-adapters, and remove the repeats from the table.',
  },
  'null-deleted-flag': {
    name: 'NULL dbt_is_deleted',
    cause:
      'The column was added by hand, or `new_record` was off for a time. dbt records a deletion only where the flag is `False`.',
    fix: "Fill the column with the text 'False', or on Databricks with the boolean.",
  },
  'marker-added': {
    name: 'Marker added later',
    cause: '`dbt_valid_to_current` was set after the first run, and dbt does not rewrite stored rows.',
    fix: 'Update the NULLs in `dbt_valid_to` to the marker.',
  },
  'marker-changed': {
    name: 'Marker removed or changed',
    cause:
      'Rows at the old `dbt_valid_to_current` no longer count as open, so their keys are inserted again.',
    fix: 'Migrate the stored rows to the new marker before changing the config, and remove the copies.',
  },
  'checked-column-added': {
    name: 'New checked column',
    cause: 'When a checked column is not yet in the table, every row counts as changed.',
    fix: 'Expect it, or add and fill the column in the table first.',
  },
  'unfilled-column': {
    name: 'New column stays NULL',
    cause: 'dbt adds a new column to the table, but does not rewrite unchanged rows.',
    fix: 'Fill the column in the open versions, or check it.',
  },
  'phantom-change': {
    name: 'Versions without a change',
    cause:
      "`check_cols` holds an expression or names a column twice, or a stored type is narrower than the source's, so the row never matches.",
    fix: 'Check plain columns, each once, or widen the type in the table.',
  },
  'volatile-column': {
    name: 'Volatile column',
    cause: 'A load time changes on every run, or floats are compared to their last digit.',
    fix: 'Use the check strategy with only the columns that matter in `check_cols`, and round floats in the query.',
  },
  'id-collision': {
    name: 'Two keys share an id',
    cause:
      'dbt joins the key parts with `|` before hashing, and a part holds that sign. Closing one key closes the other.',
    fix: 'Hash the parts into one key column in the query.',
  },
  'key-collision': {
    name: 'Two entities share a key',
    cause: 'The key joins its parts without a separator, so different rows give the same text.',
    fix: 'Give `unique_key` as a list of columns.',
  },
  'strategy-switched': {
    name: 'Changes missed after a strategy switch',
    cause:
      "The timestamp strategy compares the source's times with starts that the check strategy took from the clock.",
    fix: "Set `dbt_valid_from` in the open versions to the row's `updated_at`.",
  },
  'fails-after-first-run': {
    name: 'Only the first run works',
    cause:
      '`updated_at` is a function call or a number, `check_cols` has `all` in a list or a name in the wrong case, or the key is a row such as `(a, b)` or, under `new_record`, a list with an expression. Only later runs trip over it.',
    fix: "Compute a proper column in the snapshot's query, and write `all` without brackets, names in their own case, and several keys as a list.",
  },
  'missing-meta-columns': {
    name: 'Missing configured columns',
    cause:
      "`new_record` or new meta column names were set on an existing table, a name is in quotes, or the flag's name has capitals.",
    fix: 'Migrate the table first, and write the names in lower case, without quotes.',
  },
  'source-outgrew-table': {
    name: 'The source no longer fits the table',
    cause: "A value outgrew its column's type, or the source lost a checked column. dbt changes no types.",
    fix: 'Alter the table or the config.',
  },
} as const satisfies Record<string, Pitfall>;

export type PitfallId = keyof typeof PITFALLS;
