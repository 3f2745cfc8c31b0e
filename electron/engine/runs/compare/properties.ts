// What YAML and a node's place say of it, beyond its code and config.

import * as z from 'zod';
import { asList, asObject, type JsonObject } from '../../artifacts/lenient.ts';
import type { Queries } from '../../duckdb/database.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import { comparableConfigs } from './configs.ts';
import { type RunPair, UNSHARED_DEFINITIONS } from './manifests.ts';
import { settingsText, settingsTexts, spelledOut } from './settings.ts';

/** These follow from other nodes, are compared as code or relation, or only say which YAML file describes this one. */
const DERIVED = ['primary_key', 'patch_path', 'file_key_name', 'attached_node', 'overload_bodies', 'quoting'];

/** Lists of named things become mappings, so that each line of a diff says which one it is about. */
function byName(value: unknown): unknown {
  if (value === null || typeof value !== 'object') return value === '' ? null : value;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, byName(item)]));
  const named = new Map(
    value
      .map(asObject)
      .map(({ name, ...rest }) => [name, settingsText(byName(rest)) ? byName(rest) : 'declared']),
  );
  const isMapping =
    named.size === value.length && [...named.keys()].every((name) => typeof name === 'string');
  return isMapping ? Object.fromEntries(named) : value.map(byName);
}

/** What a unit test is given or expects. */
function withExactRows(fixture: unknown): JsonObject {
  const { rows, ...rest } = asObject(fixture);
  return { ...rest, rows: Array.isArray(rows) ? rows.map(spelledOut) : rows };
}

function propertiesOf({ facts, config, columns, ...others }: JsonObject): unknown {
  const { columns: columnFacts, ...rest } = asObject(facts);
  if (rest.given) rest.given = asList(rest.given).map(withExactRows);
  if (rest.expect) rest.expect = withExactRows(rest.expect);
  // dbt copies some configs, such as tags, to the top of the node. A test's config may list a tag twice.
  const distinct = (value: unknown) =>
    settingsText(Array.isArray(value) ? [...new Set(value)].sort() : value);
  const own = Object.entries(rest).filter(
    ([key, value]) => !DERIVED.includes(key) && distinct(value) !== distinct(asObject(config)[key]),
  );
  // dbt builds the table in its contract's order.
  const order = rest.contract_enforced
    ? asList(columns)
        .map((column) => asObject(column).name)
        .join(', ')
    : null;
  return byName({ column_order: order, ...others, ...Object.fromEntries(own), columns, column: columnFacts });
}

const Side = jsonOf(z.record(z.string(), z.unknown()));

export async function propertyDifferences(db: Queries, runs: RunPair) {
  const pairs = await db.rows(
    z.object({ node: z.string(), before: Side, after: Side }),
    `with ${UNSHARED_DEFINITIONS},
    read as (
      select run_id, child_id as unique_id, list(parent_id order by parent_id) as parents
      from edges where run_id in ($before, $after) and starts_with(child_id, 'exposure.') group by all
    ),
    sides as (
      select run_id, unique_id, to_json({
        description: description, fqn: array_to_string(details->>'$.fqn[*]', '.'), external: details->'external',
        owner: details->'owner', depends_on: parents, columns: columns, facts: facts, config: config
      }) as side
      from (from unshared union select definition_id, run_id from store.run_nodes where run_id in ($before, $after) and resource_type = 'exposure')
      join store.definitions using (definition_id) left join read using (run_id, unique_id)
      where resource_type <> 'macro' and enabled
    )
    select unique_id as node, old.side as before, now.side as after
    from sides old join sides now using (unique_id) where old.run_id = $before and now.run_id = $after`,
    runs,
  );
  return pairs
    .map(({ node, before, after }) => {
      const [old, now] = comparableConfigs(node, asObject(before.config), asObject(after.config));
      return {
        node,
        ...settingsTexts(propertiesOf({ ...before, config: old }), propertiesOf({ ...after, config: now })),
      };
    })
    .filter(({ before, after }) => before !== after);
}
