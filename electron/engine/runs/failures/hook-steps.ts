import * as z from 'zod';
import type { Step } from '../../../../shared/contract/failures.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { Queries } from '../../duckdb/database.ts';
import { hookProduces } from '../timeline/hooks.ts';
import { isTest } from './graph.ts';
import type { Fault, Scene } from './scene.ts';
import { failingStatement, lastOutsideNodes, statementsOf } from './statements.ts';

export const projectHookIn = (text: string | null | undefined): Step | null =>
  (/-(on-run-(?:start|end))-\d/.exec(text ?? '')?.[1] as Step | undefined) ?? null;

/** The hooks of those nodes that have any, and the macros that the hooks call. */
async function hooksOf(db: Queries, contentId: number, nodes: string[]) {
  const hooks = await db.rows(
    z.object({ uniqueId: z.string(), pre: z.array(z.string()), post: z.array(z.string()) }),
    `select m.unique_id,
      coalesce(config->>'$."pre-hook"[*].sql', []) || coalesce(config->>'$.pre_hook[*].sql', []) as pre,
      coalesce(config->>'$."post-hook"[*].sql', []) || coalesce(config->>'$.post_hook[*].sql', []) as post
    from store.members m join store.definitions using (definition_id)
    where content_id = $contentId and m.unique_id in (select unnest($nodes)) and len(pre) + len(post) > 0`,
    { contentId, nodes },
  );
  const calls = [...new Set(hooks.flatMap(({ pre, post }) => [...pre, ...post]))].join('\n');
  const macros = await db.rows(
    z.object({ name: z.string(), rawCode: z.string() }),
    `select name, raw_code from store.macros join store.definitions using (definition_id)
    where content_id = $contentId and raw_code is not null and contains($calls, name)`,
    { contentId, calls },
  );
  return { hooks, macros: new Map(macros.map(({ name, rawCode }) => [name, rawCode])) };
}

/** The faults that happened in a hook which their own name does not give away. */
export async function hookSteps(db: Queries, { run, graph }: Scene, faults: Fault[]) {
  const steps = new Map<string | null, Step | null>();
  const stop = faults.find(({ node, lastPhase }) => node === null && lastPhase === 'run');
  if (stop) {
    const failing = failingStatement(stop, await lastOutsideNodes(db, run.runId));
    steps.set(null, projectHookIn(stop.message) ?? projectHookIn(failing?.node));
  }

  const byNode = new Map(
    faults.flatMap((fault) => (fault.node && !isTest(fault.node) ? [[fault.node, fault]] : [])),
  );
  if (byNode.size === 0) return steps;
  const { hooks, macros } = await hooksOf(db, graph.contentId, [...byNode.keys()]);
  const sent = groupBy(
    await statementsOf(
      db,
      run.runId,
      hooks.map(({ uniqueId }) => uniqueId),
    ),
    ({ node }) => node,
  );
  for (const { uniqueId, pre, post } of hooks) {
    const fault = byNode.get(uniqueId);
    const failing = fault && failingStatement(fault, sent.get(uniqueId) ?? []);
    if (!failing) continue;
    const [isPre, isPost] = [pre, post].map((own) =>
      own.some((hook) => hookProduces(hook, macros, failing.sql)),
    );
    if (isPre !== isPost) steps.set(uniqueId, isPre ? 'pre-hook' : 'post-hook');
  }
  return steps;
}
