// The columns that a query gives. The parser's own lineage is not used, since it assumes that any
// name it cannot place belongs to the nearest table.

import {
  type Columns,
  type Lazy,
  type Meaning,
  once,
  opaque,
  renamed,
  sideBySide,
  Untraceable,
  unionByName,
  unionByPosition,
} from './columns.ts';
import { originIn, starColumns } from './expressions.ts';
import { aliasOf, nameOf } from './item-names.ts';
import { type Context, keyIn } from './scope.ts';
import { scopeOf, valuesColumns } from './sources.ts';
import { type Fields, functionName, opened, type Syntax } from './syntax.ts';

type With = NonNullable<Fields['with']>;

const withCte = (context: Context, name: string, columns: Lazy<Columns>): Context => ({
  ...context,
  ctes: new Map(context.ctes).set(name, columns),
});

function cteColumns(cte: With['ctes'][number], mayRecurse: boolean, context: Context): Columns {
  const name = keyIn(context, cte.alias);
  const names = cte.columns.map((column) => keyIn(context, column));
  const reading = (query: Syntax, self: Lazy<Columns>) =>
    renamed(queryColumns(query, withCte(context, name, self)), names);
  const { union } = cte.this;
  if (!mayRecurse || !union) return renamed(queryColumns(cte.this, context), names);
  const first = { union: { ...union, right: union.left } };
  const anchor = reading(first, () => opaque('a CTE that starts from itself'));
  // A value can move one column further in each round, so as many rounds as columns find all its origins.
  const after = (rounds: number): Lazy<Columns> =>
    rounds === 0 ? () => anchor : once(() => reading(cte.this, after(rounds - 1)));
  return after(Math.max(1, anchor.listed.length))();
}

function withCtes({ with: clause }: Fields, around: Context): Context {
  let context = around;
  for (const cte of clause?.ctes ?? []) {
    const before = context;
    const mayRecurse = Boolean(clause?.recursive || around.dialect.recursesSilently);
    const columns = around.ephemeral(cte.alias.name) ?? once(() => cteColumns(cte, mayRecurse, before));
    context = withCte(context, keyIn(context, cte.alias), columns);
  }
  return context;
}

function selectColumns(select: Fields, context: Context): Columns {
  const scope = scopeOf(select, context);
  const aliases: (Meaning & { name: string | null; at: number })[] = [];
  const parts = (select.expressions ?? []).map((written, at): Columns => {
    const item = written.annotated?.this ?? written;
    if (item.star) return starColumns(item.star, scope);
    if (functionName(item) === 'columns') return opaque('COLUMNS()');
    const earlier = (name: string) => aliases.filter((alias) => alias.name === name && alias.at < at);
    const name = nameOf(item, scope);
    const origin = once(() =>
      originIn(item, context.dialect.reusesAliases ? { ...scope, aliases: earlier } : scope),
    );
    if (aliasOf(item)) aliases.push({ name, at, origin, of: 'the alias of that name', isSure: true });
    return { listed: [{ name, origin }], unlisted: [] };
  });
  return sideBySide(parts);
}

/** The parser reads from the left, but INTERSECT binds first: in `a except b intersect c`, `c` only takes rows away. */
const isSubtracted = ({ intersect }: Syntax): boolean =>
  intersect !== undefined && ('except' in intersect.left || isSubtracted(intersect.left));

export function queryColumns(query: Syntax, around: Context): Columns {
  const [kind, fields] = opened(query);
  const context = withCtes(fields, around);
  switch (kind) {
    case 'select':
      return selectColumns(fields, context);
    case 'subquery':
    case 'paren':
    case 'annotated':
      return queryColumns(fields.this, context);
    case 'values':
      return valuesColumns(fields, scopeOf(fields, context));
    // The right side of EXCEPT only takes rows away.
    case 'except':
      return queryColumns(fields.left, context);
    case 'union':
    case 'intersect': {
      if (isSubtracted(query)) return queryColumns(fields.left, context);
      const unite = fields.by_name || fields.corresponding ? unionByName : unionByPosition;
      return unite(queryColumns(fields.left, context), queryColumns(fields.right, context));
    }
    default:
      throw new Untraceable(`Runback does not trace through ${kind.replaceAll('_', ' ').toUpperCase()}.`);
  }
}
