import { isPlainName, mentionsIn } from '../../../../shared/snapshots/expression.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { RunFailure } from './failure.ts';
import { findColumn, type TableColumn } from './types.ts';
import type { Warehouse } from './warehouse.ts';

export interface Naming {
  warehouse: Warehouse;
  source: TableColumn[];
  /** The scenario spells the columns itself. A file's header or a translated query may have changed their case. */
  hasExactNames?: boolean;
}

/** DuckDB, which works out the expression, finds a column in any case. PostgreSQL and Snowflake do not. */
export function assertNamesMatch(
  { warehouse, source, hasExactNames }: Naming,
  setting: string,
  sql: string,
): void {
  if (!warehouse.heedsCase) return;
  for (const { name, isQuoted } of mentionsIn(sql)) {
    const column = findColumn(source, name);
    const sought = isQuoted ? name : warehouse.foldName(name);
    if (!column || sought === column.name || sought === column.givenName) continue;
    if (!isQuoted && !hasExactNames) continue;
    const needsQuotes = !isPlainName(column.name) || warehouse.foldName(column.name) !== column.name;
    throw new RunFailure(
      `${setting} names the column ${quoteName(sought)}, but the source has ${quoteName(column.name)}, and the case counts. Write ${needsQuotes ? `${quoteName(column.name)}, with the quotes` : column.name}.`,
      setting === 'check_cols' ? 'fails-after-first-run' : null,
    );
  }
}
