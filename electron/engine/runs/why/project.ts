import * as z from 'zod';
import type { Site } from '../../../../shared/contract/why.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import { readTemplate } from '../../jinja/template.ts';
import type { Call, Statement } from '../../jinja/tree.ts';
import type { Library } from '../../library/library.ts';
import { rememberedByContent } from '../../library/remember.ts';
import { IS_MICROBATCH } from '../microbatch.ts';
import { type Place, type Reached, trace } from './trace.ts';
import { either, exactly, type Value } from './wording.ts';

const text = z.string().nullable();
const Hook = z.union([z.string(), z.object({ sql: z.string() }).transform(({ sql }) => sql)]);
const Hooks = jsonOf(z.array(Hook).catch([])).nullable();

const Definition = z.object({
  uniqueId: z.string(),
  resourceType: z.string(),
  name: z.string(),
  alias: text,
  package: text,
  path: text,
  materialized: text,
  code: z.string(),
  preHooks: Hooks,
  postHooks: Hooks,
  isBatched: z.boolean().nullable(),
  overloads: z.array(z.object({ name: z.string(), code: z.string() })).nullable(),
  /** The model of a unit test. */
  tested: text,
});
export type Definition = z.infer<typeof Definition>;

/** One piece of Jinja: a node's code, one of its hooks or overloads, or a macro. */
export interface Source {
  id: string;
  owner: Definition;
  hook: 'pre-hook' | 'post-hook' | null;
  /** The name of its file, without the ending. */
  overload?: string;
  code: string;
}

/** A call that is reached from `root`, with `execute` as given. */
export interface Use extends Reached<Source> {
  root: Source;
  execute: boolean;
  /** The same in both renderings of the root. */
  key: string;
}

export const isDbts = ({ package: name, uniqueId }: Definition): boolean =>
  uniqueId.startsWith('macro.') && (name === 'dbt' || DBT_ADAPTERS.test(name ?? ''));

const DBT_ADAPTERS =
  /^dbt_(snowflake|postgres|redshift|bigquery|spark|databricks|duckdb|trino|athena|fabric|sqlserver)$/;

export function titleOf({ owner, hook, overload }: Source): string {
  if (overload) return `overload ${overload} of ${owner.name}`;
  if (owner.resourceType === 'sql_operation') return "the command's SQL";
  if (hook) return `${hook} of ${owner.name}`;
  if (owner.resourceType !== 'operation') return `${owner.resourceType.replace('_', ' ')} ${owner.name}`;
  return `${/on-run-(start|end)/.exec(owner.name)?.[0] ?? owner.name} hook`;
}

export function siteOf({ source, line }: Place<Source>): Site {
  const written = source.code.split('\n')[line - 1] ?? '';
  return { sourceId: source.id, title: titleOf(source), line, text: written.trim().slice(0, 400) };
}

/** The place of the call itself. */
export const endOf = ({ path, root }: Use): Place<Source> => path.at(-1) ?? { source: root, line: 1 };

export const placeKey = ({ source, line }: Place<Source>): string => `${source.id}:${line}`;

const overloadsOf = (owner: Definition): Source[] =>
  (owner.overloads ?? []).map(({ name, code }) => ({
    id: `${owner.uniqueId}#overload-${name}`,
    owner,
    hook: null,
    overload: name,
    code,
  }));

function sourcesOf(owner: Definition): Source[] {
  const hooks = (hook: Source['hook'], codes: string[] | null) =>
    (codes ?? []).map((code, at) => ({ id: `${owner.uniqueId}#${hook}-${at}`, owner, hook, code }));
  const own = { id: owner.uniqueId, owner, hook: null, code: owner.code };
  return [
    own,
    ...overloadsOf(owner),
    ...hooks('pre-hook', owner.preHooks),
    ...hooks('post-hook', owner.postHooks),
  ];
}

/** A manifest's Jinja, and the calls that each part of it can reach. */
export class Project {
  readonly sources: Map<string, Source>;
  /** From nodes and hooks, while parsing and again with `execute` true. */
  readonly uses: Use[];
  readonly #macros: Map<string, Source[]>;
  readonly #statements = new Map<string, Statement[]>();
  readonly #callNumbers = new Map<Call | undefined, number>();
  readonly #facts: { project: string | null; adapter: string | null };
  #macroUses: Use[] | undefined;

  constructor(definitions: Definition[], facts: { project: string | null; adapter: string | null }) {
    const sources = definitions.flatMap(sourcesOf);
    const isMacro = ({ owner }: Source) => owner.resourceType === 'macro';
    this.#facts = facts;
    this.sources = new Map(sources.map((source) => [source.id, source]));
    this.#macros = groupBy(sources.filter(isMacro), ({ owner }) => owner.name);
    const roots = sources.filter((source) => !isMacro(source) && this.#mayMatter(source));
    this.uses = roots.flatMap((root) => [...this.#trace(root, false), ...this.#trace(root, true)]);
  }

  /** Each macro's own calls, for those that no node calls by name: operations, materializations and dbt's own. */
  get macroUses(): Use[] {
    this.#macroUses ??= [...this.#macros.values()]
      .flat()
      .filter((macro) =>
        isDbts(macro.owner) ? /\b(log|print)\s*\(/.test(macro.code) : this.#mayMatter(macro),
      )
      .flatMap((macro) => [...this.#trace(macro, true), ...this.#trace(macro, false)]);
    return this.#macroUses;
  }

  /** The calls of Jinja that is rendered apart from its own node, so that `this` and `model` are unknown. */
  usesApart(root: Source): Use[] {
    return [true, false].flatMap((execute) => this.#trace(root, execute, false));
  }

  readonly #mattering = new Map<Source, boolean>();

  /** Most nodes hold only SQL and refs, and looking at their words spares reading them. */
  #mayMatter(source: Source): boolean {
    if (!this.#mattering.has(source)) {
      this.#mattering.set(source, true);
      const callsOut = () =>
        [...source.code.matchAll(/\b\w+(?=\s*\()/g)].some(([name]) =>
          this.#macros
            .get(name)
            ?.some((macro) => macro !== source && !isDbts(macro.owner) && this.#mayMatter(macro)),
        );
      const words = /\b(?:(?:log|print|run_query|dispatch|is_incremental)\s*\(|execute\b)/;
      const hasRefInMacro =
        source.owner.resourceType === 'macro' && /\b(?:ref|source)\s*\(/.test(source.code);
      this.#mattering.set(source, words.test(source.code) || hasRefInMacro || callsOut());
    }
    return this.#mattering.get(source) ?? true;
  }

  #trace(root: Source, execute: boolean, isNode = root.owner.resourceType !== 'macro'): Use[] {
    const { owner } = root;
    const known = new Map<string, Value>();
    if (isNode) {
      // While dbt parses, `this` does not have its alias yet.
      const relation = either(exactly(owner.name), exactly(owner.alias ?? owner.name));
      for (const member of ['name', 'identifier', 'table']) known.set(`this.${member}`, relation);
      known.set('this', { wordings: relation.wordings.map(([name = '']) => ['', name, '']) });
      known.set('model.name', exactly(owner.name)).set('model.unique_id', exactly(owner.uniqueId));
    }
    const reached = trace(root, {
      execute,
      known,
      statementsOf: ({ code }) => {
        const statements = this.#statements.get(code) ?? readTemplate(code).statements;
        this.#statements.set(code, statements);
        return statements;
      },
      macroNamed: (name, isDispatched) => this.#macroNamed(name, isDispatched, owner.package),
    });
    const keyOf = (path: Place<Source>[]) => path.map((place) => this.#callKey(place)).join(' ');
    return reached.map((call) => ({ ...call, root, execute, key: keyOf(call.path) }));
  }

  /** Both renderings read the same tree, so they meet the same calls. */
  #callKey({ source, call }: Place<Source>): string {
    if (!this.#callNumbers.has(call)) this.#callNumbers.set(call, this.#callNumbers.size);
    return `${source.id}#${this.#callNumbers.get(call)}`;
  }

  /** dbt looks in the node's package, then in the project. Its own macros are not followed. */
  #macroNamed(called: string, isDispatched: boolean, ownPackage: string | null): Source | undefined {
    const [name = '', inPackage] = called.split('.').reverse();
    const { project, adapter } = this.#facts;
    const rank = ({ owner }: Source) => [project, ownPackage].lastIndexOf(owner.package);
    for (const prefix of isDispatched ? [`${adapter}__`, 'default__'] : ['']) {
      const found = this.#macros
        .get(prefix + name)
        ?.filter(({ owner }) => !inPackage || owner.package === inPackage);
      const [best] = found?.sort((a, b) => rank(b) - rank(a)) ?? [];
      if (best) return isDbts(best.owner) ? undefined : best;
    }
    return undefined;
  }
}

export const projectOf = rememberedByContent(async ({ db }: Library, contentId: number) => {
  const [definitions, facts] = await Promise.all([
    db.list(
      `{uniqueId: unique_id, resourceType: resource_type, name: name, alias: alias, package: package, path: path,
        materialized: materialized, code: if(language = 'python' and resource_type = 'model', '', coalesce(raw_code, '')),
        preHooks: nullif(coalesce(config->>'pre-hook', config->>'pre_hook'), '[]'),
        postHooks: nullif(coalesce(config->>'post-hook', config->>'post_hook'), '[]'),
        isBatched: ${IS_MICROBATCH},
        overloads: facts->'overload_bodies', tested: tested} order by unique_id`,
      `from store.definitions left join (
        select child_id as unique_id, min(parent_id) as tested from store.edges
        where content_id = $contentId and starts_with(child_id, 'unit_test.') and starts_with(parent_id, 'model.') group by all
      ) using (unique_id)
      where definition_id in (
        select definition_id from store.members where content_id = $contentId
        union all select definition_id from store.macros where content_id = $contentId
      )`,
      { contentId },
    ),
    db.row(
      z.object({ project: text, adapter: text }),
      'select project, adapter from store.parts where content_id = $contentId limit 1',
      { contentId },
    ),
  ]);
  return new Project(Definition.array().parse(definitions), facts ?? { project: null, adapter: null });
});
