// A query as DuckDB binds it, which shows the types and the casts that its text does not.

import type { Sandbox } from '../../scratch/sandbox.ts';

export interface BoundType {
  id: string;
  type_info?: { width?: number; scale?: number; child_types?: { first: string; second: BoundType }[] } | null;
}

export interface BoundValue {
  type: string;
  return_type: BoundType;
  arguments?: BoundType[];
  query_location?: number;
  query_location_length?: number;
}

/** Empty for a query that does not bind, which running it will report. */
export async function boundValues(sandbox: Sandbox, sql: string): Promise<BoundValue[]> {
  const [row] = await sandbox.rows<{ plan: string }>(
    'SELECT json_serialize_plan($1::VARCHAR, optimize := false)::VARCHAR AS plan',
    [sql],
  );
  const values: BoundValue[] = [];
  JSON.parse(row?.plan ?? '{}', (_, node) => {
    if (node?.expression_class && node.return_type) values.push(node);
    return node;
  });
  return values;
}
