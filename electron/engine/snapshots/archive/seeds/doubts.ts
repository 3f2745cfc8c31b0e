// Why a table's rows do not follow from its last build. Each reason goes after the node's name.

import type { Upstream } from './manifests.ts';
import type { Write } from './writes.ts';

/** Why a node's rows do not follow from the seeds alone. */
export function obstacle({ resourceType, materialized, language }: Upstream): string | undefined {
  if (resourceType === 'source') return 'is a source, and archives hold no rows of sources';
  if (resourceType === 'seed') return undefined;
  if (resourceType !== 'model') return `is a ${resourceType}, whose rows do not follow from seeds`;
  if (language === 'python') return 'is a Python model';
  if (['view', 'table', 'ephemeral'].includes(materialized ?? '')) return undefined;
  return `is materialized as ${materialized}, so its rows depend on earlier runs`;
}

const NO_BUILD = {
  clone: 'was made by `dbt clone`, from a table of another environment',
  failure: 'may have been changed by a run in which it failed',
  statement: 'may have been changed by the SQL of a hook or an operation, which Runback does not run',
};

/** For a write that is no plain build. */
export function disturbance({ kind, run }: Write): string | undefined {
  if (run.isOtherTarget)
    return `may have been changed by a run against \`${run.target}\`, which has a table of the same name`;
  return kind === 'build' ? undefined : NO_BUILD[kind];
}

const overlap = (earlier: Write | undefined, later: Write | undefined) =>
  (later?.micros ?? Infinity) < (earlier?.endMicros ?? -Infinity);

/** `last` and `next` are the writes to a table around the start of its `reader`, such as that one's own pre-hook. */
export function race(last: Write | undefined, reader: Write, next: Write | undefined): string | undefined {
  const rival = overlap(last, reader) ? last : overlap(reader, next) && next;
  if (!rival) return undefined;
  return disturbance(rival) ?? `was being rebuilt while \`${reader.node?.name ?? reader.uniqueId}\` read it`;
}

export function narrowing({ narrowedBy }: Write, { resourceType, parents }: Upstream): string | undefined {
  const isSeed = resourceType === 'seed';
  // In a model, these options narrow only what a `ref` gives.
  if (!narrowedBy || !(isSeed || parents.length > 0)) return undefined;
  return `was last ${isSeed ? 'loaded' : 'built'} with \`${narrowedBy}\`, which leaves out rows`;
}

/** Either the table was out of date, or the library lacks the run that made it anew. */
export const perhapsRebuilt = (change: string, { resourceType }: Upstream): string =>
  `${change} after its last ${resourceType === 'seed' ? 'load' : 'build'} in the library, and no log shows whether another followed`;
