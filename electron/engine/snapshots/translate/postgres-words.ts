// DuckDB's parser gives one name to words that mean different things on PostgreSQL.

import { rewrite, type SyntaxNode } from './syntax-tree.ts';

/** Tells `real` from `float` and `extract` from `date_part`, by what stands at a node's place in `sql`. */
export function withPostgresWords(query: SyntaxNode, sql: string): Promise<SyntaxNode> {
  const bytes = Buffer.from(sql);
  const isWritten = (word: string, { query_location: at = 0 }: SyntaxNode) =>
    bytes.toString('utf8', at, at + word.length).toLowerCase() === word;
  return rewrite(query, (node) => {
    if (node.type_name === 'FLOAT' && isWritten('real', node)) return { ...node, type_name: 'real' };
    if (node.function_name === 'date_part' && isWritten('extract', node))
      return { ...node, function_name: 'extract' };
    return node;
  });
}
