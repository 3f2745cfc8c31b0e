import { clockKeyword } from './keywords.ts';
import { rewrite, type SyntaxNode } from './syntax-tree.ts';

/** By the name that DuckDB's parser gives. */
const FUNCTION_NAMES = new Map([
  ['count_star', 'count'],
  ['trim', 'btrim'],
]);
const TYPE_NAMES = new Map([
  ['smallint', 'int2'],
  ['integer', 'int4'],
  ['bigint', 'int8'],
  ['float', 'float8'],
  ['double', 'float8'],
  ['decimal', 'numeric'],
  ['boolean', 'bool'],
]);

function respelled(name: string | undefined, spellings: Map<string, string>): string | undefined {
  const folded = name?.toLowerCase();
  return folded && (spellings.get(folded) ?? folded);
}

function firstColumnOf(query: SyntaxNode | undefined): string | undefined {
  const [first] = query?.select_list ?? [];
  return first ? first.alias || ownName(first) : query && firstColumnOf(query.children?.[0]);
}

/** A name that shows through a cast, and through the ELSE of a CASE. */
function ownName(value: SyntaxNode | undefined): string | undefined {
  if (!value || value.is_operator) return undefined;
  if (value.class === 'CAST') return ownName(value.child);
  if (value.class === 'CASE') return ownName(value.else_expr);
  if (value.type === 'OPERATOR_COALESCE') return 'coalesce';
  if (value.subquery_type === 'EXISTS') return 'exists';
  if (value.subquery_type === 'SCALAR') return firstColumnOf(value.subquery?.node);
  return clockKeyword(value) ?? value.column_names?.at(-1) ?? respelled(value.function_name, FUNCTION_NAMES);
}

function fallbackName(value: SyntaxNode): string {
  if (value.class === 'CASE') return 'case';
  return respelled(value.type_expr?.type_name, TYPE_NAMES) ?? '?column?';
}

const QUOTED_OR_CAPITALS = /(--[^\n]*|\/\*.*?\*\/|'[^']*'|"[^"]*"|(?<!\w)(\$\w*\$).*?\2)|[A-Z]/gs;

/** PostgreSQL lowers the ASCII capitals of every name without quotes. */
export const withFoldedNames = (sql: string): string =>
  sql.replace(QUOTED_OR_CAPITALS, (found, quoted) => (quoted ? found : found.toLowerCase()));

/** Gives each column without an alias PostgreSQL's name for it, where DuckDB would name it by its SQL. */
export const withPostgresNames = (query: SyntaxNode): Promise<SyntaxNode> =>
  rewrite(query, (node) => {
    for (const item of node.select_list ?? []) {
      if (item.class === 'STAR' || (item.column_names && !clockKeyword(item))) continue;
      item.alias ||= ownName(item) ?? fallbackName(item);
    }
    return node;
  });
