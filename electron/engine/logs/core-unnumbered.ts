// `compile`, `show`, `docs generate` and `clone` print no numbered lines, so only debug lines tell how a node ended.

import { ONLY_COMPILING } from '../../../shared/statuses.ts';
import type { LoggedResult } from './node-book.ts';

/** What a node's own thread logged before it finished the node. */
export interface NodeTrace {
  error: string | null;
  /** An ephemeral model is compiled and never executed, and has no result. */
  executed: boolean;
  wroteRunSql: boolean;
}

export function unnumberedOutcome(
  command: string | null,
  { error, executed, wroteRunSql }: NodeTrace,
): Pick<LoggedResult, 'status' | 'message'> | undefined {
  const isClone = command === 'clone';
  if (!isClone && !ONLY_COMPILING.includes(command ?? '')) return undefined;
  if (error !== null) return { status: 'error', message: error };
  // dbt's own word for a clone that found its table.
  return executed ? { status: 'success', message: isClone && !wroteRunSql ? 'No-op' : null } : undefined;
}
