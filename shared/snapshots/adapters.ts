export const ADAPTERS = { snowflake: 'Snowflake', postgres: 'PostgreSQL', duckdb: 'DuckDB' } as const;
export type KnownAdapter = keyof typeof ADAPTERS;

export const isKnownAdapter = (adapter: string): adapter is KnownAdapter => Object.hasOwn(ADAPTERS, adapter);
