import { FORMULA_START } from '../../../shared/sql-values.ts';
import { quoteName } from '../duckdb/quote.ts';
import type { TableFormat } from '../scratch/sandbox.ts';
import type { Table } from './run/step.ts';
import type { Workspace } from './run/workspace.ts';

/** Writes a table into the sandbox's own folder, and returns the path. */
export function writeTable(
  workspace: Workspace,
  { columns, query }: Table,
  format: TableFormat,
): Promise<string> {
  const values = columns.map(({ name, type }) =>
    format === 'csv' && type === 'VARCHAR'
      ? `regexp_replace(${quoteName(name)}, '${FORMULA_START}', '''\\1', 's') AS ${quoteName(name)}`
      : quoteName(name),
  );
  return workspace.sandbox.write(`SELECT ${values.join(', ')} FROM (${query})`, format);
}
