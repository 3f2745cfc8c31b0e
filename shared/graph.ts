/** Nodes by number. `parents[n]` are the nodes that node `n` reads. */
export interface Graph {
  ids: string[];
  parents: number[][];
}

export function graphOf(ids: string[], edges: Iterable<readonly [parent: string, child: string]>): Graph {
  const numbers = new Map(ids.map((id, number) => [id, number]));
  const parents = ids.map((): number[] => []);
  for (const [parent, child] of edges) {
    const [from, to] = [numbers.get(parent), numbers.get(child)];
    if (from !== undefined && to !== undefined) parents[to]?.push(from);
  }
  return { ids, parents };
}

export function childrenOf(parents: number[][]): number[][] {
  const children = parents.map((): number[] => []);
  parents.forEach((own, child) => {
    for (const parent of own) children[parent]?.push(child);
  });
  return children;
}

/** Parents before children. Nodes in or below a cycle, which dbt would refuse, come last. */
export function dependencyOrder(parents: number[][]): number[] {
  const children = childrenOf(parents);
  const waitsFor = parents.map((own) => own.length);
  const order = [...parents.keys()].filter((node) => waitsFor[node] === 0);
  for (const node of order) {
    for (const child of children[node] ?? []) {
      waitsFor[child] = (waitsFor[child] ?? 0) - 1;
      if (waitsFor[child] === 0) order.push(child);
    }
  }
  return [...order, ...[...parents.keys()].filter((node) => waitsFor[node] !== 0)];
}

/** The chosen nodes, and the edges between them. */
export function subgraph({ ids, parents }: Graph, keeps: (id: string, node: number) => boolean): Graph {
  const kept = [...ids.keys()].filter((node) => keeps(ids[node] ?? '', node));
  const numbers = ids.map(() => -1);
  for (const [number, node] of kept.entries()) numbers[node] = number;
  const renumbered = (own: number[] = []) =>
    own.map((node) => numbers[node] ?? -1).filter((node) => node >= 0);
  return { ids: kept.map((node) => ids[node] ?? ''), parents: kept.map((node) => renumbered(parents[node])) };
}

/** All that can be reached in one step or more, up to `depth` steps. */
export function reach<Node>(
  from: Iterable<Node>,
  next: (node: Node) => Node[],
  depth = Number.POSITIVE_INFINITY,
): Set<Node> {
  const found = new Set<Node>();
  let edge = [...from];
  for (let steps = 0; steps < depth && edge.length > 0; steps++) {
    edge = edge.flatMap((node) => next(node)).filter((node) => !found.has(node) && found.add(node));
  }
  return found;
}
