// The parse of one model: `execute` is false, nothing is sent, and `ref` and `source` only take note.

import type { LabModel } from '../../../../shared/contract/jinja-lab.ts';
import { PROJECT_FILE } from '../../archive/settings-files.ts';
import { JinjaError } from '../../jinja/errors.ts';
import { stripped } from '../../jinja/methods.ts';
import { str } from '../../jinja/text.ts';
import { Dict, define, isTrue, Undefined, type Value } from '../../jinja/values.ts';
import { checkConfig, hooksOf, mergeInto, projectConfig } from './config.ts';
import { configInParse } from './context/config-object.ts';
import { ModelContext, type Pass } from './context/model-context.ts';
import { nodeOf } from './context/records.ts';
import { Relation, textOrNone } from './context/relations.ts';
import type { Invocation, ParsedModel } from './manifest.ts';
import type { ModelFile } from './project.ts';
import { whatNeedsRendering, withLiteralBackslashes } from './static-parser.ts';
import { entriesOf, listOf } from './yaml-values.ts';

const LONGEST_QUOTE = 60;
const NO_RESULT = `'None' has no attribute 'table'
The parse sends no query, so run_query() gave nothing. Use its result only under {% if execute %}.`;

function parsePass(model: ParsedModel, adapter: string): Pass {
  // Nothing else is known yet, so dbt answers every ref and source with the model itself.
  const itself = () => new Relation(model.address, adapter);
  const nothing = () => '';
  return {
    phase: 'parse',
    ref(name, inPackage, place) {
      model.refs.push({ name, package: inPackage, place });
      return itself();
    },
    source(source, table, place) {
      model.sources.push({ source, table, place });
      return itself();
    },
    missingVar: () => null,
    onMacro: ({ id }) => model.macros.add(id),
    variables: {
      config: configInParse(model),
      graph: new Dict(),
      load_result: () => null,
    },
    adapter: { get_relation: () => null, get_columns_in_relation: () => [] },
    macros: {
      run_query: define('run_query sql', () => new Undefined('table', false, NO_RESULT)),
      statement: nothing,
      is_incremental: define('is_incremental', () => false),
      should_full_refresh: nothing,
      load_relation: () => null,
      load_cached_relation: () => null,
    },
  };
}

/** The project can replace dbt's rules for a model's database, schema and alias. */
async function placeModel(invocation: Invocation, model: ParsedModel): Promise<void> {
  const { macros, project } = invocation;
  const { database, schema, type } = project.target;
  const usual: Record<string, (custom: Value) => Value> = {
    database: (custom) => custom ?? database,
    schema: (custom) => (custom === null ? schema : `${schema}_${stripped(str(custom))}`),
    alias: (custom) => (isTrue(custom) ? custom : model.name),
  };
  for (const [part, name] of Object.entries(usual)) {
    const macro = ['', `${type}__`, 'default__']
      .map((prefix) => macros.find(`${prefix}generate_${part}_name`, project.name))
      .find(Boolean);
    const custom = model.config.get(part) ?? null;
    let value = name(custom);
    if (macro) {
      const context = new ModelContext(invocation, model, { ...parsePass(model, type), onMacro: undefined });
      value = await context.callable(macro)([custom, nodeOf(model, true)], new Map());
    }
    model.address = {
      ...model.address,
      [part === 'alias' ? 'identifier' : part]: textOrNone(value)?.trim() ?? null,
    };
  }
}

export const unparsed = (file: ModelFile, { project }: Invocation): ParsedModel => ({
  ...file,
  address: {
    database: project.target.database,
    schema: project.target.schema,
    identifier: file.name,
    quoting: project.quoting,
  },
  config: projectConfig(project, file.fqn),
  ownConfig: new Dict(),
  tags: [],
  meta: new Dict(),
  refs: [],
  sources: [],
  macros: new Set(),
  parents: [],
});

/** Merges the config, and does what depends on it. A patch makes dbt do all this again. */
export async function settleConfig(
  invocation: Invocation,
  model: ParsedModel,
  context?: ModelContext,
  patched?: Dict,
): Promise<void> {
  const { project } = invocation;
  model.config = mergeInto(projectConfig(project, model.fqn), [patched, model.ownConfig].flatMap(entriesOf));
  checkConfig(model.config);
  model.tags = [...new Set([...model.tags, ...listOf(model.config.get('tags'))])];
  model.meta = model.config.get('meta') ?? null;
  await placeModel(invocation, model);
  const hookContext = context ?? new ModelContext(invocation, model, parsePass(model, project.target.type));
  for (const kind of ['pre-hook', 'post-hook'] as const)
    for (const hook of hooksOf(model.config, kind)) await hookContext.renderText(hook.sql, kind, true);
}

/** Fills `model` in, so that what was found before an error can still be shown. */
export async function parseModel(
  invocation: Invocation,
  model: ParsedModel,
): Promise<Pick<LabModel['parse'], 'how' | 'why' | 'sql'>> {
  const { macros, project } = invocation;
  try {
    checkConfig(model.config);
  } catch (error) {
    if (error instanceof JinjaError) error.place ??= { path: PROJECT_FILE, line: 1 };
    throw error;
  }
  const override = ['ref', 'source', 'config'].find((name) => macros.find(name, model.package, project.name));
  const obstacle = whatNeedsRendering(model.code)?.replace(/\s+/g, ' ');
  const isStatic = !override && !obstacle;
  const context = new ModelContext(invocation, model, parsePass(model, project.target.type));
  // The static parser takes names for the arguments of source(), though a rendering does not.
  const sql = await context.renderFile(
    isStatic
      ? withLiteralBackslashes(model.code).replace(/\{\{\s*source\s*\([^{}]*/g, (call) =>
          call.replace(/\w+_name\s*=/g, ''),
        )
      : model.code,
  );
  try {
    await settleConfig(invocation, model, isStatic ? undefined : context);
  } catch (error) {
    if (error instanceof JinjaError) error.place ??= { path: model.path, line: model.linesBefore + 1 };
    throw error;
  }
  if (isStatic)
    return {
      how: 'static',
      why: 'It holds no Jinja but `ref`, `source` and `config` with plain values, so dbt reads it without rendering.',
      sql: null,
    };
  const quote =
    obstacle && (obstacle.length > LONGEST_QUOTE ? `${obstacle.slice(0, LONGEST_QUOTE)}…` : obstacle);
  const cause = quote
    ? `cannot read \`${quote.replaceAll('`', "'")}\``
    : `is off, since a macro replaces \`${override}\``;
  return { how: 'rendered', why: `The static parser ${cause}.`, sql };
}
