// A run reads what earlier runs left in the warehouse. These are the signs that it was not what the manifest describes.

import { reach } from '../../../../../shared/graph.ts';
import type { Build } from './builds.ts';
import type { Upstream } from './upstream.ts';

const differ = (then: Build | undefined, now: Build | undefined) =>
  then?.checksum && now?.checksum && (then.checksum !== now.checksum || then.narrowedBy !== now.narrowedBy);

/** An ancestor that was built or loaded otherwise after `build`. */
function changedAfter(build: Build, node: Upstream, nodes: Upstream[]): Upstream | undefined {
  const parentsOf = ({ parents }: Upstream) => nodes.filter(({ uniqueId }) => parents.includes(uniqueId));
  return [...reach([node], parentsOf)].find(({ history: { builds } }) =>
    differ(
      builds.findLast(({ place }) => place <= build.place),
      builds.at(-1),
    ),
  );
}

/** Why a node that the run did not build cannot be worked out from the run's manifest. */
export function outdated(node: Upstream, nodes: Upstream[]): string | undefined {
  const { builds, provenLast } = node.history;
  if (node.wasBuilt || node.materialized === 'ephemeral') return undefined;
  const isSeed = node.resourceType === 'seed';
  const narrowedBy = builds.at(-1)?.narrowedBy;
  // In a model, these options narrow only what a `ref` gives.
  if (narrowedBy && (isSeed || node.parents.length > 0))
    return `was last ${isSeed ? 'loaded' : 'built'} with \`${narrowedBy}\`, which leaves out rows`;
  if (isSeed || !provenLast) return undefined;
  if (provenLast.checksum && provenLast.checksum !== node.checksum)
    return 'was edited but not rebuilt before this run';
  const changed = node.materialized === 'table' && changedAfter(provenLast, node, nodes);
  return changed ? `is a table that was not rebuilt after \`${changed.name}\` changed` : undefined;
}
