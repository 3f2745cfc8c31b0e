import { type Rules, rulesOf, type SnapshotConfig } from '../../../../shared/snapshots/config.ts';
import { rowFields } from '../../../../shared/snapshots/config-slips.ts';
import { columnMentions, plainColumn, takesTablePrefix } from '../../../../shared/snapshots/expression.ts';
import { RunFailure } from './failure.ts';
import { familyOf, findColumn, type TableColumn } from './types.ts';
import type { Warehouse } from './warehouse.ts';

// What a run demands of a table that already exists. The first run meets none of it.

interface Demands {
  warehouse: Warehouse;
  rules: Rules;
  time: { type: string };
  checked: TableColumn[];
  unstored: string[];
}

function assertMetaColumns(config: SnapshotConfig, stored: TableColumn[]): void {
  // dbt looks for each name as it is written, so one in quotes is never found.
  const { names, hardDeletes } = rulesOf(config);
  const { dbt_scd_id, dbt_valid_from, dbt_valid_to, dbt_is_deleted: flag } = names;
  const missing = [dbt_scd_id, dbt_valid_from, dbt_valid_to].filter((name) => !findColumn(stored, name));
  // dbt 1 lowers the table's names but not the flag's configured one, so capitals there never match.
  const lacksFlag = hardDeletes === 'new_record' && !stored.some(({ name }) => name.toLowerCase() === flag);
  if (lacksFlag) missing.push(flag);
  if (missing.length === 0) return;
  const why =
    lacksFlag && findColumn(stored, flag)
      ? ` dbt 1 cannot find a flag with capitals, though dbt 2.0 can. Write ${flag.toLowerCase()}.`
      : '';
  throw new RunFailure(
    `The table is missing configured columns: ${missing.join(', ')}.${why}`,
    'missing-meta-columns',
  );
}

function assertExpressionsJoin({ rules }: Demands, source: TableColumn[], stored: TableColumn[]): void {
  const prefixed = [
    ...(rules.strategy === 'timestamp' && rules.updatedAt ? [rules.updatedAt] : []),
    ...(rules.keyIsList && rules.hardDeletes === 'new_record' ? rules.key : []),
  ];
  const broken = prefixed.find((sql) => !takesTablePrefix(sql));
  if (broken) {
    const message = `From the second run on, dbt puts a table's name in front of ${broken}, which is then no valid SQL.`;
    throw new RunFailure(message, 'fails-after-first-run');
  }
  const unstored = rules.key
    .flatMap(columnMentions)
    .find((name) => findColumn(source, name) && !findColumn(stored, name));
  if (unstored) throw new RunFailure(`unique_key names the column "${unstored}", which the table lacks.`);
}

/** dbt stages each key in a table, and no column on PostgreSQL can hold a bare row. */
function assertKeyIsNoRow({ key }: Rules): void {
  for (const sql of key) {
    const fields = rowFields(sql);
    if (!fields) continue;
    const message = `From the second run on, dbt stores the key ${sql} in a column, which PostgreSQL refuses for a row. Write a list: [${fields.join(', ')}].`;
    throw new RunFailure(message, 'fails-after-first-run');
  }
}

function assertSameCase(source: TableColumn[], stored: TableColumn[]): void {
  for (const { name } of source) {
    const twin = findColumn(stored, name)?.name ?? name;
    if (twin !== name)
      throw new RunFailure(`dbt tries to add the column ${name}, but the table has ${twin}.`);
  }
}

const mixes = (a: string, b: string) => familyOf(a) !== familyOf(b) || (familyOf(a) === 'other' && a !== b);

/** PostgreSQL refuses these by type, even when there are no rows. */
function assertStrictTypes(demands: Demands, source: TableColumn[], stored: TableColumn[]): void {
  const { rules, time, checked, unstored } = demands;
  if (rules.hardDeletes !== 'ignore' && mixes(time.type, 'TIMESTAMP')) {
    const message = `PostgreSQL cannot put an updated_at of type ${time.type} and the clock in one column.`;
    throw new RunFailure(message, 'fails-after-first-run');
  }
  const keyColumns = rules.key.flatMap((part) => findColumn(source, plainColumn(part) ?? '') ?? []);
  const incomparable = [...keyColumns, ...(unstored.length === 0 ? checked : [])].find(
    ({ json }) => json === 'json',
  );
  if (incomparable) {
    const message = `PostgreSQL cannot compare ${incomparable.name}, whose type is json. Cast it to jsonb in the snapshot's query.`;
    throw new RunFailure(message);
  }
  const validFrom = findColumn(stored, rules.names.dbt_valid_from);
  const pairs = [
    ...source.map((column) => ({
      incoming: column.type,
      target: findColumn(stored, column.name),
      // Anything may be stored as text, but not be compared or united with it.
      isOnlyStored:
        rules.hardDeletes !== 'new_record' &&
        !(checked.includes(column) && unstored.length === 0) &&
        !rules.key.some((part) => findColumn([column], plainColumn(part) ?? '')),
    })),
    { incoming: time.type, target: validFrom, isOnlyStored: rules.strategy === 'check' },
  ];
  for (const { incoming, target, isOnlyStored } of pairs) {
    if (!target || !mixes(incoming, target.type) || (isOnlyStored && target.type === 'VARCHAR')) continue;
    const message = `PostgreSQL does not mix the source's ${incoming} with the table's ${target.type} in ${target.name}.`;
    throw new RunFailure(message, 'source-outgrew-table');
  }
}

export function assertRunsOnTable(
  demands: Demands,
  config: SnapshotConfig,
  source: TableColumn[],
  stored: TableColumn[],
): void {
  assertMetaColumns(config, stored);
  assertExpressionsJoin(demands, source, stored);
  assertSameCase(source, stored);
  if (!demands.warehouse.isStrict) return;
  assertKeyIsNoRow(demands.rules);
  assertStrictTypes(demands, source, stored);
}

/** The size that dbt assumes for text without a length. */
const UNSIZED = 256;

/** On PostgreSQL dbt lengthens a varchar by rebuilding the column, which moves it to the end. */
export function lengthenText(stored: TableColumn[], source: TableColumn[], rules: Rules): TableColumn[] {
  const rebuilt = source.flatMap((incoming) => {
    const column = findColumn(stored, incoming.name);
    if (column?.type !== 'VARCHAR' || incoming.type !== 'VARCHAR') return [];
    // Deletion records unite the stored column with the source's, and two lengths unite to none.
    const losesLength = rules.hardDeletes === 'new_record' && incoming.length !== column.length;
    const length = losesLength ? UNSIZED : (incoming.length ?? UNSIZED);
    return length > (column.length ?? UNSIZED) ? [{ ...column, length, isPadded: false }] : [];
  });
  return [...stored.filter(({ name }) => !findColumn(rebuilt, name)), ...rebuilt];
}
