import { totalmem } from 'node:os';

export interface ScratchLimits {
  /** For the whole process, so it includes what DuckDB does not count, such as one huge string. */
  memoryBytes: number;
  /** For one piece of work, unless that asks for another limit. */
  seconds: number;
}

export const DEFAULT_LIMITS: ScratchLimits = {
  memoryBytes: Math.min(totalmem() / 2, 8 * 2 ** 30),
  seconds: 30,
};
