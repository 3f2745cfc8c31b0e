import type { CompareGroup, Diff, NodeAspect, NodeChange } from './contract/compare.ts';
import { hasFailed } from './statuses.ts';
import { formatSeconds } from './words.ts';

export const GROUP_WORDS: Record<CompareGroup, { title: string; about: string }> = {
  nodes: {
    title: 'Nodes',
    about: 'Added, removed or changed, themselves or through a macro that they call.',
  },
  macros: {
    title: 'Macros',
    about: 'Added, removed or changed, in the project, its packages or dbt itself.',
  },
  compiled: {
    title: 'Compiled SQL',
    about: 'The same code compiled to other SQL: a var, the date or an incremental branch can do that.',
  },
  downstream: { title: 'Downstream', about: 'Unchanged themselves, but below a node that changed.' },
  status: { title: 'Status', about: 'Ran in both, and ended differently.' },
  duration: {
    title: 'Duration',
    about: 'Ended alike, but one run took at least 1.5 times as long, and half a second more.',
  },
  selection: { title: 'Ran once', about: 'Only one of the two runs has a result for these.' },
};

const ASPECT_WORDS: Partial<Record<NodeAspect, string>> = {
  calls: 'macro',
  macro: 'code',
  compiled: 'compiled SQL',
  sent: 'SQL as sent',
};

const aspectWords = (aspect: NodeAspect): string => ASPECT_WORDS[aspect] ?? aspect;

export const diffTitle = ({ aspect, name }: Diff): string =>
  aspect === 'calls' ? `macro ${name}` : aspectWords(aspect);

export const NO_LINES = 'No lines to show: the archive has only a checksum, or the texts share too little.';

export function definitionWords({ how, aspects }: NodeChange): string {
  if (how !== null && how !== 'changed') return how;
  const causes = how ? aspects.filter((aspect) => aspect !== 'compiled') : aspects;
  return causes.length > 0 ? `${causes.map(aspectWords).join(', ')} changed` : 'unchanged';
}

const statusWords = ({ before, after }: NodeChange): string =>
  `${before?.status ?? 'no result'} → ${after?.status ?? 'no result'}`;

const secondsGained = ({ before, after }: NodeChange): number =>
  (after?.durationS ?? 0) - (before?.durationS ?? 0);

const durationWords = (change: NodeChange): string =>
  `${formatSeconds(change.before?.durationS ?? null)} → ${formatSeconds(change.after?.durationS ?? null)}, ${secondsGained(change) > 0 ? 'slower' : 'faster'}`;

/** What a list of that group says of the node. */
export const changeWordsIn = (group: CompareGroup, change: NodeChange): string =>
  group === 'duration'
    ? durationWords(change)
    : group === 'status' || group === 'selection' || group === 'downstream'
      ? statusWords(change)
      : definitionWords(change);

const HOW_ORDER = ['changed', 'added', 'enabled', 'removed', 'disabled', null];
const isMinor = ({ node, resourceType }: NodeChange) =>
  Number(resourceType.endsWith('test') || /^macro\.dbt[._]/.test(node));

/** The nodes of a group, with what matters most first. */
export function inGroup<Change extends NodeChange>(changes: Change[], group: CompareGroup): Change[] {
  const rank = (change: Change) =>
    group === 'duration'
      ? -Math.abs(secondsGained(change))
      : group === 'status'
        ? Number(!hasFailed(change.after?.status ?? null)) + Number(change.after?.status === 'skipped')
        : isMinor(change) * HOW_ORDER.length + HOW_ORDER.indexOf(change.how);
  return changes.filter(({ groups }) => groups.includes(group)).sort((a, b) => rank(a) - rank(b));
}
