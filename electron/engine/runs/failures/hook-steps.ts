import type { Step } from '../../../../shared/contract/failures.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { isTest } from '../../../../shared/resource-types.ts';
import type { Queries } from '../../duckdb/database.ts';
import { hookProduces, hooksOf } from '../hooks.ts';
import type { Fault } from './faults.ts';
import type { Scene } from './scene.ts';
import { failingStatement, lastOutsideNodes, statementsOf } from './statements.ts';

export const projectHookIn = (text: string | null | undefined): Step | null =>
  (/(?:-|^operation )(on-run-(?:start|end))(?:-\d|$)/.exec(text ?? '')?.[1] as Step | undefined) ?? null;

/** The faults that happened in a hook which their own name does not give away. */
export async function hookSteps(db: Queries, { run, graph }: Scene, faults: Fault[]) {
  const steps = new Map<string | null, Step | null>();
  const stop = faults.find(({ node, lastPhase }) => node === null && lastPhase === 'run');
  if (stop) {
    const failing = failingStatement(stop, await lastOutsideNodes(db, run.runId, stop));
    steps.set(null, projectHookIn(stop.message) ?? projectHookIn(failing?.node));
  }

  const byNode = new Map(
    faults.flatMap((fault) => (fault.node && !isTest(fault.node) ? [[fault.node, fault]] : [])),
  );
  if (byNode.size === 0) return steps;
  const { byNode: hooks, macros } = await hooksOf(db, graph.contentId, [...byNode.keys()]);
  const sent = groupBy(await statementsOf(db, run.runId, [...hooks.keys()]), ({ node }) => node);
  for (const [uniqueId, own] of hooks) {
    const fault = byNode.get(uniqueId);
    const failing = fault && failingStatement(fault, sent.get(uniqueId) ?? []);
    if (!failing) continue;
    const [isPre, isPost] = ['pre-hook', 'post-hook'].map((side) =>
      own.some(({ role, sql }) => role === side && hookProduces(sql, macros, failing.sql)),
    );
    if (isPre !== isPost) steps.set(uniqueId, isPre ? 'pre-hook' : 'post-hook');
  }
  return steps;
}
