import type { AgreementCheck, RunAgreement, Verdict } from '../../../shared/contract/integrity.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { counted, formatCount, formatInstant } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import { ZONE_STEP } from '../indexing/date-log.ts';
import type { Library } from '../library/library.ts';
import { remembered } from '../library/remember.ts';
import { SECOND } from '../logs/record.ts';
import { type Nodes, type Run, readWitnesses, type Stranger, type Witness } from './witnesses.ts';

const ROLES = ['log', 'manifest', 'results'] as const;
const SLACK = 60 * SECOND;
const MOST_NAMED = 5;

interface Evidence {
  run: Run;
  witnesses: Witness[];
  has: Witness['role'][];
  strangers: Stranger[];
  nodes: Nodes | undefined;
  /** The log's span, open at an end that is missing. */
  log: { first: number; last: number; isWhole: boolean; dated: boolean } | undefined;
}

type Outcome = [Verdict, string];

const and = new Intl.ListFormat('en-GB');
const rolesOf = (witnesses: Witness[]) => ROLES.filter((role) => witnesses.some((one) => one.role === role));
const instant = (microseconds: number) => formatInstant(new Date(microseconds / 1000).toISOString());
const few = (names: string[]) =>
  names.slice(0, MOST_NAMED).join(', ') +
  (names.length > MOST_NAMED ? ` and ${formatCount(names.length - MOST_NAMED)} more` : '');

function lacking({ has }: Evidence, ...needed: Witness['role'][]): Outcome | undefined {
  const absent = needed.filter((role) => !has.includes(role));
  return absent.length === 0 ? undefined : ['unchecked', `The run has no ${absent.join(' and no ')}.`];
}

function invocationId({ witnesses, strangers, log }: Evidence): Outcome {
  const during = strangers.find(
    ({ generatedAt: at }) => log?.isWhole && log.dated && at >= log.first && at <= log.last,
  );
  if (during)
    return [
      'disagree',
      `${during.path} was written while this log ran, but names the invocation ${during.otherId}.`,
    ];
  const naming = rolesOf(witnesses.filter(({ hasId }) => hasId));
  const beside = strangers[0] ? ` ${strangers[0].path}, beside the log, names another invocation.` : '';
  return naming.length > 1
    ? ['agree', `The ${and.format(naming)} name the same invocation.${beside}`]
    : ['unchecked', `Fewer than two of its files name an invocation.${beside}`];
}

function version({ witnesses }: Evidence): Outcome {
  const stating = witnesses.filter(({ dbtVersion }) => dbtVersion);
  if (rolesOf(stating).length < 2) return ['unchecked', 'Fewer than two of its files name a version.'];
  // Logs write 1.0.0-rc1 where artifacts write 1.0.0rc1.
  const versions = new Set(stating.map(({ dbtVersion }) => dbtVersion?.replaceAll('-', '')));
  return versions.size === 1
    ? ['agree', `The ${and.format(rolesOf(stating))} say ${stating[0]?.dbtVersion}.`]
    : ['disagree', `${stating.map(({ path, dbtVersion }) => `${path} says ${dbtVersion}`).join('; ')}.`];
}

function times(evidence: Evidence): Outcome {
  const { witnesses, log } = evidence;
  const stamps = witnesses
    .filter(({ role }) => role !== 'log')
    .flatMap(({ generatedAt, workedAt }) => [generatedAt, workedAt])
    .filter((at) => at !== null);
  if (!log || stamps.length === 0)
    return ['unchecked', 'It takes a log and a dated artifact to compare times.'];
  const [from, to] = [Math.min(...stamps), Math.max(...stamps)];
  const [least, most] = [to - log.last - SLACK, from - log.first + SLACK];
  const span = `from ${instant(from)} to ${instant(to)}`;
  const fits = log.dated ? least <= 0 && most >= 0 : Math.ceil(least / ZONE_STEP) * ZONE_STEP <= most;
  if (!fits)
    return [
      'disagree',
      `The artifacts' times, ${span}, do not fit within the log's${log.dated ? '' : ' in any time zone'}.`,
    ];
  return log.isWhole
    ? [
        'agree',
        `The artifacts' times, ${span}, fit within the log's. A log's clock may state no date or zone.`,
      ]
    : ['unchecked', 'The log lacks its start or its end.'];
}

function definedNodes(evidence: Evidence): Outcome {
  const { nodes } = evidence;
  const absent = lacking(evidence, 'manifest', 'results');
  if (absent || !nodes?.listed) return absent ?? ['unchecked', 'The results list no node.'];
  return nodes.undefinedNodes.length > 0
    ? ['disagree', `The results list ${few(nodes.undefinedNodes)}, which the manifest does not define.`]
    : ['agree', `The manifest defines the nodes of ${counted(nodes.listed, 'result')}.`];
}

function statuses(evidence: Evidence): Outcome {
  const { nodes, log } = evidence;
  const absent = lacking(evidence, 'log', 'results');
  if (absent || !nodes?.logged) return absent ?? ['unchecked', 'The log reports no node’s status.'];
  const { otherStatus, onlyLogged, onlyListed, matched, labelled } = nodes;
  const unlogged = log?.isWhole && labelled === 0 ? onlyListed : [];
  const faults = [
    otherStatus.length > 0 && `Statuses differ: ${few(otherStatus)}.`,
    onlyLogged.length > 0 && `Only the log has ${few(onlyLogged)}.`,
    unlogged.length > 0 && `Only the results have ${few(unlogged)}.`,
  ].filter(Boolean);
  if (faults.length > 0) return ['disagree', faults.join(' ')];
  if (matched === 0) return ['unchecked', 'The log’s nodes could not be matched with the results.'];
  const rest = onlyListed.length > 0 ? ` ${counted(onlyListed.length, 'other')} could not be matched.` : '';
  return ['agree', `The log and the results give the same status for ${counted(matched, 'node')}.${rest}`];
}

function copies({ run, witnesses }: Evidence): Outcome {
  if (run.conflicting)
    return ['disagree', run.notices.flatMap(({ tone, text }) => (tone === 'warning' ? text : [])).join(' ')];
  return witnesses.some((witness) => witness.copies > 1)
    ? ['agree', 'No copy of its files contradicts another.']
    : ['unchecked', 'The library has one copy of each file.'];
}

const CHECKS = {
  'Invocation id': invocationId,
  'dbt version': version,
  Times: times,
  Nodes: definedNodes,
  Statuses: statuses,
  Copies: copies,
};

function spanOf(logs: Witness[]): Evidence['log'] {
  if (logs.length === 0) return undefined;
  const first = logs.find(({ hasStart }) => hasStart)?.firstClock ?? Number.NEGATIVE_INFINITY;
  const last = logs.find(({ hasEnd }) => hasEnd)?.lastClock ?? Number.POSITIVE_INFINITY;
  return { first, last, isWhole: Number.isFinite(last - first), dated: logs.every(({ dated }) => dated) };
}

async function compare(db: Queries, runIds: string[]): Promise<RunAgreement[]> {
  const read = await readWitnesses(db, runIds);
  const byRun = <Row extends { runId: string }>(rows: Row[]) => groupBy(rows, ({ runId }) => runId);
  const [witnessesOf, strangersOf, nodesOf] = [
    byRun(read.witnesses),
    byRun(read.strangers),
    byRun(read.nodes),
  ];
  return read.runs.map((run) => {
    const { runId, startedAt, command } = run;
    const witnesses = witnessesOf.get(runId) ?? [];
    const has = rolesOf(witnesses);
    const log = spanOf(witnesses.filter(({ role }) => role === 'log'));
    const evidence = {
      run,
      witnesses,
      has,
      log,
      strangers: strangersOf.get(runId) ?? [],
      nodes: nodesOf.get(runId)?.[0],
    };
    const checks = Object.entries(CHECKS).map(([name, check]): AgreementCheck => {
      const [outcome, detail] = check(evidence);
      return { name, outcome, detail };
    });
    const any = (verdict: Verdict) => checks.some(({ outcome }) => outcome === verdict);
    const verdict = any('disagree') ? 'disagree' : any('agree') && has.length > 1 ? 'agree' : 'unchecked';
    return { runId, startedAt, command, verdict, has, checks };
  });
}

const comparedSoFar = remembered(async (_, __: null) => new Map<string, RunAgreement>());

/** Whether each run's log, manifest and results tell the same story. A run is compared once for all periods. */
export async function agreementOf(library: Library, runIds: string[]): Promise<RunAgreement[]> {
  const known = await comparedSoFar(library, null);
  const missing = runIds.filter((runId) => !known.has(runId));
  if (missing.length > 0) for (const run of await compare(library.db, missing)) known.set(run.runId, run);
  return runIds.flatMap((runId) => known.get(runId) ?? []);
}
