import { asList, asObject, type JsonObject } from './lenient.ts';

/** Kept as dbt wrote them, since a null in a user's own values means something. */
const VERBATIM = [
  'tags',
  'meta',
  'group',
  'access',
  'deprecation_date',
  'version',
  'latest_version',
  'primary_key',
  // Tests and unit tests
  'test_metadata',
  'column_name',
  'attached_node',
  'file_key_name',
  'model',
  'given',
  'expect',
  // Sources
  'source_description',
  'source_meta',
  'loader',
  'loaded_at_field',
  'loaded_at_query',
  // Exposures and metrics. Before dbt 1.6 a metric was a calculation on one model.
  'label',
  'type',
  'maturity',
  'url',
  'calculation_method',
  'expression',
  'sql',
  'timestamp',
  'time_grains',
  'time_granularity',
  'primary_entity',
];

/** Structures that dbt fills with unset fields. */
const PRUNED = [
  'constraints',
  'freshness',
  'quoting',
  'overrides',
  'type_params',
  'filter',
  'filters',
  'time_spine',
  'node_relation',
  'defaults',
  'entities',
  'measures',
  'dimensions',
  'query_params',
  'exports',
  'arguments',
  'returns',
];

/** Where a part of the semantic layer was written; it shifts with any edit of the file. */
const FILE_POSITION = 'metadata';

function isEmpty(value: unknown): boolean {
  if (typeof value !== 'object') return value === undefined || value === '';
  for (const _ in value) return false;
  return true;
}

function pruned(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(pruned).filter((item) => !isEmpty(item));
  if (value === null || typeof value !== 'object') return value;
  const kept: JsonObject = {};
  for (const [key, item] of Object.entries(value)) if (key !== FILE_POSITION) keep(kept, key, pruned(item));
  return kept;
}

function keep(facts: JsonObject, key: string, value: unknown): void {
  if (!isEmpty(value)) facts[key] = value;
}

function columnFacts(columns: JsonObject): JsonObject[] {
  const found = [];
  for (const name in columns) {
    const column = asObject(columns[name]);
    // Since dbt 1.10 a column's tags and meta belong under its config.
    const config = asObject(column.config);
    const facts: JsonObject = {};
    keep(facts, 'tags', isEmpty(column.tags) ? config.tags : column.tags);
    keep(facts, 'meta', isEmpty(column.meta) ? config.meta : column.meta);
    if (!isEmpty(column.constraints)) keep(facts, 'constraints', pruned(column.constraints));
    keep(facts, 'granularity', column.granularity);
    // How dbt-external-tables reads a source's column.
    keep(facts, 'expression', column.expression);
    keep(facts, 'alias', column.alias);
    keep(facts, 'quote', column.quote);
    if (!isEmpty(facts)) found.push({ name, ...facts });
  }
  return found;
}

/** A function's overloads have files of their own, and are no nodes. Only a run that selects it compiles them. */
function keepOverloads(facts: JsonObject, overloads: JsonObject[]): void {
  keep(
    facts,
    'overloads',
    pruned(overloads.map(({ raw_body: _, compiled_body: __, ...signature }) => signature)),
  );
  keep(
    facts,
    'overload_bodies',
    overloads.map(({ defined_in, raw_body }) => ({ name: String(defined_in), code: String(raw_body ?? '') })),
  );
}

/** What the catalog shows of a node, beyond its definition, under dbt's own names. Empty values are left out. */
export function catalogFactsOf(node: JsonObject): JsonObject {
  const facts: JsonObject = {};
  for (const key of VERBATIM) keep(facts, key, node[key]);
  for (const key of PRUNED) if (!isEmpty(node[key])) keep(facts, key, pruned(node[key]));
  if (node.overloads) keepOverloads(facts, asList(node.overloads).map(asObject));
  keep(facts, 'columns', columnFacts(asObject(node.columns)));
  if (asObject(node.contract).enforced === true) facts.contract_enforced = true;
  if (typeof node.patch_path === 'string')
    facts.patch_path = node.patch_path.replace(/^\w+:\/\//, '').replaceAll('\\', '/');
  return facts;
}
