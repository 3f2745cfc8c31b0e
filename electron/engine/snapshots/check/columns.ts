import type { CheckSettings } from '../../../../shared/contract/table-check.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { META_ROLES, type MetaRole } from '../../../../shared/snapshots/config.ts';
import { columnMentions } from '../../../../shared/snapshots/expression.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Column, Sandbox } from '../../scratch/sandbox.ts';
import { columnNamed } from '../../tables/stage.ts';
import { warehouseOf } from '../run/warehouse.ts';
import { translateExpression } from '../translate/expression.ts';

/** The part that each column of an export plays. */
export interface Roles {
  all: Column[];
  id: Column | undefined;
  from: Column;
  to: Column;
  deleted: Column | undefined;
  /** The source's columns, the key's aside. */
  data: Column[];
  /** Those that stand after dbt's own, where it appends what the source gained later. */
  appended: Column[];
  keyParts: { label: string; sql: string }[];
  /** The columns that a key expression joins into one text. */
  joinedColumns: Column[];
}

export const metaName = (settings: Pick<CheckSettings, 'metaColumns'>, column: MetaRole) =>
  settings.metaColumns?.[column] ?? column;

export const findColumn = (columns: Column[], name: string) =>
  columnNamed(columns, name.replace(/^(["`])(.*)\1$/, '$2'));

/** Without an adapter, SQL is read as Snowflake's, whose functions DuckDB does not all have. */
export const inDuckDb = async (sandbox: Sandbox, sql: string, { adapter = 'snowflake' }: CheckSettings) =>
  `(${await translateExpression(sandbox, sql, warehouseOf(adapter))})`;

export async function assignRoles(sandbox: Sandbox, all: Column[], settings: CheckSettings): Promise<Roles> {
  const present = all.map(({ name }) => name).join(', ');
  const meta = (column: MetaRole) => findColumn(all, metaName(settings, column));
  const required = (column: MetaRole) => {
    const found = meta(column);
    if (found) return found;
    throw new Refusal(
      `The table has no column ${metaName(settings, column)}, only ${present}. Export the whole snapshot table, or give the column's name if it was renamed.`,
    );
  };
  const ifNamed = (column: MetaRole) =>
    metaName(settings, column) === column ? meta(column) : required(column);
  const [from, to, id] = [required('dbt_valid_from'), required('dbt_valid_to'), ifNamed('dbt_scd_id')];

  const keyParts = [];
  for (const key of settings.keys) {
    const column = findColumn(all, key);
    if (!column && /^[\p{L}\d_]+$/u.test(key))
      throw new Refusal(`The table has no column ${key} for the key, only ${present}.`);
    const sql = column ? quoteName(column.name) : await inDuckDb(sandbox, key, settings);
    keyParts.push({ label: column?.name ?? key, sql });
  }
  const joining = settings.keys.filter((key) => /\|\||\bconcat/i.test(key));
  const joinedWords = joining.flatMap(columnMentions);

  const metaColumns = META_ROLES.map(meta);
  const keyColumns = settings.keys.map((key) => findColumn(all, key));
  const data = all.filter((column) => !metaColumns.includes(column) && !keyColumns.includes(column));
  return {
    all,
    id,
    from,
    to,
    deleted: meta('dbt_is_deleted'),
    data,
    appended: data.filter((column) => all.indexOf(column) > all.indexOf(to)),
    keyParts,
    joinedColumns: [...new Set(joinedWords.flatMap((word) => findColumn(all, word) ?? []))],
  };
}
