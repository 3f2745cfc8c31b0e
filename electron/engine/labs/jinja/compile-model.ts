// The rendering of a selected model: `execute` is true, and queries reach the warehouse.

import { fail, refuse } from '../../jinja/errors.ts';
import { str } from '../../jinja/text.ts';
import { type Callable, define, isTrue, Thing, type Value } from '../../jinja/values.ts';
import { configInExecution } from './context/config-object.ts';
import { existingRelation } from './context/existing-relation.ts';
import { ModelContext, type Pass } from './context/model-context.ts';
import { resultOf, tableOf } from './context/query-results.ts';
import { type Address, addressOf, columnOf, Relation, textOrNone } from './context/relations.ts';
import { type Invocation, isEnabled, isEphemeral, type ParsedModel, resolveRef } from './manifest.ts';
import type { Report } from './report.ts';
import type { Warehouse } from './warehouse.ts';

const LEADING_WITH = /^(?:\s|--[^\n]*\n|\/\*(?:(?!\*\/).)*\*\/)*with\b\s*(?:recursive\b\s*)?/is;
const MOST_QUERIES = 500;

interface Compiled {
  /** Before the ephemeral models were put in. */
  body: string;
  ctes: ParsedModel[];
}

const cteName = ({ address }: ParsedModel) => `__dbt__cte__${address.identifier}`;

export class Compiler {
  readonly #compiled = new Map<string, Compiled>();

  constructor(
    readonly invocation: Invocation,
    readonly models: Map<string, ParsedModel>,
    readonly warehouse: Warehouse,
    private readonly report: Report,
  ) {}

  isFullRefresh({ config }: ParsedModel): boolean {
    return isTrue(config.get('full_refresh') ?? this.invocation.fullRefresh);
  }

  async isIncremental(model: ParsedModel): Promise<boolean> {
    const isTable = (await this.warehouse.find(model.address))?.type === 'table';
    return isTable && model.config.get('materialized') === 'incremental' && !this.isFullRefresh(model);
  }

  send(model: ParsedModel, sql: string) {
    if (this.report.of(model).execute.queries.push(sql.trim()) > MOST_QUERIES)
      refuse(`more than ${MOST_QUERIES} queries for one model`);
    return this.warehouse.send(sql);
  }

  contextFor(
    model: ParsedModel,
    phase: 'compile' | 'run',
    ephemerals = new Set<ParsedModel>(),
  ): ModelContext {
    return new ModelContext(this.invocation, model, { phase, ...this.#executePass(model, ephemerals) });
  }

  /** The SQL of `target/compiled/`. An ephemeral parent is rendered now, unless it has been. */
  async compile(model: ParsedModel): Promise<string> {
    const used = new Set<ParsedModel>();
    const body = await this.contextFor(model, 'compile', used).renderFile();
    const ctes = new Set<ParsedModel>();
    for (const parent of used) {
      if (!this.#compiled.has(parent.id)) {
        await this.compile(parent);
        Object.assign(this.report.of(parent).execute, {
          status: 'compiled',
          why: `It is ephemeral, and \`${model.name}\` needs its SQL.`,
        });
      }
      for (const cte of [...(this.#compiled.get(parent.id)?.ctes ?? []), parent]) ctes.add(cte);
    }
    this.#compiled.set(model.id, { body, ctes: [...ctes] });
    const added = [...ctes]
      .map((cte) => ` ${cteName(cte)} as (\n${this.#compiled.get(cte.id)?.body}\n)`)
      .join(', ');
    const opening = LEADING_WITH.exec(body)?.[0];
    const sql = !added
      ? body
      : opening
        ? `${opening}${added}, ${body.slice(opening.length)}`
        : body.replace(/^\s*/, (space) => `${space}with${added} `);
    this.report.of(model).execute.sql = sql;
    return sql;
  }

  #executePass(model: ParsedModel, ephemerals: Set<ParsedModel>): Omit<Pass, 'phase'> {
    const { project } = this.invocation;
    const adapter = project.target.type;
    const notFound = (what: string) =>
      fail(`Model '${model.id}' (${model.path}) depends on a ${what} which was not found`);
    const existing = (address: Address) => existingRelation(this.warehouse, project, address);
    const load = define('load_relation relation', (relation) => existing(addressOf(relation)));
    const results = new Map<Value, Value>();
    const statement: Callable = async (given, named) => {
      const caller = named.get('caller');
      const rest = new Map([...named].filter(([key]) => key !== 'caller'));
      return define(
        'statement name? fetch_result? auto_begin? language!',
        async (name = null, fetches = false) => {
          if (name === 'main') refuse("a statement named 'main'");
          const sql = typeof caller === 'function' ? await caller([], new Map()) : fail('No caller defined');
          const rows = await this.send(model, str(sql));
          results.set(name, resultOf(isTrue(fetches) ? rows : { names: [], types: [], rows: [] }));
          return '';
        },
      )(given, rest);
    };
    return {
      ref: (name, inPackage) => {
        const parent = resolveRef(this.models, project.name, model, { name, package: inPackage });
        if (!parent || !isEnabled(parent)) return notFound(`node named '${name}'`);
        if (!model.parents.includes(parent.id))
          fail(
            `dbt was unable to infer all dependencies for the model "${model.name}".\nThe parse did not reach this ref(), as happens under "if execute". Add this line to the top of the model:\n-- depends_on: {{ ref('${name}') }}`,
          );
        if (!isEphemeral(parent)) return new Relation(parent.address, adapter);
        ephemerals.add(parent);
        return new Relation({ database: null, schema: null, identifier: cteName(parent) }, adapter, 'cte');
      },
      source: (source, table) => {
        const address = project.sources.flatMap(
          ({ name, tables }) => (name === source && tables.get(table)) || [],
        )[0];
        return new Relation(address ?? notFound(`source named '${source}.${table}'`), adapter);
      },
      missingVar: (name) => fail(`Required var '${name}' not found in config`),
      variables: {
        config: configInExecution(model),
        graph: new Thing('graph', {}),
        load_result: define('load_result name', (name) => {
          const result = results.get(name);
          if (result === null)
            fail(`The 'statement' result named '${str(name)}' has already been loaded into a variable`);
          if (result) results.set(name, null);
          return result ?? null;
        }),
      },
      adapter: {
        get_relation: define('get_relation database schema identifier', (database, schema, identifier) =>
          existing({
            database: textOrNone(database),
            schema: textOrNone(schema),
            identifier: textOrNone(identifier),
          }),
        ),
        get_columns_in_relation: define('get_columns_in_relation relation', async (relation) =>
          (await this.warehouse.columnsOf(addressOf(relation))).map(([name, type]) =>
            columnOf(name, type, adapter),
          ),
        ),
      },
      macros: {
        run_query: define('run_query sql', async (sql) => tableOf(await this.send(model, str(sql)))),
        statement,
        is_incremental: define('is_incremental', () => this.isIncremental(model)),
        should_full_refresh: () => this.isFullRefresh(model),
        load_relation: load,
        load_cached_relation: load,
      },
    };
  }
}
