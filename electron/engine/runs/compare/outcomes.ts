import type { CompareGroup, Outcome } from '../../../../shared/contract/compare.ts';
import { isUniqueId } from '../../../../shared/node-names.ts';
import { COMPILED } from '../../../../shared/resource-types.ts';
import { labelsOf, STATUS } from '../../catalog/outcomes.ts';
import type { Library } from '../../library/library.ts';

const NOTABLE_RATIO = 1.5;
const NOTABLE_SECONDS = 0.5;

/** What the run did with each node that it ran, by unique id where the project's manifest tells it. */
export async function outcomesOf(library: Library, runId: string): Promise<Map<string, Outcome>> {
  const results = await library.db.list<[string, string, number | null]>(
    'json_array(node, status, duration_s) order by seq',
    `from (
      select node, seq, ${STATUS} as status, r.duration_s
      from store.run_results r join store.runs using (run_id) where run_id = $runId
    ) where status <> '${COMPILED}'`,
    { runId },
  );
  const labels = results.every(([node]) => isUniqueId(node)) ? [] : await labelsOf(library, runId);
  const ids = new Map(labels.map(({ label, uniqueId }) => [label, uniqueId]));
  return new Map(results.map(([node, status, durationS]) => [ids.get(node) ?? node, { status, durationS }]));
}

export function outcomeGroup(before?: Outcome, after?: Outcome): CompareGroup | undefined {
  if (!before || !after) return before || after ? 'selection' : undefined;
  if (before.status !== after.status) return 'status';
  if (before.durationS === null || after.durationS === null) return undefined;
  const [short, long] = [
    Math.min(before.durationS, after.durationS),
    Math.max(before.durationS, after.durationS),
  ];
  return long >= short * NOTABLE_RATIO && long - short >= NOTABLE_SECONDS ? 'duration' : undefined;
}
