import { rewrite, type SyntaxNode } from './syntax-tree.ts';

/** The width of a rounded numeric, which leaves room to mix it with one of more decimals. */
export const ROUNDED_DIGITS = 28;

/** Gives the cast in `round(x::numeric, 2)` that scale, so that x is not first rounded to 12 decimals. */
export const withSingleRounding = (query: SyntaxNode): Promise<SyntaxNode> =>
  rewrite(query, (node) => {
    const [value, places] = node.arguments?.map(({ expression }) => expression) ?? [];
    const type = node.function_name === 'round' ? value?.type_expr : undefined;
    const scale = places ? places.literal?.text : '0';
    if (scale && type?.type_name?.toLowerCase() === 'decimal' && !type.children?.length)
      type.children = [String(ROUNDED_DIGITS), scale].map((text) => ({
        literal: { kind: 'INTEGER', text },
      }));
    return node;
  });
