const SIGNATURE = `"arguments": [{"name": "varchar", "data_type": "varchar", "default_value": "varchar"}],
      "returns": {"data_type": "varchar"}`;

/** Without descriptions and labels, and without what only some versions of dbt write down. */
const SEMANTICS = `{"model": "varchar", "primary_entity": "varchar", "defaults": "json",
      "entities": [{"name": "varchar", "type": "varchar", "expr": "varchar"}],
      "dimensions": [{"name": "varchar", "type": "varchar", "expr": "varchar", "type_params": "json"}],
      "query_params": "json", "exports": [{"name": "varchar",
        "config": {"export_as": "varchar", "schema_name": "varchar", "alias": "varchar"}}]}`;

/** For a definition: what YAML states beside the code and the config, and which changes what dbt builds or checks. */
export const DECLARED = `json_object(
    'arguments', facts->'test_metadata'->'kwargs', 'external', details->'external',
    'column_constraints', facts->'$.columns[*].constraints',
    'contract_columns', if(json_exists(facts, 'contract_enforced'),
      from_json(columns, '[{"name": "varchar", "type": "varchar"}]'), null),
    'function', if(resource_type = 'function',
      from_json(facts, '{${SIGNATURE}, "overloads": [{${SIGNATURE}}], "overload_bodies": "json"}'), null),
    'semantics', if(resource_type in ('semantic_model', 'saved_query'), from_json(facts, '${SEMANTICS}'), null),
    ${[
      'given',
      'expect',
      'overrides',
      'constraints',
      'freshness',
      'loaded_at_field',
      'latest_version',
      'type_params',
      'filter',
      'measures',
      'time_spine',
    ]
      .map((key) => `'${key}', facts->'${key}'`)
      .join(', ')})`;
