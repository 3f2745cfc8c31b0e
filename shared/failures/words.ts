// The sentences that the Summary, the terminal and the reports have in common.

import type { Affected, Aspect, Cause, Change, Explanation, WritingStatement } from '../contract/failures.ts';
import type { RunDetail } from '../contract/runs.ts';
import { counted, formatCount } from '../words.ts';

export function verdictOf({
  status,
  error,
  failed,
  skipped,
  warned,
  results,
  hasLog,
  task,
}: RunDetail): string {
  const skips = skipped > 0 ? `, and ${formatCount(skipped)} ${skipped === 1 ? 'was' : 'were'} skipped` : '';
  if (failed > 0) return `${counted(failed, 'node')} failed${skips}`;
  if (status === 'error') return error ? 'dbt stopped with an error' : 'dbt reported a failure';
  if (status === 'unknown')
    return hasLog ? 'The log does not say how this run ended' : 'No file says how this run ended';
  if (results === 0) return 'The command succeeded';
  // These commands call a test a success though it never ran.
  if (task === 'compile' || task === 'docs generate')
    return `${counted(results, 'node')} compiled; none was run`;
  return warned > 0 ? `Nothing failed, but ${counted(warned, 'node')} warned` : 'Nothing failed';
}

const STEPS = {
  execute: 'executing',
  test: 'testing',
  freshness: 'checking freshness',
  'pre-hook': 'in a pre-hook (inferred)',
  'post-hook': 'in a post-hook (inferred)',
  'on-run-start': 'in an on-run-start hook',
  'on-run-end': 'in an on-run-end hook',
};

function batchWords([first, ...others]: string[]): string {
  if (!first) return '';
  return ` batch ${first}${others.length > 0 ? ` and ${counted(others.length, 'other')}` : ''}`;
}

export const phaseWords = ({ phase, step, batches }: Cause): string =>
  phase ? `${phase} phase${step ? `, ${STEPS[step]}` : ''}${batchWords(batches)}` : 'phase unknown';

export const kindWords = ({ kind }: Cause): string =>
  kind.name === 'unknown' ? 'kind unknown' : `${kind.name} (inferred)`;

export const statusWord = ({ status }: Cause): string => status ?? 'never finished';

export const tollWords = ({ skipped, exposures }: Cause): string =>
  [skipped > 0 && `${formatCount(skipped)} skipped`, exposures > 0 && counted(exposures, 'exposure')]
    .filter(Boolean)
    .join(', ');

export const otherSkipsWords = (count: number): string =>
  `${counted(count, 'skipped node')} cannot be traced to a failure by any manifest in the library.`;

export const UNTRACED_TITLE = 'Skipped in this run, cause unknown';
export const UNSELECTED_TITLE = 'Downstream, with no result in this run';

export function affectedWords(
  { graph, skipped, exposures, unselected }: Affected,
  { node }: Cause,
): string | null {
  if (node === null)
    return 'dbt stopped here, so the nodes that it had not started are as they were before this run.';
  if (graph === null)
    return 'The library has no manifest of this project, so what lies downstream is unknown.';
  const isEmpty = skipped.length + exposures.length + unselected.length === 0;
  if (graph === 'own')
    return isEmpty ? 'Nothing downstream was skipped or left out, and no exposure reads it.' : null;
  return `This run has no manifest. ${isEmpty ? "Another run's shows nothing affected, but may differ." : "This is inferred from another run's."}`;
}

export function wroteWords({ wrote, cause }: Explanation): string | null {
  if (cause.node === null && !wrote?.length) return null;
  if (wrote === null)
    return 'Without its own lines in a debug log, what it wrote before it stopped is unknown.';
  if (wrote.length === 0) return 'The log shows no finished statement of this node that changed anything.';
  const caveat = wrote.some(({ endedBy }) => endedBy === 'rollback')
    ? ' A rollback undoes only what was inside a transaction, and some warehouses, such as Snowflake, commit DDL at once.'
    : '';
  const open = wrote.some(({ isLeftOpen }) => isLeftOpen)
    ? ' An open transaction is undone when its session ends, unless a later statement on that connection commits it, as any DDL does on Snowflake.'
    : '';
  return `${counted(wrote.length, 'statement')}${cause.node ? ' of this node' : ''} had changed something.${caveat}${open}`;
}

export const endingWords = ({ response, endedBy, isLeftOpen }: WritingStatement): string =>
  [response, endedBy && `then ${endedBy.toUpperCase()}`, isLeftOpen && 'in a transaction left open']
    .filter(Boolean)
    .join(', ');

const ASPECTS: Record<Aspect, string> = {
  version: 'run',
  arguments: 'run',
  vars: 'run',
  file: 'file',
  code: 'code',
  macro: 'macro',
  config: 'config',
  compiled: 'compiled SQL',
  sent: 'SQL as sent',
};

export function changeWords({ aspect, how, node }: Change): string {
  if (ASPECTS[aspect] === 'run' || (aspect === 'code' && how !== 'changed')) return how;
  return `${aspect === 'code' && node?.startsWith('seed.') ? 'seed file' : ASPECTS[aspect]} ${how}`;
}

export const SCOPE_TITLES: Record<Change['scope'], string> = {
  node: 'In what failed',
  run: 'In how dbt ran',
  upstream: 'Upstream',
  elsewhere: 'Elsewhere in the project',
};

export const NO_BASELINE =
  'The library has no earlier run of this project and target in which this went well.';

export const noChangeWords = (gaps: string[]): string =>
  gaps.length > 0
    ? 'Nothing differs in what could be compared.'
    : 'Nothing differs in the code or in how dbt ran.';
