import type { Execution, Flips, Slowdown } from '../../shared/contract/catalog.ts';
import { formatSeconds, formatStart } from '../../shared/words.ts';

/** The node's own start if the run recorded it, and otherwise the run's. */
export const startOf = (execution: Execution): string =>
  formatStart({ ...execution, startedAt: execution.nodeStartedAt ?? execution.startedAt });

export const slowdownWords = ({ recent, usual, recentRuns, usualRuns }: Slowdown): string =>
  `${formatSeconds(recent)} in its last ${recentRuns} good runs, ${formatSeconds(usual)} in the ${usualRuns} before`;

export const flipWords = ({ flips, runs }: Flips): string =>
  `changed its verdict ${flips} times in ${runs} runs`;
