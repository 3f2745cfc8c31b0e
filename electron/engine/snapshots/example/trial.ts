// Example rows are a guess at what the config's expressions need. A wrong guess must not pass for dbt's failure.

import { isRefusal, messageOf, Refusal } from '../../../../shared/errors.ts';
import { configProblem, rulesOf } from '../../../../shared/snapshots/config.ts';
import { slipIn } from '../../../../shared/snapshots/config-slips.ts';
import { plainColumn } from '../../../../shared/snapshots/expression.ts';
import type { PitfallId } from '../../../../shared/snapshots/pitfalls.ts';
import type { FrameSummary } from '../../../../shared/snapshots/report.ts';
import type { Scenario } from '../../../../shared/snapshots/scenario.ts';

/** These fail a run whatever its rows, so the example is right to show them. */
const OF_THE_CONFIG: (PitfallId | null)[] = ['fails-after-first-run', 'missing-meta-columns'];

const OF_THE_ROWS: Partial<Record<PitfallId, string>> = {
  'duplicate-key': 'Several made-up rows get the same key.',
  'null-key': 'The made-up rows get NULL for a key.',
  'null-updated-at': 'The made-up rows get NULL for a time.',
};

/** By then every made-up key has come in. */
const FRAMES_TRIED = [0, 1];

function misfitIn({ failure, strikes }: FrameSummary): string | undefined {
  if (failure && !OF_THE_CONFIG.includes(failure.pitfall)) return failure.message;
  return strikes.map(({ pitfall }) => OF_THE_ROWS[pitfall]).find(Boolean);
}

/** Throws a `Refusal` if the rows do not suit the config. */
export async function tryExample(
  { config, adapter }: Scenario,
  summaryOf: (frame: number) => Promise<FrameSummary>,
): Promise<void> {
  const rules = rulesOf(config);
  const expressions = [rules.key, rules.updatedAt ?? []].flat().filter((sql) => !plainColumn(sql));
  if (expressions.length === 0 || configProblem(config) || slipIn(rules, adapter)) return;
  for (const frame of FRAMES_TRIED) {
    const misfit = await summaryOf(frame).then(misfitIn, (error) => {
      if (!isRefusal(error)) throw error;
      return messageOf(error);
    });
    if (misfit)
      throw new Refusal(
        `Runback could not make up rows that suit ${expressions.join(' and ')}. That says nothing about the real run. (${misfit})`,
      );
  }
}
