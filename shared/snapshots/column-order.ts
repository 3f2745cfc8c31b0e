import type { Document } from 'yaml';
import { losesItsPlace } from '../columns.ts';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Puts each `columns` in `data` back into the order of its text. `parse` is called only if one has lost it. */
export function restoreColumnOrder(data: unknown, parse: () => Document): void {
  let ordered: unknown;
  function orderedAt(path: string[]): unknown {
    ordered ??= parse().toJS({ mapAsMap: true });
    return path.reduce(
      (part, step) => (part instanceof Map ? part.get(step) : isObject(part) && part[step]),
      ordered,
    );
  }
  // An anchor can make a part hold itself.
  const seen = new Set<unknown>();
  function walk(holder: unknown, path: string[]): void {
    if (!isObject(holder) || seen.has(holder)) return;
    seen.add(holder);
    for (const [key, value] of Object.entries(holder)) {
      if (key === 'columns' && isObject(value) && Object.keys(value).some(losesItsPlace)) {
        const written = orderedAt([...path, key]);
        if (written instanceof Map) holder[key] = [...written].map(([name, type]) => ({ [name]: type }));
      } else if (key !== 'rows') walk(value, [...path, key]);
    }
  }
  walk(data, []);
}
