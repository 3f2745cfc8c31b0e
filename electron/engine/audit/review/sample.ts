// A seeded sample, by a rule that any SHA-256 tool can repeat.

import { hash } from 'node:crypto';
import type { DrawnSample, SampleOf, SampleOrder, Subject } from '../../../../shared/audit/review.ts';
import type { Scope } from '../../../../shared/audit/scope.ts';
import { periodOf } from '../../../../shared/audit/time.ts';
import type { Sample } from '../../../../shared/contract/audit.ts';
import { Refusal } from '../../../../shared/errors.ts';
import type { Library } from '../../library/library.ts';
import { changesOf } from '../changes.ts';
import { completenessOf } from '../completeness.ts';
import { incidentsOf } from '../incidents.ts';

const draw = (ids: string[], seed: string, size: number): string[] =>
  ids
    .map((id) => `${hash('sha256', `${seed}:${id}`)}${id}`)
    .sort()
    .slice(0, size)
    .map((ranked) => ranked.slice(64));

const hashOf = (ids: string[]) => hash('sha256', ids.map((id) => `${id}\n`).join(''));

export const subjectOf = ({ id, label, runId }: Subject): Subject => ({ id, label, runId });

async function itemsOf(library: Library, scope: Scope, of: SampleOf): Promise<Map<string, Subject>> {
  const items =
    of === 'runs'
      ? (await completenessOf(library, scope)).runs
      : of === 'incidents'
        ? await incidentsOf(library, scope)
        : (await changesOf(library, scope)).changes;
  return new Map(items.map((item) => [item.id, subjectOf(item)]));
}

/** The same order on the same population is the same sample, and is recorded once. */
export async function drawSample(library: Library, scope: Scope, order: SampleOrder): Promise<void> {
  const items = await itemsOf(library, scope, order.of);
  if (items.size === 0) throw new Refusal(`The period has no ${order.of} to draw from.`);
  const { rules: _, ...frame } = scope;
  const population = [...items.keys()].sort();
  const sampleId = hash('sha256', JSON.stringify([frame, order.seed, order.size, hashOf(population)])).slice(
    0,
    12,
  );
  if (library.holdings.samples.has(sampleId)) return;
  const drawn = draw(population, order.seed, order.size).flatMap((id) => items.get(id) ?? []);
  library.record([{ type: 'sample-drawn', sampleId, ...frame, ...order, population, drawn }]);
  library.announceRecord();
}

/** Every sample ever drawn for the project, target and period, so that an unwelcome one cannot be dropped. */
export function frozenSamples({ holdings }: Library, scope: Scope): (DrawnSample & { at: string })[] {
  const [start, end] = periodOf(scope);
  return [...holdings.samples.values()].filter((sample) => {
    const projectId = holdings.mergedId(sample.projectId);
    const [ownStart, ownEnd] = periodOf(sample);
    return (
      projectId === scope.projectId && sample.target === scope.target && ownStart < end && ownEnd > start
    );
  });
}

export const samplesOf = (library: Library, scope: Scope): Promise<Sample[]> =>
  Promise.all(
    frozenSamples(library, scope).map(async ({ population, ...sample }) => {
      const { from, to, timeZone, of, seed, size, drawn } = sample;
      const now = await itemsOf(library, { ...scope, from, to, timeZone }, of);
      const kept = population.filter((id) => now.has(id)).length;
      return {
        ...sample,
        populationSize: population.length,
        populationSha256: hashOf(population),
        drawsAgain: draw(population, seed, size).join() === drawn.map(({ id }) => id).join(),
        since: { added: now.size - kept, removed: population.length - kept },
      };
    }),
  );
