import type { MetaRole } from '../../../../shared/snapshots/config.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Plan } from '../run/plan.ts';
import { isOpen } from '../run/rule-sql.ts';
import { asMoment, findColumn, type TableColumn } from '../run/types.ts';
import { numbered, type Relation, type Workspace } from '../run/workspace.ts';

export type TableReading = Pick<Plan, 'rules' | 'key' | 'marker'>;

export const keyText = (parts: string[]): string =>
  parts.length > 0
    ? `concat_ws(', ', ${parts.map((part) => `coalesce(CAST(${part} AS VARCHAR), 'NULL')`)})`
    : "''";

/**
 * Stores a table's rows by key and then by time, with what the screens ask of each: `__key`, `__lane` (the
 * key's place), `__from`, `__to`, `__open` and `__deletion`. The query must have `__mark`.
 */
export async function keepForBrowsing(
  workspace: Workspace,
  owned: string[],
  query: string,
  columns: TableColumn[],
  reading: TableReading,
): Promise<Relation> {
  const meta = (role: MetaRole) => findColumn(columns, reading.rules.names[role]);
  const moment = (role: MetaRole) => asMoment(quoteName(reading.rules.names[role]), meta(role)?.type);
  const flag = meta('dbt_is_deleted');
  // Keys read from text files are text, yet 10 belongs after 9.
  const order = reading.key.flatMap(({ sql, type }) =>
    type === 'VARCHAR' ? [`TRY_CAST(${sql} AS BIGINT)`, sql] : sql,
  );
  const { table, rowCount } = await workspace.createTable(
    owned,
    `SELECT *, ${keyText(reading.key.map(({ sql }) => sql))} AS __key,
       dense_rank() OVER (${order.length > 0 ? `ORDER BY ${order}` : ''}) - 1 AS __lane,
       ${moment('dbt_valid_from')} AS __from, ${moment('dbt_valid_to')} AS __to,
       ${meta('dbt_valid_to') ? `(${isOpen(reading)}) IS TRUE` : 'true'} AS __open,
       ${flag ? `(lower(CAST(${quoteName(flag.name)} AS VARCHAR)) = 'true') IS TRUE` : 'false'} AS __deletion
     FROM (${query}) ORDER BY __lane, __from NULLS FIRST, __open, __to, __mark NULLS FIRST`,
  );
  return numbered(table, columns, rowCount);
}
