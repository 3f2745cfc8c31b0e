import { rewrite, type SyntaxNode } from './syntax-tree.ts';

function nameOf(value: SyntaxNode): string | undefined {
  if (value.class === 'CAST' && value.child) return nameOf(value.child);
  return value.column_names?.at(-1);
}

/** PostgreSQL names `id::text` for its column, where DuckDB would name it by its SQL. */
export const withPostgresNames = (query: SyntaxNode): Promise<SyntaxNode> =>
  rewrite(query, (node) => {
    for (const item of node.select_list ?? []) if (item.class === 'CAST') item.alias ||= nameOf(item) ?? '';
    return node;
  });
