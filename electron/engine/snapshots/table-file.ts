import { quoteName } from '../duckdb/quote.ts';
import type { TableFormat } from '../scratch/sandbox.ts';
import { NEEDS_GUARD } from '../tables/file-habits.ts';
import type { Table } from './run/step.ts';
import type { Workspace } from './run/workspace.ts';

/** Without quotes, `\N` would be read as an unload's NULL, and another backslash as its escape. */
async function columnsWithBackslashes({ sandbox }: Workspace, { columns, query }: Table): Promise<string[]> {
  const names = columns.filter(({ type }) => type === 'VARCHAR').map(({ name }) => name);
  const tests = names.map((name) => `bool_or(contains(${quoteName(name)}, '\\'))`);
  const [row] = await sandbox.rows<{ found: (boolean | null)[] }>(
    `SELECT [${tests}] AS found FROM (${query}) LIMIT 1`,
  );
  return names.filter((_, place) => row?.found[place]);
}

/** Writes a table into the sandbox's own folder, and returns the path. */
export async function writeTable(workspace: Workspace, table: Table, format: TableFormat): Promise<string> {
  const quoted = format === 'csv' ? await columnsWithBackslashes(workspace, table) : [];
  const values = table.columns.map(({ name, type }) =>
    format === 'csv' && type === 'VARCHAR'
      ? `regexp_replace(${quoteName(name)}, ${NEEDS_GUARD}, '''\\0') AS ${quoteName(name)}`
      : quoteName(name),
  );
  return workspace.sandbox.write(`SELECT ${values.join(', ')} FROM (${table.query})`, format, quoted);
}
