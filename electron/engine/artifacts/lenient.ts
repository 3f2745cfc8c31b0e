// dbt's files are read field by field: a missing or oddly typed value is unknown, never an error.

export type JsonObject = Record<string, unknown>;

export const asObject = (value: unknown): JsonObject =>
  value !== null && typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject) : {};

export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asText = (value: unknown): string | null =>
  typeof value === 'string' && value !== '' ? value : null;

export const asTexts = (value: unknown): string[] => asList(value).filter((item) => typeof item === 'string');

export const asNumber = (value: unknown): number | null =>
  typeof value === 'number' && Number.isFinite(value) ? value : null;
