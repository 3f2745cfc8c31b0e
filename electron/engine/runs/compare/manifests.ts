// What differs between the manifests of two runs.

import * as z from 'zod';
import { reach } from '../../../../shared/graph.ts';
import { shownName } from '../../../../shared/node-names.ts';
import type { Queries } from '../../duckdb/database.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import type { Difference } from './compare-runs.ts';
import { configTexts } from './configs.ts';
import { withoutCrlf } from './line-ends.ts';
import { CODE_WITH_OVERLOADS, ownCode } from './own-code.ts';

const text = z.string().nullable();
const Side = z.object({
  code: text,
  checksum: text,
  config: z.record(z.string(), z.unknown()).nullable(),
  relation: text,
});
const Pair = z.object({
  node: z.string(),
  name: z.string(),
  before: jsonOf(Side.nullable()),
  after: jsonOf(Side.nullable()),
});

type Unscoped = Omit<Difference, 'scope'>;
export type RunPair = { before: string; after: string };

/** CTEs that end in `unshared`: the definitions that only one of two runs has. */
export const UNSHARED_DEFINITIONS = `held as (
      select run_id, definition_id from store.run_contents
      join (select content_id, definition_id from store.members union all from store.macros) using (content_id)
      where run_id in ($before, $after) and kind = 'manifest' and $before <> $after
    ),
    unshared as (select definition_id, any_value(run_id) as run_id from held group by all having count(distinct run_id) = 1)`;

async function definitionDifferences(db: Queries, runs: RunPair): Promise<Unscoped[]> {
  const pairs = await db.rows(
    Pair,
    `with ${UNSHARED_DEFINITIONS},
    sides as (
      select run_id, unique_id, name, to_json({
        code: ${CODE_WITH_OVERLOADS}, checksum: checksum, config: config, relation: relation
      }) as side
      -- A full parse leaves a disabled model's tests among the nodes, and a partial one may not.
      from unshared join store.definitions using (definition_id) where enabled
    )
    select unique_id as node, any_value(name) as name,
      any_value(side) filter (run_id = $before) as before, any_value(side) filter (run_id = $after) as after
    from sides group by unique_id having before is distinct from after order by unique_id`,
    runs,
  );
  return pairs.flatMap(({ node, name, before, after }): Unscoped[] => {
    const aspect = node.startsWith('macro.') ? 'macro' : 'code';
    const code = { node, name, aspect, before: before?.code ?? '', after: after?.code ?? '' } as const;
    if (!before || !after) return [{ ...code, how: after ? 'added' : 'removed' }];
    // Versions of dbt compute checksums differently, but a seed has nothing else to go by.
    const hasNewCode = node.startsWith('seed.')
      ? before.checksum !== after.checksum
      : ownCode(node, before.code) !== ownCode(node, after.code);
    const configs = configTexts(node, before, after);
    // A macro's config only documents it.
    const hasNewConfig = aspect !== 'macro' && configs.before !== configs.after;
    return [
      ...(hasNewCode ? [{ ...code, how: 'changed' } as const] : []),
      ...(hasNewConfig ? [{ node, name, aspect: 'config', how: 'changed', ...configs } as const] : []),
    ];
  });
}

/** Only of the nodes that both runs compiled. */
async function compiledDifferences(db: Queries, runs: RunPair): Promise<Unscoped[]> {
  const rows = await db.rows(
    z.object({ node: z.string(), before: z.string(), after: z.string() }),
    `with compiled as (
      select run_id, unique_id, coalesce(r.compiled_id, m.compiled_id) as text_id
      from store.run_contents join store.members m using (content_id)
      left join (
        select run_id, node as unique_id, compiled_id from store.run_results where run_id in ($before, $after)
      ) r using (run_id, unique_id)
      where run_id in ($before, $after)
    )
    select unique_id as node, old_text.text as before, new_text.text as after
    from compiled old join compiled now using (unique_id)
    join store.texts old_text on old_text.text_id = old.text_id
    join store.texts new_text on new_text.text_id = now.text_id
    where old.run_id = $before and now.run_id = $after and old.text_id <> now.text_id order by unique_id`,
    runs,
  );
  // dbt leaves the line endings of code that holds no Jinja as they are.
  return rows
    .filter(({ before, after }) => withoutCrlf(before) !== withoutCrlf(after))
    .map((row) => ({ ...row, name: shownName(row.node), aspect: 'compiled', how: 'changed' }));
}

export const manifestDifferences = async (db: Queries, runs: RunPair): Promise<Unscoped[]> =>
  (await Promise.all([definitionDifferences(db, runs), compiledDifferences(db, runs)])).flat();

/** The macros that each macro calls directly, and those that the given node does, or else every node. */
export async function macroCalls(db: Queries, runId: string, node?: string): Promise<Map<string, string[]>> {
  const calls = await db.list<[string, string[]]>(
    "json_array(unique_id, details->'macros')",
    `from (
      select unique_id, details from store.run_macros where run_id = $runId
      union all select unique_id, details from store.run_nodes where run_id = $runId and coalesce(unique_id = $node, true)
    ) where json_array_length(details, 'macros') > 0`,
    { runId, node },
  );
  return new Map(calls);
}

/** The macros that a node calls, and those that they call. */
export async function macrosCalledBy(db: Queries, runId: string, node: string): Promise<Set<string>> {
  const calls = await macroCalls(db, runId, node);
  return reach([node], (caller) => calls.get(caller) ?? []);
}
