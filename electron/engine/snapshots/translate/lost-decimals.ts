// Where two numbers share a column and 38 digits cannot hold both, DuckDB rounds one. A warehouse does not.

import type { Sandbox } from '../../scratch/sandbox.ts';
import { Untranslatable } from './syntax-tree.ts';

interface PlannedType {
  type_info?: { width?: number; scale?: number };
}

interface Planned {
  type?: unknown;
  return_type?: PlannedType;
  arguments?: PlannedType[];
}

/** Rounds at 37 digits, so that a cast which the query asks for is not taken for DuckDB's own. */
export const toDecimal = (value: string, size: string): string =>
  `${value}${size.startsWith('(38') ? `::DECIMAL${size.replace('38', '37')}` : ''}::DECIMAL${size}`;

function losesDecimals(node: Planned | null): boolean {
  if (node?.type !== 'OPERATOR_CAST') return false;
  const [from, to] = [node.arguments?.[0]?.type_info, node.return_type?.type_info];
  return to?.width === 38 && (from?.scale ?? 0) > (to.scale ?? 0);
}

export async function refuseLostDecimals(sandbox: Sandbox, sql: string): Promise<void> {
  const [row] = await sandbox.rows<{ plan: string }>(
    'SELECT json_serialize_plan($1::VARCHAR, optimize := false)::VARCHAR AS plan',
    [sql],
  );
  JSON.parse(row?.plan ?? '{}', (_, node) => {
    if (losesDecimals(node))
      throw new Untranslatable('a number of 38 digits in one column with a number of more decimal places');
    return node;
  });
}
