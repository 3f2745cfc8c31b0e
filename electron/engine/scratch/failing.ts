/** What a sandbox throws where a query reaches SQL from `failing`. */
export class Failure extends Error {}

/**
 * SQL of a type that fails with a message, itself SQL. It is a cast that cannot succeed rather than DuckDB's error(),
 * which counts as volatile: no window could partition by it, no alias reuse it, and no filter run before it.
 */
export const failing = (message: string, type: string): string =>
  `('⟦' || ${message} || '⟧')::INTEGER::VARCHAR::${type}`;

export function failureIn(message: string): Failure | undefined {
  const [, text] = /⟦(.*)⟧'/s.exec(message.split('\n\nLINE')[0] ?? '') ?? [];
  return text === undefined ? undefined : new Failure(text);
}
