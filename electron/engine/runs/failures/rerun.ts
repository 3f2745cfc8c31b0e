import { join } from 'shlex';
import { parseDocument } from 'yaml';
import type { Rerun } from '../../../../shared/contract/failures.ts';
import type { RunDetail } from '../../../../shared/contract/runs.ts';
import { isHook, isUniqueId, shownName, typeOf } from '../../../../shared/node-names.ts';
import { literal } from '../../../../shared/snowflake-sql.ts';
import { hasFailed, ONLY_COMPILING } from '../../../../shared/statuses.ts';
import { counted } from '../../../../shared/words.ts';
import type { Queries } from '../../duckdb/database.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { skipsParsing } from '../../logs/commands.ts';
import { optionsOfCommandLine, type RunOptions } from '../../logs/run-options.ts';
import { MASK } from '../../secrets/mask.ts';
import { maskedYaml } from '../../secrets/mask-values.ts';
import { argumentsOf, asWords } from '../compare/arguments.ts';
import { hasFoundRows } from './message.ts';
import type { Scene } from './scene.ts';
import { type Selectable, selectionOf } from './selection.ts';

const BUILT = ['model', 'seed', 'snapshot', 'test', 'unit_test', 'function'];

/** The commands that take a selection, with what each of them runs. */
const RUNS = new Map([
  ['build', BUILT],
  ['run', ['model']],
  ['test', ['test', 'unit_test']],
  ['seed', ['seed']],
  ['snapshot', ['snapshot']],
  ['clone', ['model', 'seed', 'snapshot']],
  ['compile', [...BUILT, 'analysis']],
  ['source freshness', ['source']],
]);

const UNDONE = ['skipped', 'cancelled'];

const NOT_ON_SNOWFLAKE = ['debug', 'init', 'login', 'clone', 'docs serve'];

const selectables = (db: Queries, contentId: number) =>
  db.list<Selectable>(
    `{node: m.unique_id, fqn: coalesce(details->>'$.fqn[*]', []), path: path,
      runs: enabled and materialized is distinct from 'ephemeral'}`,
    'from store.members m join store.definitions using (definition_id) where content_id = $contentId',
    { contentId },
  );

/** More would bury the selection. */
const MOST_EXCLUDED = 10;

function takesType(
  { 'resource-type': only, 'exclude-resource-type': others }: RunOptions,
  type: string,
): boolean {
  const lists = (given: typeof only, ...words: string[]) =>
    [given].flat().some((word) => words.includes(String(word)));
  return !lists(others, type) && (!only || lists(only, type, 'all', 'default'));
}

/** dbt records YAML as JSON, where a date becomes text. The command line has it as typed, unless that is cut. */
function asTyped(flag: string, recorded: string, commandLine: string | null): string {
  const typed = String(optionsOfCommandLine(commandLine ?? '')[flag] ?? '');
  const isWhole = typed.startsWith('{') && parseDocument(typed).errors.length === 0;
  return isWhole && !recorded.includes(MASK) ? typed : recorded;
}

/** Why the nodes that are left to do cannot be listed. */
function whyWhole({ run, faults, hasUnnamedSkips }: Scene): string | null {
  if (run.status === 'unknown') return 'No file says how the run ended, or which nodes it had yet to start.';
  // A command that only compiles stops at its first error.
  const hasStopped =
    faults.some(({ node }) => node === null) || (run.error && ONLY_COMPILING.includes(run.task ?? ''));
  if (hasStopped) return 'dbt stopped before the command was done.';
  if (hasUnnamedSkips) return 'The log counts nodes that dbt did not start, and no file names them.';
  const broken = faults.filter(({ status }) => status !== 'warn');
  if (broken.length === 0) return 'No file says what failed.';
  const onlyHooks = broken.every(({ resourceType }) => resourceType === 'operation');
  return onlyHooks ? 'A project hook runs only as part of a command.' : null;
}

/** Without debug lines, a log calls a skipped model a relation. */
const typeIn = (node: string) => typeOf(node).replace('relation', 'model');

/** Only a retry's results say which command it repeats. Otherwise this is the narrowest that runs all the nodes. */
function standInCommand({ run, statuses }: Scene): string {
  if (run.task && run.task !== 'retry') return run.task;
  const types = [...statuses.keys()].filter((node) => !isHook(node)).map(typeIn);
  if (types.includes('macro') || types.includes('sql_operation')) return 'run-operation';
  const runsAll = (command: string) => types.every((type) => RUNS.get(command)?.includes(type));
  return ['run', 'test', 'seed', 'snapshot', 'source freshness'].find(runsAll) ?? 'build';
}

/** The option with which the command was given its SQL. dbt logs that without quotes, so where it ends is unknown. */
function inlineFlag({ run, statuses }: Scene, command: string): string | undefined {
  if (command === 'run-operation' && [...statuses.keys()].some((node) => typeOf(node) === 'sql_operation'))
    return 'sql';
  return / --(sql|inline|inline-direct)[ =]/.exec(run.commandLine ?? '')?.[1];
}

const identifier = (name: string) => (/^[a-z_][\w$]*$/i.test(name) ? name : quoteName(name));

function executeDbtProject(run: RunDetail, words: string[]): string {
  const parts = run.objectName?.match(/"(?:[^"]|"")+"|[^.]+/g);
  const object = parts?.map((part) => (/^"(?:[^"]|"")+"$/.test(part) ? part : identifier(part))).join('.');
  return `EXECUTE DBT PROJECT ${object ?? '<database>.<schema>.<project>'}\n  ARGS = ${literal(join(words))};`;
}

export async function rerunOf(db: Queries, scene: Scene, masked = false): Promise<Rerun | null> {
  const { run, graph, statuses } = scene;
  if (run.status === 'success' && run.failed === 0) return null;
  const [recorded, all] = await Promise.all([argumentsOf(db, run.runId), selectables(db, graph.contentId)]);
  const notes: string[] = [];
  const needsStandIn = (run.command ?? 'retry') === 'retry' && !whyWhole(scene);
  const command = needsStandIn ? standInCommand(scene) : run.command;
  if (!command) return null;

  // `dbt retry` records the options of the command that it repeats, and takes few of them itself.
  const options: RunOptions = command === 'retry' ? {} : { ...recorded.options };
  if (run.target && !skipsParsing(command)) options.target = [run.target];
  if (recorded.vars && recorded.vars !== '{}') options.vars = [recorded.vars];
  for (const flag of ['vars', 'args']) {
    if (options[flag]) options[flag] = [asTyped(flag, String(options[flag]), run.commandLine)];
    if (masked && options[flag]) options[flag] = [maskedYaml(String(options[flag]))];
  }
  const inline = inlineFlag(scene, command);
  if (inline) {
    options[inline] = ['<sql>'];
    notes.push('Put the SQL that it was given in place of <sql>.');
  } else if (command === 'run-operation') options.macro ??= ['<macro>'];
  if (!run.command)
    notes.push(`The archive does not name the command. dbt ${command} is the narrowest that runs its nodes.`);
  if (!recorded.options) notes.push("The archive does not record this run's options. Add any that it had.");

  const types = (RUNS.get(command) ?? []).filter((type) => takesType(options, type));
  const left = [...statuses].filter(([, status]) => hasFailed(status) || UNDONE.includes(status ?? ''));
  const wanted = new Set(left.map(([node]) => node).filter((node) => types.includes(typeIn(node))));
  const reason = whyWhole(scene) ?? (wanted.size === 0 ? 'It has no nodes to choose from.' : null);
  if (reason && !run.command) return null;
  if (!reason) {
    const { words, extraTests } = selectionOf(wanted, types, graph, all);
    const wasNarrowed = options.exclude ?? options.selector ?? options['indirect-selection'];
    const leftOut =
      wasNarrowed && graph.origin === 'own' ? extraTests.filter(({ node }) => !statuses.has(node)) : [];
    const excluded = leftOut.length > MOST_EXCLUDED ? [] : leftOut;
    for (const flag of ['exclude', 'selector']) delete options[flag];
    options.select = words;
    if (excluded.length > 0) options.exclude = excluded.map(({ word }) => word);
    if (options['indirect-selection']) options['indirect-selection'] = ['eager'];
    const added = extraTests.length - excluded.length;
    if (added > 0) notes.push(`dbt adds ${counted(added, 'other test')} of these nodes.`);
    if (graph.origin !== 'own')
      notes.push(
        `The run has no manifest of its own, so a name may also match a folder or a package${wasNarrowed ? ', and tests that it left out may come along' : ''}.`,
      );
    if (
      scene.faults.some(
        ({ resourceType, status, message }) =>
          resourceType === 'test' && status === 'fail' && hasFoundRows(status, message),
      )
    )
      notes.push(
        'A failed test reads the same rows again. If the fix is in a model or a seed, select that too.',
      );
    const parts = left.flatMap(([node, status]) =>
      status !== 'partial success' ? [] : typeOf(node) === 'function' ? 'overload' : 'batch',
    );
    if (parts.length > 0)
      notes.push(
        `This repeats every ${[...new Set(parts)].join(' and ')}. With this run's results in target/, dbt retry repeats only the failed ones.`,
      );
    if ([...wanted].some((node) => !isUniqueId(node) && /^(?:model|seed|snapshot|function) /.test(node)))
      notes.push('Without debug lines, a log calls a node by its alias. Put its name in place of any alias.');
    for (const node of [...wanted].filter(
      (node) => scene.continuing.has(node) && statuses.get(node) === 'error',
    ))
      if (graph.children(node).some((child) => statuses.get(child) === 'success'))
        notes.push(
          `Models below ${shownName(node)} ran although it failed. Select them too, to build them on its new rows.`,
        );
    if (options['fail-fast'] && run.skipped === 0)
      notes.push('--fail-fast may have kept dbt from reaching other nodes, which no file lists.');
  }

  const words = (chosen: RunOptions) => [...command.split(' '), ...asWords(chosen)];
  const dbt = join(['dbt', ...words(options)]);
  if (dbt.includes(MASK)) notes.push(`Put the real values in place of ${MASK}.`);
  const isSnowflake =
    (run.adapter === 'snowflake' || run.queryId !== null || run.objectName !== null) &&
    !NOT_ON_SNOWFLAKE.includes(command);
  if (isSnowflake && options.state) notes.push('dbt Projects on Snowflake may refuse --state.');
  return {
    isPartial: !reason,
    summary: reason
      ? `The whole command. ${reason}`
      : `The ${counted(wanted.size, 'node')} that failed or ${wanted.size === 1 ? 'was' : 'were'} skipped.`,
    dbt,
    snowflake: isSnowflake ? executeDbtProject(run, words(options)) : null,
    notes,
  };
}
