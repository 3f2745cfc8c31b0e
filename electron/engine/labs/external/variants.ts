// A field of VALUE is a VARIANT until it is cast. DuckDB holds it as text, so the lab follows it through a query.

import type { SyntaxNode } from '../../snapshots/translate/syntax-tree.ts';
import { FIELD, operandsOf } from './nodes.ts';
import type { Column } from './scope.ts';

/** The operands of which an expression gives one unchanged. */
function outcomesOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type === 'OPERATOR_COALESCE') return node.children ?? [];
  if (node.type === 'CASE_EXPR') {
    const checks = node.case_checks as { then_expr: SyntaxNode }[];
    return [...checks.map((check) => check.then_expr), node.else_expr as SyntaxNode];
  }
  const name = node.function_name?.toLowerCase() ?? '';
  const operands = operandsOf(node);
  if (/^(nvl|greatest|least|min|max)$/.test(name)) return operands;
  if (/^(iff|nvl2)$/.test(name)) return operands.slice(1);
  return /^(lag|lead|nullif)$/.test(name) ? operands.filter((_, at) => at !== 1) : [];
}

/** `columnOf` gives the column that a name or a subquery stands for. */
export function isVariant(node: SyntaxNode, columnOf: (node: SyntaxNode) => Column | undefined): boolean {
  if (node.function_name?.toLowerCase() === FIELD) return true;
  const outcomes = outcomesOf(node).filter(({ literal }) => literal?.kind !== 'NULL_LITERAL');
  return outcomes.length > 0
    ? outcomes.every((outcome) => isVariant(outcome, columnOf))
    : Boolean(columnOf(node)?.isVariant);
}
