import { hash } from 'node:crypto';
import { type ArtifactFacts, type ArtifactOutput, contentId, digestOf, stageText } from './artifact.ts';
import { asObject, asText, asTexts, type JsonObject } from './lenient.ts';

const SECTIONS = {
  nodes: 'model',
  sources: 'source',
  exposures: 'exposure',
  metrics: 'metric',
  semantic_models: 'semantic_model',
  saved_queries: 'saved_query',
  unit_tests: 'unit_test',
  functions: 'function',
};

const forwardSlashes = (path: unknown) => asText(path)?.replaceAll('\\', '/') ?? null;

/** Early dbt 2.0 previews write this in place of a node's code. */
const PLACEHOLDER = '--placeholder--';

function definitionOf(uniqueId: string, node: JsonObject, defaultType: string) {
  const config = asObject(node.config);
  // dbt 1.3 renamed `raw_sql`.
  const rawCode = asText(node.raw_code ?? node.raw_sql ?? node.macro_sql);
  return {
    unique_id: uniqueId,
    resource_type: asText(node.resource_type) ?? defaultType,
    name: asText(node.name) ?? uniqueId,
    enabled: config.enabled !== false,
    package: asText(node.package_name),
    path: forwardSlashes(node.original_file_path),
    database: asText(node.database),
    schema: asText(node.schema),
    alias: asText(node.alias ?? node.identifier),
    relation: asText(node.relation_name),
    materialized: asText(config.materialized),
    language: asText(node.language),
    description: asText(node.description),
    checksum: asText(asObject(node.checksum).checksum),
    raw_code: rawCode === PLACEHOLDER ? null : rawCode,
    config,
    columns: Object.entries(asObject(node.columns)).map(([name, value]) => {
      const column = asObject(value);
      return { name, type: asText(column.data_type), description: asText(column.description) };
    }),
    details: {
      inner_path: forwardSlashes(node.path),
      fqn: node.fqn,
      source_name: node.source_name,
      external: node.external ?? undefined,
      owner: node.owner,
      macros: asObject(node.depends_on).macros,
    },
  };
}

/** Before 1.6 a manifest has only the MD5 of its project's name. */
function projectName(manifest: JsonObject): string | null {
  const metadata = asObject(manifest.metadata);
  if (asText(metadata.project_name)) return asText(metadata.project_name);
  const ids = [manifest.nodes, manifest.sources, manifest.macros].flatMap((section) =>
    Object.keys(asObject(section)),
  );
  const packages = new Set(ids.map((id) => id.split('.')[1] ?? ''));
  return [...packages].find((name) => hash('md5', name) === metadata.project_id) ?? null;
}

function stageDefinition(definition: object, { rows, masker }: ArtifactOutput): string {
  const json = masker.json(definition);
  const definitionId = contentId(json);
  if (rows.isNew(definitionId))
    rows.addJson('definitions', `{"definition_id":"${definitionId}",${json.slice(1)}`);
  return definitionId;
}

export function readManifest(manifest: JsonObject, output: ArtifactOutput): ArtifactFacts {
  const { part, rows } = output;
  const contents: string[] = [];
  const claims: string[] = [];
  let compiledNodes = 0;

  for (const [section, defaultType] of Object.entries(SECTIONS)) {
    for (const [uniqueId, value] of Object.entries(asObject(manifest[section]))) {
      const node = asObject(value);
      const definition = definitionOf(uniqueId, node, defaultType);
      const definitionId = stageDefinition(definition, output);
      const compiledId = stageText(asText(node.compiled_code ?? node.compiled_sql), output);
      const runPath = forwardSlashes(node.build_path);
      rows.add('members', {
        part,
        unique_id: uniqueId,
        definition_id: definitionId,
        compiled_id: compiledId,
        run_path: runPath,
      });

      contents.push(`${definitionId} ${compiledId} ${runPath}`);
      // dbt writes the manifest after parsing and again at the end, so only the code has to agree.
      claims.push(`${uniqueId} ${definition.checksum} ${definition.raw_code}`);
      if (compiledId) compiledNodes++;
    }
  }
  for (const [uniqueId, macro] of Object.entries(asObject(manifest.macros))) {
    const definitionId = stageDefinition(definitionOf(uniqueId, asObject(macro), 'macro'), output);
    rows.add('macros', { part, definition_id: definitionId });
    contents.push(definitionId);
  }
  for (const [child, parents] of Object.entries(asObject(manifest.parent_map))) {
    for (const parent of new Set(asTexts(parents))) {
      rows.add('edges', { part, parent_id: parent, child_id: child });
      contents.push(`${parent} ${child}`);
    }
  }
  return {
    digest: digestOf(contents),
    claim: digestOf(claims),
    weight: compiledNodes,
    project: projectName(manifest),
    adapter: asText(asObject(manifest.metadata).adapter_type),
  };
}
