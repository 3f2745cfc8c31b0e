import * as z from 'zod';
import type { Cause, Step } from '../../../../shared/contract/failures.ts';
import { isHook, typeOf } from '../../../../shared/node-names.ts';
import { isTest } from '../../../../shared/resource-types.ts';
import { counted, formatSeconds } from '../../../../shared/words.ts';
import type { Queries } from '../../duckdb/database.ts';
import type { Fault } from './faults.ts';
import { hookSteps, projectHookIn } from './hook-steps.ts';
import { kindOf } from './kind.ts';
import { gistOf, hasFoundRows, STATUS_WORD, signatureOf } from './message.ts';
import type { Scene } from './scene.ts';

const DAY_S = 86_400;

/** --fail-fast stops at the first error or failed test, and goes on after a partial success. */
function heldBackBy(node: string, { faults, heldBack }: Scene): string[] {
  const stopper = faults.find(({ status }) => status === 'error' || status === 'fail') ?? faults[0];
  return node === stopper?.node ? heldBack : [];
}

/** The skipped nodes that a fault accounts for, in the order of the results. */
export function skippedBy({ node, status }: Fault, scene: Scene): string[] {
  const { run, graph, statuses } = scene;
  if (node === null || status === null || status === 'warn') return [];
  const isSkipped = (other: string) => statuses.get(other) === 'skipped';
  if (isHook(node)) {
    const step = projectHookIn(node);
    // With `skip_nodes_if_on_run_start_fails`, nothing but hooks runs at all.
    const nothingRan = [...statuses.keys()].every((other) => isHook(other) || isSkipped(other));
    return [...statuses.keys()].filter(
      (other) =>
        isSkipped(other) &&
        (isHook(other) ? projectHookIn(other) === step : nothingRan && step === 'on-run-start'),
    );
  }
  const blocked = [...graph.blockedBy(node, run.task !== 'test')].filter(isSkipped);
  // Before 1.12, and in previews of 2.0, `on_error` does nothing. So such a model keeps the skips that have no other cause.
  const others = scene.continuing.has(node)
    ? scene.faults.filter((other) => !scene.continuing.has(other.node ?? ''))
    : [];
  const explained = new Set(others.flatMap((other) => skippedBy(other, scene)));
  return [...new Set([...blocked.filter((other) => !explained.has(other)), ...heldBackBy(node, scene)])];
}

export function exposuresBelow({ node }: Fault, scene: Scene): string[] {
  if (node === null) return [];
  const stale = new Set([...scene.graph.downstreamOf(node), ...heldBackBy(node, scene)]);
  return [...stale].filter((other) => typeOf(other) === 'exposure');
}

function plainStep({ node, resourceType, lastPhase, status, message }: Fault): Step | null {
  if (node === null || lastPhase === 'compile') return null;
  if (resourceType === 'operation') return projectHookIn(node);
  if (resourceType === 'source') return 'freshness';
  // Older versions record no timing for `run-operation`.
  if (resourceType === 'macro') return 'execute';
  // Without timings, a test's verdict or the path of the run SQL still shows that compiling was over.
  const hasRun =
    status === 'fail' ||
    status === 'warn' ||
    /(?:compiled \w+ at .*|\()target[/\\]run[/\\]/i.test(message ?? '');
  if (lastPhase === null && !hasRun) return null;
  return isTest(node) ? 'test' : 'execute';
}

/** A stale source's result has no message, but sources.json gives the age of its last load. Null if it had none. */
async function agesOf(
  db: Queries,
  runId: string,
  faults: Fault[],
): Promise<Map<string | null, number | null>> {
  if (!faults.some(({ resourceType }) => resourceType === 'source')) return new Map();
  const ages = await db.rows(
    z.object({ node: z.string(), ageS: z.number().nullable() }),
    `select node, if(loaded_at is null, null, age_s) as age_s from store.run_results r
    where run_id = $runId and r.age_s is not null`,
    { runId },
  );
  return new Map(ages.map(({ node, ageS }) => [node, ageS]));
}

function gistFor({ node, message, failures }: Fault, age: number | null | undefined): string | null {
  if (message && !(failures && STATUS_WORD.test(message))) return gistOf(message, node === null);
  if (age === null) return 'dbt found no load time: the source is empty, or has only NULLs there.';
  if (age !== undefined)
    return `Its last load was ${age > 3 * DAY_S ? counted(Math.floor(age / DAY_S), 'day') : formatSeconds(age)} old.`;
  return failures && isTest(node ?? '') ? `${counted(failures, 'row')} failed the test.` : null;
}

export async function causesOf(db: Queries, scene: Scene, faults = scene.faults): Promise<Cause[]> {
  const [steps, ages] = await Promise.all([
    hookSteps(db, scene, faults),
    agesOf(db, scene.run.runId, faults),
  ]);
  const groups = new Map<string, number>();
  return faults.map((fault) => {
    const { node, name, resourceType, status, message, batches = [] } = fault;
    // Two tests that each found rows have a message in common, but no error.
    const key = message && !hasFoundRows(status, message) ? `${status} ${signatureOf(message)}` : `${node}`;
    if (!groups.has(key)) groups.set(key, groups.size);
    const step = steps.get(node) ?? plainStep(fault);
    return {
      ...{ node, name, resourceType, status, step },
      phase: step ? 'run' : fault.lastPhase,
      kind: kindOf(resourceType, status, message),
      gist: gistFor(fault, ages.get(node)),
      batches,
      group: groups.get(key) ?? 0,
      skipped: skippedBy(fault, scene).length,
      exposures: exposuresBelow(fault, scene).length,
    };
  });
}

/** The skipped nodes that no fault accounts for. */
export function untracedSkips(scene: Scene): string[] {
  const explained = new Set(scene.faults.flatMap((fault) => skippedBy(fault, scene)));
  return [...scene.statuses].flatMap(([node, status]) =>
    status === 'skipped' && !explained.has(node) ? node : [],
  );
}
