// Makes a lab of one model in a manifest: its code, the ephemeral models and macros that it needs,
// and stand-ins for what these read.

import { posix } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { JinjaLab, type OpenedModel } from '../../../../shared/contract/jinja-lab.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { shortId } from '../../../../shared/words.ts';
import { JINJA_ENDING } from '../../archive/paths.ts';
import { PROJECT_FILE } from '../../archive/settings-files.ts';
import { asObject, type JsonObject } from '../../artifacts/lenient.ts';
import { contentOf, MEMBERS, rootPackageOf } from '../../catalog/project.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { readTemplate } from '../../jinja/template.ts';
import { allIn, dottedName } from '../../jinja/tree.ts';
import type { Library } from '../../library/library.ts';
import { rememberedByContent } from '../../library/remember.ts';
import { withoutCrlf } from '../../runs/compare/line-ends.ts';
import { nearestArtifact } from '../../runs/find.ts';
import { DBT_VERSION } from './context/base-variables.ts';
import { neededMacros, rivalPackages } from './needed-macros.ts';
import { DATA_FILE } from './project.ts';
import { recordedQuoting } from './quoting.ts';

interface Node {
  id: string;
  type: string;
  name: string;
  package: string;
  path: string;
  code: string;
  language: string | null;
  database: string | null;
  schema: string | null;
  alias: string | null;
  relation: string | null;
  /** A source's own. */
  quoting: JsonObject | null;
  sourceName: string | null;
  version: string | null;
  config: JsonObject;
  columns: string[];
}

const NODE = `{id: unique_id, type: resource_type, name: name, package: coalesce(package, ''), path: coalesce(path, ''),
  code: coalesce(raw_code, ''), language: language, database: database, schema: schema, alias: alias,
  relation: relation, quoting: facts->'quoting',
  sourceName: details->>'source_name', version: facts->>'version', config: config, columns: coalesce(columns->>'$[*].name', [])}`;
const CARRIED = [
  'materialized',
  'unique_key',
  'incremental_strategy',
  'merge_update_columns',
  'merge_exclude_columns',
  'full_refresh',
  'on_error',
  'alias',
  'schema',
  'database',
  'tags',
  'meta',
];

const PROFILE_FIELDS = ['user', 'role', 'warehouse', 'account', 'host', 'dbname', 'project', 'dataset'];

/** The model, what it reads, and what the ephemeral models among those read in turn. */
const WITH_ANCESTORS = `from (${MEMBERS}) where unique_id in (
  with recursive needed as (
    select $uniqueId::varchar as id
    union
    select parent_id from needed
    join store.edges e on e.content_id = $contentId and child_id = id
    join (${MEMBERS}) child on child.unique_id = id
    where id = $uniqueId or child.materialized = 'ephemeral'
  )
  from needed
)`;

const macrosOf = rememberedByContent(({ db }, contentId: number) =>
  db.list<Node>(
    NODE,
    'from store.definitions semi join (from store.macros where content_id = $contentId) using (definition_id)',
    { contentId },
  ),
);

const isSet = (value: unknown) =>
  value !== null && value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0);

/** The names that its `config()` calls set, as arguments or as the keys of a dictionary. */
function configuredIn(code: string): unknown[] {
  const nodes = allIn(readTemplate(code).statements);
  return nodes.flatMap((call) => {
    if (call.type !== 'call' || dottedName(call.callee) !== 'config') return [];
    const [dictionary = call.spreadNamed] = call.positional;
    // One that is passed by name was written elsewhere in the file.
    const written = dictionary ? (dictionary.type === 'dict' ? dictionary.parts : nodes) : [];
    return [...call.named.keys(), ...written.flatMap((key) => (key.type === 'constant' ? key.value : []))];
  });
}

/** The manifest holds the merged config. What the file sets itself is left to the file, but `meta` has keys from elsewhere too. */
function settingsOf({ config, code }: Node, read: string[] = []): JsonObject {
  const own = configuredIn(code);
  const inFile = (key: string) =>
    key !== 'meta' && (own.includes(key) || own.includes(key.replace('-', '_')));
  const hooks = (key: string) =>
    [config[key] ?? config[key.replace('-', '_')] ?? []].flat().map((hook) => {
      const { sql = hook, transaction } = asObject(hook);
      return transaction === false ? { sql, transaction } : sql;
    });
  const settings = [
    ...[...CARRIED, ...read].map((key) => [key, config[key]] as const),
    ['on_schema_change', config.on_schema_change === 'ignore' ? null : config.on_schema_change] as const,
    ...['pre-hook', 'post-hook'].map((key) => [key, hooks(key)] as const),
  ];
  return Object.fromEntries(
    settings.filter(([key, value]) => isSet(value) && !inFile(key)).map(([key, value]) => [`+${key}`, value]),
  );
}

/** The settings that some Jinja reads by name. */
const settingsReadIn = (codes: string, { config }: Node) =>
  [...codes.matchAll(/\bconfig(?:\.(?:get|require)\(\s*["']|\[\s*["']|\.)(\w+)/g)]
    .map(([, key = '']) => key)
    .filter((key) => Object.hasOwn(config, key) && !/hook$|^(docs|contract)$/.test(key));

/** The first few names that a function is called with. */
function namesGivenTo(call: RegExp, codes: string): string {
  const names = [...new Set([...codes.matchAll(call)].map(([, name]) => `\`${name}\``))];
  return `${names.slice(0, 8).join(', ')}${names.length > 8 ? ' and the rest' : ''}`;
}

const isEphemeral = ({ config }: Node) => config.materialized === 'ephemeral';

/** A version's alias comes from no config. */
const withAlias = (node: Node): Node => ({
  ...node,
  config: { ...node.config, alias: node.config.alias ?? (node.alias === node.name ? null : node.alias) },
});

function standIn(node: Node): Node {
  const columns =
    node.columns.map((name) => `null as ${quoteName(name.replace(/[{}]/g, ''))}`).join(',\n  ') || '1 as id';
  const { alias, database } = node;
  return {
    ...node,
    code: `-- Stands in for this ${node.type}. Its row is made up.\nselect\n  ${columns}\n`,
    config: {
      materialized: isEphemeral(node) ? 'ephemeral' : null,
      alias: alias === node.name ? null : alias,
      database: node.config.database && database,
    },
  };
}

function sourcesYaml(sources: Node[]): string {
  const listed = [...groupBy(sources, ({ sourceName }) => sourceName)].map(([name, tables]) => ({
    name,
    database: tables[0]?.database ?? undefined,
    schema: tables[0]?.schema,
    tables: tables.map(({ name, alias, quoting }) => ({
      name,
      identifier: alias === name ? undefined : alias,
      quoting: quoting ?? undefined,
    })),
  }));
  return stringify({ sources: listed }, { version: '1.1' });
}

const schemaMacro = (nodes: Node[]) => `{# Gives each model the schema that the manifest records. #}
{% macro generate_schema_name(custom_schema_name, node) %}
  {{ ${JSON.stringify(Object.fromEntries(nodes.map(({ name, schema }) => [name, schema ?? ''])))}.get(node.name, target.schema) }}
{% endmacro %}
`;

export async function openModel(library: Library, runId: string, uniqueId: string): Promise<OpenedModel> {
  const { db } = library;
  const contentId = await contentOf(library, runId);
  const given = { contentId, uniqueId, runId };
  const text = z.string().nullable();
  const [nodes, macros, rootPackage, run, manifest] = await Promise.all([
    db.list<Node>(`${NODE} order by unique_id`, WITH_ANCESTORS, given),
    macrosOf(library, contentId),
    rootPackageOf(db, contentId),
    db.row(
      z.object({ target: text, adapter: text, vars: text, schema: text, database: text }),
      `select target, adapter, vars, usual.* from store.runs, (
        select mode(schema) filter (config->>'schema' is null) as schema, mode(database) filter (config->>'database' is null) as database
        from (${MEMBERS}) where resource_type = 'model'
      ) usual where run_id = $runId`,
      given,
    ),
    nearestArtifact(library.db, runId, 'manifest'),
  ]);
  const model = nodes.find(({ id }) => id === uniqueId);
  if (model?.type !== 'model')
    throw new Refusal(
      `The manifest of run ${shortId(runId)} has no model ${uniqueId}. The lab opens only models.`,
    );
  if (model.language === 'python' || !model.code)
    throw new Refusal(
      `${model.name} ${model.code ? 'is a Python model, which has no Jinja' : 'has no code in this manifest'}. Open another model.`,
    );

  const root = rootPackage ?? model.package;
  const target = {
    name: run?.target ?? 'dev',
    type: run?.adapter ?? 'duckdb',
    database: run?.database ?? model.database,
    schema: run?.schema ?? model.schema ?? 'main',
  };
  const pathOf = (node: Node, folder: string, name: string) =>
    posix.join(
      node.package === root ? '' : `dbt_packages/${node.package}`,
      folder,
      ...posix
        .normalize(node.path)
        .split('/')
        .slice(1, -1)
        .filter((step) => step !== '..'),
      name,
    );
  const sources = nodes.filter(({ type }) => type === 'source');
  const parents = nodes.filter(
    (node) =>
      (node.name !== model.name || node.package !== model.package) &&
      /^(model|seed|snapshot)$/.test(node.type),
  );
  // An ephemeral model's SQL becomes a part of this one's.
  const isInlined = (node: Node) => isEphemeral(node) && node.code !== '';
  const rendered = [model, ...parents.filter(isInlined)].map(withAlias);
  const standIns = parents.filter((node) => !isInlined(node)).map(standIn);
  const models = [...rendered, ...standIns];
  const written = rendered.flatMap((node) => [
    node.code,
    ...Object.values(settingsOf(node))
      .flat()
      .map((value) => String(asObject(value).sql ?? value)),
  ]);
  const packages = [...new Set([...rendered.map((node) => node.package), root])];
  const needed = neededMacros(written, macros, packages, target.type);
  const codes = [...written, ...needed.map(({ code }) => code)].join('\n');
  const quotingOf = ({ relation, database, schema, alias }: Node) =>
    relation === null
      ? undefined
      : recordedQuoting(relation, { database, schema, identifier: alias }, target.type);
  const quoting = models.map(quotingOf).find(Boolean);
  const misnamed = [...models, ...sources].filter((node) => quotingOf(node) === null);

  const files: Record<string, string> = {};
  const settings: JsonObject = Object.create(null);
  for (const node of models) {
    const path = pathOf(node, 'models', `${node.name}.sql`);
    files[path] = withoutCrlf(node.code);
    const own = settingsOf(node, rendered.includes(node) ? settingsReadIn(codes, node) : []);
    if (!isSet(own)) continue;
    let level = settings;
    for (const step of [
      node.package,
      ...path.replace(/^(dbt_packages\/\w+\/)?models\/|\.sql$/g, '').split('/'),
    ])
      level = level[step] ??= Object.create(null);
    Object.assign(level, own);
  }
  for (const [path, inFile] of groupBy(needed, (macro) =>
    pathOf(
      macro,
      'macros',
      `${posix.parse(macro.path.replace(new RegExp(`${JINJA_ENDING}$`), '')).name || macro.name}.sql`,
    ),
  ))
    files[path] = `${inFile
      .map(({ code }) => withoutCrlf(code).trim())
      .sort()
      .join('\n\n')}\n`;
  if (
    models.some(({ schema, config }) => schema !== target.schema || config.schema) &&
    !needed.some(({ name }) => name === 'generate_schema_name')
  )
    files['macros/recorded_schemas.sql'] = schemaMacro(models);
  if (sources.length > 0) files['models/sources.yml'] = sourcesYaml(sources);
  files[PROJECT_FILE] = stringify(
    { name: root, quoting: isSet(quoting) ? quoting : undefined, vars: {}, models: settings },
    { version: '1.1', lineWidth: 0 },
  );
  files[DATA_FILE] =
    '-- An archive holds no rows. Create here the tables that the sources and run_query read.\n';

  const vars = namesGivenTo(/\bvar\(\s*["']([\w:.-]+)/g, codes);
  const environment = namesGivenTo(/\benv_var\(\s*["'](\w+)/g, codes);
  const unrecorded =
    target.type === 'duckdb' ? [] : PROFILE_FIELDS.filter((field) => codes.includes(`target.${field}`));
  const more = Object.fromEntries(unrecorded.map((field) => [field, `unknown_${field}`]));
  const rivals = rivalPackages(needed, macros, target.type, root);
  const notes = [
    unrecorded.length > 0 &&
      `No artifact records the target's ${unrecorded.join(' or ')}. Set it under Target.`,
    manifest?.runId !== runId &&
      "This run has no manifest, so the code is that of its project's nearest one.",
    standIns.length > 0 &&
      `The tables and views that it refs are stand-ins with a made-up row, which \`run --select +${model.name}\` builds.`,
    rivals.length > 0 &&
      `The lab dispatches in dbt's default order. A \`dispatch\` setting can have made dbt use the macros of \`${rivals.join('` or `')}\`.`,
    ...misnamed.map(
      ({ name, relation }) =>
        `dbt wrote \`${name}\` as \`${relation}\`. The lab writes its database, schema and name instead.`,
    ),
    /\b(?:invocation_id|run_started_at)\b|\.(?:now|utcnow|today)\(/.test(codes) &&
      "`invocation_id`, `run_started_at` and the clock are the lab's, not the run's.",
    model.config.materialized === 'incremental' &&
      '`is_incremental()` is false until a run in the lab has built the table.',
    vars !== '' && `A manifest holds no project vars. Set ${vars} in \`${PROJECT_FILE}\`.`,
    environment !== '' &&
      `The lab lacks the run's environment and \`.env\`. Give \`env_var\` the value of ${environment} as its default.`,
    model.version !== null &&
      `This is version ${model.version}. The lab has no versions: \`model.version\` is undefined, \`this\` lacks the version in the parse, and no \`latest_version_pointer\` is built.`,
    `Jinja runs as in dbt ${DBT_VERSION}${target.type === 'duckdb' ? '' : ` for ${target.type}, and SQL on DuckDB`}. The target's schema is inferred.`,
  ];
  const lab = JinjaLab.parse({
    files,
    command: 'compile',
    select: model.name,
    vars: run?.vars === '{}' ? '' : (run?.vars ?? ''),
    target: { ...target, more },
  });
  return { lab, notes: notes.filter((note) => note !== false) };
}
