// dbt's `fqn` method, which a word without a method uses.

import { hasWildcard, wildcard } from './wildcards.ts';

export interface Named {
  node: string;
  fqn: string[];
}

/** The fqn of a model's version ends in its name and `v2`, and so does its unique id. */
const isVersioned = ({ node, fqn }: Named) =>
  /^v/.test(fqn.at(-1) ?? '') && node === ['model', fqn[0], ...fqn.slice(-2)].join('.');

const leafOf = (entry: Named) => entry.fqn.at(isVersioned(entry) ? -2 : -1) ?? '';

/** With and without the package. A dot in a name separates, as a folder does. */
const spellings = ({ fqn }: Named) =>
  [fqn, fqn.slice(1)].filter((own) => own.length > 0).map((own) => own.join('.'));

/** The dotted words, without wildcards, that select the node. */
export function wordsFor(entry: Named): Set<string> {
  const words = new Set([leafOf(entry)]);
  for (const dotted of spellings(entry)) {
    for (let end = dotted.indexOf('.'); end >= 0; end = dotted.indexOf('.', end + 1))
      words.add(dotted.slice(0, end));
    words.add(dotted);
  }
  return isVersioned(entry) ? words.add(entry.fqn.slice(-2).join('_')) : words;
}

/** `matchesLeaf`: since dbt 1.12, a pattern without a dot is also tried on the bare name of a node in a folder. */
export function fqnMatcher(selector: string, matchesLeaf: boolean): (entry: Named) => boolean {
  const steps = selector.split('.');
  const fixed = steps.findIndex(hasWildcard);
  const fitsRest = wildcard(steps.slice(fixed).join('.'));
  const fitsPattern = (parts: string[]) =>
    parts.length >= steps.length &&
    steps.slice(0, fixed).every((step, at) => step === parts[at]) &&
    fitsRest(parts.slice(fixed).join('.'));
  return (entry) => {
    if (isVersioned(entry) && entry.fqn.slice(-2).join('_') === steps.slice(-2).join('_')) return true;
    if (fixed === -1) return wordsFor(entry).has(selector);
    const leaf = leafOf(entry);
    return (
      leaf === selector ||
      spellings(entry).some((dotted) => fitsPattern(dotted.split('.'))) ||
      (matchesLeaf && steps.length === 1 && fitsRest(leaf))
    );
  };
}
