import * as z from 'zod';
import type { Aspect, Change } from '../../../../shared/contract/failures.ts';
import { shownName } from '../../../../shared/node-names.ts';
import { shortId } from '../../../../shared/words.ts';
import { PROJECT_FILE, SETTINGS_FILES } from '../../archive/settings-files.ts';
import type { Library } from '../../library/library.ts';
import { type Arguments, argumentsOf } from './arguments.ts';
import { lineEndsDiffer, OTHER_LINE_ENDS, withoutCrlf } from './line-ends.ts';
import { macrosCalledBy, manifestDifferences } from './manifests.ts';
import { projectText } from './project-files.ts';
import { sentByBoth } from './sent.ts';
import { settingsText, varsText } from './settings.ts';

export interface Difference extends Omit<Change, 'hunks'> {
  before: string;
  after: string;
}

/** What the reader cares about most, which is listed first. */
export interface Focus {
  node?: string | null;
  upstream?: Set<string>;
  /** Project files to compare too, for a run that has no manifest. */
  files?: string[];
}

const SCOPES: Change['scope'][] = ['node', 'run', 'upstream', 'elsewhere'];

const RUN_FACTS: [Aspect, string, (run: Arguments) => string | null][] = [
  ['version', 'dbt version', ({ dbtVersion }) => dbtVersion],
  ['vars', '--vars', ({ vars }) => vars && varsText(vars)],
  [
    'arguments',
    'Arguments',
    ({ command, options }) => options && settingsText({ command, ...options, vars: null, target: null }),
  ],
];

/** Everything that differs between two runs, and what their archives do not let be compared. */
export async function compareRuns(library: Library, before: string, after: string, focus: Focus = {}) {
  const { db } = library;
  const { node = null, upstream, files = [] } = focus;
  const differences: Difference[] = [];
  const gaps: string[] = [];
  const add = (what: Pick<Difference, 'aspect' | 'name'> & Partial<Difference>, old: string, now: string) => {
    if (withoutCrlf(old) !== withoutCrlf(now))
      differences.push({ scope: 'run', node: null, how: 'changed', ...what, before: old, after: now });
  };

  const [old, now, described] = await Promise.all([
    argumentsOf(db, before),
    argumentsOf(db, after),
    db.values(
      z.string(),
      "select run_id from store.run_contents where kind = 'manifest' and run_id in ($before, $after)",
      { before, after },
    ),
  ]);
  for (const [aspect, name, textOf] of RUN_FACTS) {
    const [first, second] = [textOf(old), textOf(now)];
    if (first === null || second === null) gaps.push(`${name}: not recorded for both runs.`);
    else add({ aspect, name }, first, second);
  }

  for (const path of new Set([...files, ...SETTINGS_FILES, 'packages.yml'])) {
    const second = await projectText(library, after, path);
    const isSetting = SETTINGS_FILES.includes(path);
    const first = second === null && !isSetting ? null : await projectText(library, before, path);
    if (first !== null && second !== null)
      add({ aspect: 'file', name: path, scope: files.includes(path) ? 'node' : 'run' }, first, second);
    else if (path === PROJECT_FILE) gaps.push(`${path} and its vars: not archived for both runs.`);
    else if (isSetting && first !== second) gaps.push(`${path}: only one run's archive holds it.`);
  }

  const lacking = [before, after].filter((runId) => !described.includes(runId));
  if (lacking.length === 0) {
    const shown = [old, now].filter(({ command }) => command === 'show').length;
    if (shown === 1) gaps.push('Compiled SQL, since dbt show adds its limit to it.');
    const found = (await manifestDifferences(db, { before, after })).filter(
      ({ aspect }) => shown !== 1 || aspect !== 'compiled',
    );
    const hasSeeds = found.some(
      ({ node, aspect, how }) => node?.startsWith('seed.') && aspect === 'code' && how === 'changed',
    );
    if (hasSeeds && (await lineEndsDiffer(db, before, after)))
      gaps.push(`Whether a seed's rows changed. ${OTHER_LINE_ENDS}`);
    const hasMacros = node !== null && found.some(({ aspect }) => aspect === 'macro');
    const own = new Set([node, ...(hasMacros ? await macrosCalledBy(db, after, node) : [])]);
    for (const difference of found) {
      const scope = own.has(difference.node)
        ? 'node'
        : upstream?.has(difference.node ?? '')
          ? 'upstream'
          : 'elsewhere';
      differences.push({ ...difference, scope });
    }
  } else {
    gaps.push(
      `The project's code, macros and configs: no manifest of run ${lacking.map(shortId).join(' or ')}.`,
    );
    const sent = node && (await sentByBoth(db, before, after, node));
    if (sent) add({ aspect: 'sent', scope: 'node', node, name: shownName(node) }, sent.before, sent.after);
  }
  differences.sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  return { differences, gaps, hasManifests: lacking.length === 0 };
}
