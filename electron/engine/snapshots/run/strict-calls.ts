// DuckDB, which works out a config's expressions, casts to text where PostgreSQL finds no function for the types.

import { plainColumn } from '../../../../shared/snapshots/expression.ts';
import { translateExpression } from '../translate/expression.ts';
import { parseValue, printValue, rewrite, type SyntaxNode } from '../translate/syntax-tree.ts';
import { RunFailure } from './failure.ts';
import type { Naming } from './name-case.ts';
import { familyOf, findColumn } from './types.ts';
import type { Workspace } from './workspace.ts';

type Setting = Naming & { workspace: Workspace };

/** How many of each function's first arguments must be text. */
const TEXT_ARGUMENTS = new Map([
  ...[
    'md5',
    'lower',
    'upper',
    'initcap',
    'length',
    'char_length',
    'reverse',
    'repeat',
    'left',
    'right',
    'lpad',
    'rpad',
    'substr',
    'substring',
  ].map((name) => [name, 1] as const),
  ...['trim', 'btrim', 'ltrim', 'rtrim', 'split_part', 'strpos', 'position'].map(
    (name) => [name, 2] as const,
  ),
  ...['replace', 'regexp_replace', 'translate'].map((name) => [name, 3] as const),
]);

/** JSON is held as text, so only its declaration tells it apart. A constant in quotes suits any type. */
async function typeOf(
  { workspace, warehouse, source }: Setting,
  value: SyntaxNode,
): Promise<string | undefined> {
  if (value.literal?.kind === 'STRING' || value.literal?.kind === 'NULL_LITERAL') return undefined;
  const declared = value.type_expr?.type_name ?? findColumn(source, value.column_names?.at(-1) ?? '')?.json;
  if (declared && /^jsonb?$/i.test(declared)) return declared.toLowerCase();
  const sql = await translateExpression(
    workspace.sandbox,
    await printValue(workspace.sandbox, value),
    warehouse,
  );
  const [column] = await workspace.probe([sql], source).catch(() => []);
  return column?.type;
}

const isScalar = (type = '') => ['number', 'time'].includes(familyOf(type)) || /^(BOOLEAN|UUID)$/.test(type);

async function missingFunction(setting: Setting, call: SyntaxNode): Promise<string | undefined> {
  const name = call.function_name?.toLowerCase() ?? '';
  const values = call.arguments?.map(({ expression }) => expression) ?? [];
  const [first] = values;
  if (name === '->>' && first?.column_names && (await typeOf(setting, first)) === 'VARCHAR')
    return `->> for text. Cast ${first.column_names.join('.')} to jsonb`;
  const types = [];
  for (const value of values.slice(0, name === '||' ? 2 : (TEXT_ARGUMENTS.get(name) ?? 0)))
    types.push(await typeOf(setting, value));
  if (name === '||')
    return types.every(isScalar) ? `|| for ${types.join(' and ')}. Cast one to text` : undefined;
  const misfit = types.find((type) => isScalar(type) || type?.startsWith('json'));
  return misfit && `${name}() for ${misfit}. Cast the argument to text`;
}

/** Throws a `RunFailure` for a call that PostgreSQL refuses by its types, if the scenario declares those. */
export async function assertCallsExist(setting: Setting, name: string, sql: string): Promise<void> {
  if (!setting.warehouse.isStrict || !setting.hasExactNames || plainColumn(sql)) return;
  // What cannot be parsed is reported where the expression is worked out.
  const tree = await parseValue(setting.workspace.sandbox, sql).catch(() => ({}));
  await rewrite(tree, async (node) => {
    const missing = await missingFunction(setting, node);
    if (missing) throw new RunFailure(`${name}: PostgreSQL has no ${missing}.`);
    return node;
  });
}
