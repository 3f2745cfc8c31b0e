/** For a definition: what YAML states beside the code and the config, and which changes what dbt builds or checks. */
export const DECLARED = `json_object(
    'arguments', facts->'test_metadata'->'kwargs', 'external', details->'external',
    'column_constraints', facts->'$.columns[*].constraints',
    'contract_columns', if(json_exists(facts, 'contract_enforced'),
      from_json(columns, '[{"name": "varchar", "type": "varchar"}]'), null),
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
    ]
      .map((key) => `'${key}', facts->'${key}'`)
      .join(', ')})`;
