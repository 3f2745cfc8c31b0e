import { quoteName } from '../duckdb/quote.ts';
import type { TableFormat } from '../scratch/sandbox.ts';
import { NEEDS_GUARD } from '../tables/file-habits.ts';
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
      ? `regexp_replace(${quoteName(name)}, ${NEEDS_GUARD}, '''\\0') AS ${quoteName(name)}`
      : quoteName(name),
  );
  return workspace.sandbox.write(`SELECT ${values.join(', ')} FROM (${query})`, format);
}
