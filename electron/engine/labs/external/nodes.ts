// Makes nodes of DuckDB's syntax tree.

import type { SyntaxNode } from '../../snapshots/translate/syntax-tree.ts';

/** The name that `value:c1` is given on its way through DuckDB's parser. */
export const FIELD = 'lab_field';

export const constant = (kind: 'STRING' | 'INTEGER' | 'NUMERIC', text: string): SyntaxNode => ({
  class: 'CONSTANT',
  type: 'VALUE_CONSTANT',
  literal: { kind, text },
});

/** The number that a text constant spells in plain digits. */
export function quotedNumber({ literal }: SyntaxNode): SyntaxNode | undefined {
  if (literal?.kind !== 'STRING' || !/^ *[-+]?(\d+\.?\d*|\.\d+) *$/.test(literal.text)) return undefined;
  const digits = literal.text.trim().replace(/^\+|\.$/g, '');
  return constant(digits.includes('.') ? 'NUMERIC' : 'INTEGER', digits);
}

export const columnRef = (...names: string[]): SyntaxNode => ({
  class: 'COLUMN_REF',
  type: 'COLUMN_REF',
  column_names: names,
});

export const operandsOf = (call: SyntaxNode): SyntaxNode[] =>
  call.arguments?.map(({ expression }) => expression) ?? [];

/** The same call, with its DISTINCT and its window, of another function or on other operands. */
export const recalled = (call: SyntaxNode, name: string, operands: SyntaxNode[]): SyntaxNode => ({
  ...call,
  function_name: name,
  qualified_name: { path: [name] },
  arguments: operands.map((expression) => ({ expression })),
});

const SIDES = ['left', 'right', 'input', 'lower', 'upper'];

/** Of a comparison, BETWEEN or IN. */
export const comparedIn = (node: SyntaxNode): SyntaxNode[] =>
  node.children ?? SIDES.filter((side) => node[side]).map((side) => node[side] as SyntaxNode);

export const withCompared = (node: SyntaxNode, change: (operand: SyntaxNode) => SyntaxNode): SyntaxNode => ({
  ...node,
  ...Object.fromEntries(
    SIDES.flatMap((side) => (node[side] ? [[side, change(node[side] as SyntaxNode)]] : [])),
  ),
  ...(node.children && { children: node.children.map(change) }),
});

export const callOf = (name: string, ...operands: SyntaxNode[]): SyntaxNode =>
  recalled({ class: 'FUNCTION', type: 'FUNCTION', order_bys: { type: 'ORDER_MODIFIER' } }, name, operands);

export const selectOf = (items: SyntaxNode[], from: SyntaxNode = { type: 'EMPTY' }): SyntaxNode => ({
  type: 'SELECT_NODE',
  cte_map: { map: [] },
  select_list: items,
  from_table: from,
  aggregate_handling: 'STANDARD_HANDLING',
});

/** The query of a subquery, in a FROM or in an expression. */
export const queryIn = (node: SyntaxNode): SyntaxNode => (node.subquery as { node: SyntaxNode }).node;
