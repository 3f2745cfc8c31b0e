// What was done to each node's definition between two runs.

import type { NodeAspect, NodeChange } from '../../../../shared/contract/compare.ts';
import { reach } from '../../../../shared/graph.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { shownName } from '../../../../shared/node-names.ts';
import type { Queries } from '../../duckdb/database.ts';
import type { Difference } from './compare-runs.ts';
import { macroCalls, type RunPair } from './manifests.ts';
import { propertyDifferences } from './properties.ts';

export interface TextPair {
  aspect: NodeAspect;
  name: string;
  before: string;
  after: string;
}

export interface Edit {
  /** Null if only its compiled SQL differs. */
  how: NodeChange['how'];
  texts: TextPair[];
}

const ASPECT_ORDER: NodeAspect[] = ['code', 'file', 'macro', 'config', 'properties', 'calls', 'compiled'];

/** For each macro among the differences, the nodes that call it, directly or not. */
async function callsOf(db: Queries, runId: string, differences: Difference[]) {
  const macros = differences.filter(({ aspect }) => aspect === 'macro');
  if (macros.length === 0) return [];
  const calls = [...(await macroCalls(db, runId))].flatMap(([caller, own]) =>
    own.map((macro) => ({ caller, macro })),
  );
  const byMacro = groupBy(calls, ({ macro }) => macro);
  const callers = (macro: string) => (byMacro.get(macro) ?? []).map(({ caller }) => caller);
  return macros.flatMap(({ node: macro, name, before, after }) =>
    [...reach([macro ?? ''], callers)]
      .filter((node) => !node.startsWith('macro.'))
      .map((node) => ({ node, name, before, after, aspect: 'calls' as const })),
  );
}

/** Its own queries run while the differences are still being found. */
export async function editsBetween(
  db: Queries,
  runs: RunPair,
  finding: Promise<Difference[]>,
): Promise<Map<string, Edit>> {
  const [differences, properties, calls, disabled] = await Promise.all([
    finding,
    propertyDifferences(db, runs),
    finding.then((found) => callsOf(db, runs.after, found)),
    db.list<string>(
      "run_id || ' ' || unique_id",
      `from (select run_id, unique_id from store.run_disabled union all select run_id, unique_id from store.run_nodes where not enabled)
      where run_id in ($before, $after)`,
      runs,
    ),
  ]);
  const listed = new Set(disabled);
  const isDisabled = (runId: string, node: string) => listed.has(`${runId} ${node}`);
  const all: (TextPair & { node: string | null; how?: Difference['how'] })[] = [
    ...differences.map((own) =>
      own.aspect === 'code' && own.node?.startsWith('seed.') ? { ...own, aspect: 'file' as const } : own,
    ),
    ...properties.map((pair) => ({ ...pair, aspect: 'properties' as const, name: shownName(pair.node) })),
    ...calls,
  ].sort((a, b) => ASPECT_ORDER.indexOf(a.aspect) - ASPECT_ORDER.indexOf(b.aspect));

  const edits = new Map<string, Edit>();
  for (const [node, texts] of groupBy(all, (text) => text.node)) {
    const [first] = texts;
    if (node === null || !first) continue;
    // A source, say, has no code to show when it comes or goes.
    const code = first.before === first.after ? [] : [first];
    if (first.how === 'added')
      edits.set(node, { how: isDisabled(runs.before, node) ? 'enabled' : 'added', texts: code });
    else if (first.how === 'removed')
      edits.set(node, { how: isDisabled(runs.after, node) ? 'disabled' : 'removed', texts: code });
    else edits.set(node, { how: first.aspect === 'compiled' ? null : 'changed', texts });
  }
  return edits;
}
