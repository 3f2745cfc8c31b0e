import type { Lineage, Outsider } from '../../../shared/contract/lineage.ts';
import { graphOf, reach } from '../../../shared/graph.ts';
import { isTest } from '../../../shared/resource-types.ts';
import { lastStatuses, statusesIn } from '../catalog/outcomes.ts';
import { type Entry, edgesOf, entriesOf } from '../catalog/project.ts';
import type { Library } from '../library/library.ts';
import { Graph } from '../runs/failures/graph.ts';
import { nearestArtifact } from '../runs/find.ts';
import { type Neighbour, neighboursOf, tableKey } from './neighbours.ts';

type Edge = [parent: string, child: string];

const isDrawn = ({ enabled, type }: Entry) => enabled && type !== 'macro' && type !== 'operation';

/** One project's graph, to which others are added where they name its tables. */
class JoinedGraph {
  readonly names = new Map<string, string>();
  readonly edges: Edge[] = [];
  readonly outsiders: Lineage['outsiders'] = {};
  readonly twins: Lineage['twins'] = {};
  /** By table: the node that builds it, and the sources that declare it. */
  readonly #builders = new Map<string, string>();
  readonly #sources = new Map<string, string[]>();

  has = (table: string): boolean => this.#builders.has(table) || this.#sources.has(table);

  add(id: string, { name, type, table }: Entry): void {
    this.names.set(id, name);
    if (!table) return;
    const key = tableKey(table);
    if (type === 'source') this.#sources.set(key, [...(this.#sources.get(key) ?? []), id]);
    else if (!this.#builders.has(key)) this.#builders.set(key, id);
  }

  /** Takes what another project reads to build one of our sources, and what it makes of any table of ours. */
  join(entries: Entry[], edges: Edge[], outsider: (uniqueId: string) => Outsider): void {
    const same = new Map<string, string>();
    const feeders: string[] = [];
    for (const { uniqueId, type, table } of entries) {
      if (!table) continue;
      const [builder, sources] = [this.#builders.get(tableKey(table)), this.#sources.get(tableKey(table))];
      const twin = builder ?? (type === 'source' ? sources?.[0] : undefined);
      if (twin) {
        same.set(uniqueId, twin);
        this.twins[twin] = [...(this.twins[twin] ?? []), outsider(uniqueId)];
      } else if (sources) feeders.push(uniqueId);
    }
    const theirs = new Graph(edges, 0, null);
    const above = reach(feeders, (node) => (same.has(node) ? [] : theirs.parents(node)));
    const taken = new Set([...feeders, ...above, ...reach(same.keys(), theirs.children)]);
    const idOf = (uniqueId: string) => same.get(uniqueId) ?? `${uniqueId} ${outsider(uniqueId).runId}`;
    for (const entry of entries) {
      const { uniqueId } = entry;
      if (!taken.has(uniqueId) || same.has(uniqueId) || isTest(uniqueId)) continue;
      this.add(idOf(uniqueId), entry);
      this.outsiders[idOf(uniqueId)] = outsider(uniqueId);
      for (const parent of theirs.parents(uniqueId)) this.edges.push([idOf(parent), idOf(uniqueId)]);
    }
  }

  /** Leads from each table's builder to the sources that declare it, unless the builder itself reads them. */
  linkSources(): void {
    const { children } = new Graph(this.edges, 0, null);
    for (const [table, builder] of this.#builders) {
      for (const source of this.#sources.get(table) ?? [])
        if (!reach([source], children).has(builder)) this.edges.push([builder, source]);
    }
  }
}

/** Of the projects yet to join, the manifest that names most of the graph's tables. */
function closest(projects: Neighbour[][], joined: JoinedGraph): Neighbour | undefined {
  const counted = projects
    .flat()
    .map((neighbour) => ({ neighbour, shared: neighbour.tables.filter(joined.has).length }));
  return counted.filter(({ shared }) => shared > 0).sort((a, b) => b.shared - a.shared)[0]?.neighbour;
}

export async function lineageOf(library: Library, runId: string): Promise<Lineage | null> {
  const manifest = await nearestArtifact(library.db, runId, 'manifest');
  if (!manifest) return null;
  const [entries, edges, statuses, neighbours] = await Promise.all([
    entriesOf(library, manifest.contentId),
    edgesOf(library, manifest.contentId),
    statusesIn(library, runId, [runId]),
    neighboursOf(library.db, runId),
  ]);
  const joined = new JoinedGraph();
  for (const entry of entries.filter(isDrawn)) joined.add(entry.uniqueId, entry);
  for (const edge of edges) joined.edges.push(edge);

  let waiting = neighbours;
  for (let next = closest(waiting, joined); next; next = closest(waiting, joined)) {
    const { projectId, project, runId, contentId } = next;
    waiting = waiting.filter(([first]) => first?.projectId !== projectId);
    const [theirs, theirEdges, last] = await Promise.all([
      entriesOf(library, contentId),
      edgesOf(library, contentId),
      lastStatuses(library, runId),
    ]);
    joined.join(theirs.filter(isDrawn), theirEdges, (uniqueId) => ({
      runId,
      uniqueId,
      project,
      status: last[uniqueId] ?? null,
    }));
  }
  joined.linkSources();

  const { names, outsiders, twins } = joined;
  return {
    ...graphOf([...names.keys()], joined.edges),
    names: [...names.values()],
    statuses,
    outsiders,
    twins,
  };
}
