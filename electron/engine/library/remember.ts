import type { Library } from './library.ts';

const MOST_KEPT = 6;

/** Keeps the last few answers for as long as the index does not change. */
export function remembered<Key, Answer>(work: (library: Library, key: Key) => Promise<Answer>) {
  const libraries = new WeakMap<Library, Map<string, Promise<Answer>>>();
  return (library: Library, key: Key): Promise<Answer> => {
    const kept = libraries.get(library) ?? new Map<string, Promise<Answer>>();
    libraries.set(library, kept);
    const name = JSON.stringify([library.indexRevision, key]);
    const answer = kept.get(name) ?? work(library, key);
    kept.delete(name);
    kept.set(name, answer);
    answer.catch(() => kept.delete(name));
    for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
    return answer;
  };
}
