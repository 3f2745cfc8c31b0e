/** How many of the items, which are in order, lie at or before a moment. */
export function countUntil<Item>(
  items: readonly Item[],
  clock: number,
  clockOf: (item: Item) => number,
): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (clockOf(items[middle] as Item) <= clock) low = middle + 1;
    else high = middle;
  }
  return low;
}
