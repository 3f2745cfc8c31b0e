/** All that can be reached in one step or more. */
export function reach(from: Iterable<string>, next: (node: string) => string[]): Set<string> {
  const found = new Set([...from].flatMap(next));
  for (const node of found) for (const other of next(node)) found.add(other);
  return found;
}
