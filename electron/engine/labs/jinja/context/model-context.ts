// The names that a model's Jinja can use, in both passes.

import type { LabMessage } from '../../../../../shared/contract/jinja-lab.ts';
import { fail, refuse } from '../../../jinja/errors.ts';
import { Rendering, type Surroundings } from '../../../jinja/evaluate.ts';
import { JINJA_GLOBALS } from '../../../jinja/globals.ts';
import { macroOf, render } from '../../../jinja/render.ts';
import { repr, str } from '../../../jinja/text.ts';
import {
  asText,
  type Callable,
  define,
  defineAll,
  isTrue,
  own,
  Thing,
  typeOf,
  type Value,
} from '../../../jinja/values.ts';
import { type Macro, noMacroFound } from '../macros.ts';
import type { Invocation, ParsedModel } from '../manifest.ts';
import { varsFor } from '../project.ts';
import { baseVariables, closed } from './base-variables.ts';
import { isDbtMacro, isDbtVariable } from './dbt-names.ts';
import { DUCKDB_SQL, HOOK_MACROS } from './functions.ts';
import { nodeOf } from './records.ts';
import { quoted, Relation, textOrNone, typeNames } from './relations.ts';

const DEEPEST_TEXT = 50;

/** What differs between the parse and the execution. */
export interface Pass {
  phase: LabMessage['phase'];
  ref(name: string, inPackage: string | null, place: LabMessage['place']): Value;
  source(source: string, table: string, place: LabMessage['place']): Value;
  missingVar(name: string): Value;
  onMacro?(macro: Macro): void;
  variables: Record<'config' | 'graph' | 'load_result', Value>;
  adapter: Record<'get_relation' | 'get_columns_in_relation', Callable>;
  /** dbt's own macros, as the lab does their work. */
  macros: Record<(typeof BUILT_IN_MACROS)[number], Callable>;
}

export const BUILT_IN_MACROS = [
  'run_query',
  'statement',
  'is_incremental',
  'should_full_refresh',
  'load_relation',
  'load_cached_relation',
] as const;

export class ModelContext {
  readonly rendering = new Rendering();
  readonly #variables: Record<string, Value>;
  /** How many texts are being rendered, one inside another. */
  #texts = 0;

  constructor(
    private readonly invocation: Invocation,
    private readonly model: ParsedModel,
    private readonly pass: Pass,
  ) {
    const { project } = invocation;
    const { type: adapter } = project.target;
    const say = (level: LabMessage['level'], text: Value) => {
      invocation.print({
        phase: pass.phase,
        model: model.name,
        level,
        text: str(text),
        place: this.rendering.place,
      });
      return '';
    };
    const texts = (name: string, given: Value[]) =>
      given.map((value) =>
        typeof value === 'string'
          ? value
          : fail(`The arguments of ${name}() must be strings, got ${typeOf(value)}`),
      );
    const ref: Callable = (given, named) => {
      // A macro that replaces ref() passes on a version of None.
      if ((named.get('version') ?? named.get('v') ?? null) !== null) refuse('a ref() with a version');
      const [name, inPackage = null, extra] = texts('ref', given).reverse();
      if (name === undefined || extra !== undefined)
        fail(`ref() takes at most two arguments (${given.length} given)`);
      return pass.ref(name, inPackage, this.rendering.place);
    };
    const source: Callable = (given, named) => {
      const [name, table, extra] = texts('source', given);
      if (name === undefined || table === undefined || extra !== undefined || named.size > 0)
        fail('source() takes exactly two arguments, without names');
      return pass.source(name, table, this.rendering.place);
    };
    const vars = varsFor(project, model.package);
    const variable = define('var var_name default?', (name, otherwise) => {
      const value = vars.get(name);
      if (value === undefined) return otherwise === undefined ? pass.missingVar(str(name)) : otherwise;
      return typeof value === 'string' ? this.renderText(value, `var(${repr(name)})`, false) : value;
    });
    const relationOf = define(
      'create database? schema? identifier? type? quote_policy! include_policy!',
      (database = null, schema = null, identifier = null, type = null) =>
        new Relation(
          {
            database: textOrNone(database),
            schema: textOrNone(schema),
            identifier: textOrNone(identifier),
            quoting: project.quoting,
          },
          adapter,
          type,
        ),
    );

    this.#variables = {
      ...baseVariables(invocation, project.target),
      ...pass.variables,
      ...defineAll({
        'log msg info?': (text, isInfo = false) => say(isTrue(isInfo) ? 'info' : 'debug', text),
        'print msg': (text) => say('print', text),
        'render string': (text) => this.renderText(asText(text), 'render()', false),
      }),
      ref,
      source,
      var: new Thing('var', {
        call: variable,
        members: defineAll({ 'has_var var_name': (name) => vars.get(name) !== undefined }),
      }),
      builtins: closed('builtins', { ref, source, config: pass.variables.config }),
      execute: pass.phase !== 'parse',
      this: new Relation(model.address, adapter),
      database: model.address.database,
      schema: model.address.schema,
      model: nodeOf(model),
      project_name: project.name,
      exceptions: closed(
        'exceptions',
        defineAll({
          'raise_compiler_error msg node?': (text) => fail(str(text)),
          'warn msg node?': (text) => say('warn', text),
        }),
      ),
      api: closed('api', {
        Relation: closed('api.Relation', { create: relationOf }),
        Column: closed('api.Column', typeNames(adapter)),
      }),
      adapter: closed('adapter', {
        ...pass.adapter,
        ...defineAll({
          type: () => adapter,
          'quote identifier': (name) => quoted(str(name), adapter),
          'dispatch macro_name macro_namespace? packages?': (name, namespace = null, packages = null) =>
            packages === null && !Array.isArray(namespace)
              ? this.dispatch(asText(name), textOrNone(namespace))
              : refuse('adapter.dispatch() with a list of packages, which dbt dropped in 0.21'),
        }),
      }),
    };
  }

  /** The model's own file. */
  renderFile(code = this.model.code): Promise<string> {
    return render(code, this.#around(this.model.path, this.pass.phase === 'parse'), this.model.linesBefore);
  }

  /** Jinja that stands in a text, such as a hook. `name` takes the place of a file's path. */
  async renderText(code: string, name: string, isLenient: boolean): Promise<string> {
    const { place } = this.rendering;
    if (++this.#texts > DEEPEST_TEXT) refuse(`${name} inside itself`);
    const text = await render(code, this.#around(name, isLenient));
    this.#texts--;
    this.rendering.place = place;
    return text;
  }

  callable(macro: Macro): Callable {
    const run = macroOf(macro.routine, this.#around(macro.file.path, false));
    return (given, named) => {
      if (this.rendering.depth === 0) this.pass.onMacro?.(macro);
      return run(given, named);
    };
  }

  dispatch(name: string, namespace: string | null): Value {
    const { macros } = this.invocation;
    for (const [candidate, packages] of macros.dispatchOrder(name, namespace, this.model.package)) {
      const macro = macros.find(candidate, ...packages);
      if (macro) return this.callable(macro);
    }
    return this.#dbtsOwn(name) ?? noMacroFound(name, namespace);
  }

  #dbtsOwn(name: string): Value | undefined {
    const { macros, project } = this.invocation;
    const { target } = project;
    if (name === 'generate_schema_name_for_env')
      return define(`${name} custom_schema_name node?`, (custom) =>
        target.name === 'prod' && custom !== null ? str(custom).trim() : target.schema,
      );
    const isOverridden = macros
      .dispatchOrder(name, 'dbt', project.name)
      .some(([candidate]) => macros.find(candidate, project.name));
    const written = target.type === 'duckdb' ? own(DUCKDB_SQL, name) : undefined;
    if (written) return isOverridden ? this.dispatch(name, 'dbt') : written;
    return (
      own(this.pass.macros, name) ??
      own(HOOK_MACROS, name) ??
      (isDbtMacro(name) ? () => refuse(`dbt's macro ${name}()`) : undefined)
    );
  }

  #lookUp(name: string): Value | undefined {
    const { macros, project } = this.invocation;
    const inPackages = (member: string, ...packages: string[]) => {
      const macro = macros.find(member, ...packages);
      return macro ? this.callable(macro) : packages.includes('dbt') ? this.#dbtsOwn(member) : undefined;
    };
    const isPackage = name === 'dbt' || macros.packages.has(name);
    const found = inPackages(name, this.model.package, project.name);
    if (found) return found;
    if (isPackage) return new Thing(`package ${name}`, { lookUp: (member) => inPackages(member, name) });
    if (Object.hasOwn(this.#variables, name)) return this.#variables[name];
    return isDbtVariable(name)
      ? refuse(`dbt's ${name}`)
      : (inPackages(name, 'dbt') ?? own(JINJA_GLOBALS, name));
  }

  #around(path: string, isLenient: boolean): Surroundings {
    return { rendering: this.rendering, path, isLenient, lookUp: (name) => this.#lookUp(name) };
  }
}
