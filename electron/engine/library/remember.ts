import type { Library } from './library.ts';

const MOST_KEPT = 6;

const rememberingWhile =
  (stateOf: (library: Library) => unknown) =>
  <Key, Answer>(work: (library: Library, key: Key) => Promise<Answer>) => {
    const libraries = new WeakMap<Library, { state: unknown; kept: Map<string, Promise<Answer>> }>();
    return (library: Library, key: Key): Promise<Answer> => {
      const [state, known] = [stateOf(library), libraries.get(library)];
      const kept = known && known.state === state ? known.kept : new Map<string, Promise<Answer>>();
      libraries.set(library, { state, kept });
      const name = JSON.stringify(key);
      const answer = kept.get(name) ?? work(library, key);
      kept.delete(name);
      kept.set(name, answer);
      answer.catch(() => kept.delete(name));
      for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
      return answer;
    };
  };

/** Keeps the last few answers for as long as the index does not change. */
export const remembered = rememberingWhile(({ state }) => state.indexRevision);

/**
 * For answers that depend on nothing but content ids, and so outlast imports.
 * An id can get another meaning only through a removal or a rebuild, and both replace the database.
 */
export const rememberedByContent = rememberingWhile(({ db }) => db);
