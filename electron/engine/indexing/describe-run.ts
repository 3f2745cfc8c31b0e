import type { Notice } from '../../../shared/contract/runs.ts';
import { counted } from '../../../shared/words.ts';
import { isUntimed, SECOND } from '../logs/record.ts';
import { optionsOfCommandLine } from '../logs/run-options.ts';
import { type QuerySpan, shiftIntoQuery, shiftToUtc } from './date-log.ts';
import { isLog, type Part } from './part.ts';
import type { StitchedLog, Stretch } from './stitch-log.ts';

const ALL_ROWS = { fromSeq: 0, toSeq: 2 ** 31 - 1, seqShift: 0, clockShift: 0 };
/** Below this, a duration is shown in tenths of a second. */
const SHORT_RUN_SECONDS = 60;

const STAND_INS =
  'When something stops dbt 2.0, its run_results.json may give every selected node a "Compilation Error", even those that ran well or never started.';

const OVERLAPS = {
  cut: "Another dbt process began to write to this log, and their lines cannot be told apart. The rest of this run stands in that one's log.",
  mixed:
    'Other dbt processes wrote to this log too, and their lines cannot be told apart, so no line is tied to a node and no outcome is taken from it.',
};

const note = (text: string): Notice => ({ tone: 'note', text });
const warning = (text: string): Notice => ({ tone: 'warning', text });

const contradiction = (shown: Part, other: Part) =>
  warning(
    `${other.path} claims to be from this run too, but contradicts ${shown.path}, which is shown. Both are kept.`,
  );

/** Of each kind the first imported, or a fuller copy that agrees with it. */
function chooseArtifacts(parts: Part[]): { chosen: Part[]; contradictions: Notice[] } {
  const chosen = new Map<string, Part>();
  const contradictions = new Map<string | null, Notice>();
  for (const part of parts.filter((part) => !isLog(part))) {
    const earlier = chosen.get(part.kind);
    if (earlier && earlier.claim !== part.claim) contradictions.set(part.claim, contradiction(earlier, part));
    else if (!earlier || part.weight > earlier.weight) chosen.set(part.kind, part);
  }
  return { chosen: [...chosen.values()], contradictions: [...contradictions.values()] };
}

function timesOf(stretches: Stretch[], artifacts: Part[], query: QuerySpan | undefined) {
  const [head, tail] = [stretches[0], stretches.at(-1)];
  const stated = artifacts.find(({ startedAt }) => startedAt !== null)?.startedAt ?? null;
  const reported = artifacts
    .filter(({ kind }) => kind !== 'manifest')
    .flatMap(({ generatedAt }) => generatedAt ?? []);
  const ended = reported.length === 0 ? null : Math.max(...reported);
  const first = head?.part.firstClock ?? 0;
  const last = (tail?.part.lastClock ?? 0) + (tail?.clockShift ?? 0);
  const hasEnd = tail?.part.status != null;
  const span = {
    first,
    last,
    hasStart: head?.part.hasStart ?? false,
    hasEnd,
    parsed: head?.part.parsedClock ?? null,
    isUtc: head?.part.layout === 'console',
  };
  const settled = () => shiftToUtc(span, artifacts) ?? (query ? shiftIntoQuery(span, query) : null);
  const shift = !head || isUntimed(head.part) ? null : head.part.dated ? 0 : settled();

  const recorded = artifacts
    .flatMap(({ generatedAt, workedAt }) => [generatedAt, workedAt])
    .filter((at) => at !== null);
  const logged = shift === null ? [] : [first + shift];
  const earliest = Math.min(...recorded, ...logged);
  const exactStart = (span.hasStart ? logged[0] : undefined) ?? stated;
  const startedAt = exactStart ?? (Number.isFinite(earliest) ? earliest : null);
  const endedAt = hasEnd && shift !== null ? last + shift : ended;
  const measured =
    span.hasStart && hasEnd
      ? last - first
      : exactStart !== null && endedAt !== null
        ? endedAt - exactStart
        : null;
  return {
    shift,
    startIsEarliestRecord: startedAt !== null && exactStart === null,
    startedAt,
    endedAt,
    // No run takes no time: its clock was too coarse to tell.
    durationS: measured !== null && measured > 0 ? measured / SECOND : null,
    hasWholeSeconds: span.isUtc && first % SECOND === 0 && last % SECOND === 0,
    localStart: head && !isUntimed(head.part) && startedAt === null ? first : null,
  };
}

function noticesOf(parts: Part[], chosen: Part[], log: StitchedLog): Notice[] {
  const notices: Notice[] = [];
  for (const { path, schemaVersion, newestKnownVersion } of chosen) {
    if ((schemaVersion ?? 0) <= (newestKnownVersion ?? 0)) continue;
    const versions = `has schema version ${schemaVersion}, and Runback knows up to ${newestKnownVersion}`;
    notices.push(warning(`${path} ${versions}. It was read as far as it is understood.`));
  }
  const joined = parts.find((part) => part.runId !== part.matchedRunId);
  if (joined)
    notices.push(
      note(`Inferred: ${joined.path} names no invocation id, and was joined to this run by its times.`),
    );
  if (log.stretches[0]?.part.hasStart === false && log.stretches[0].part.kind === 'log') {
    notices.push(
      note(
        "The log starts in the middle of this run; its beginning was rotated, cut away, or below the log's level.",
      ),
    );
  }
  const shown = log.stretches[0]?.part;
  if (shown?.layout === 'fusion_console') {
    const times = isUntimed(shown) ? ' It has no times either.' : '';
    notices.push(
      note(`dbt 2.0's console marks no phases: all before the first result counts as start.${times}`),
    );
  }
  if (log.overlap) {
    const remedy = chosen.some(({ kind }) => kind === 'run_results')
      ? ''
      : ' Its run_results.json has the outcome.';
    notices.push(
      warning(`${OVERLAPS[log.overlap]}${remedy} A --log-path for each process keeps them apart.`),
    );
  }
  const lost =
    log.overlap === 'mixed' ? [] : [...new Set(log.stretches.flatMap(({ part }) => part.lostBatches))];
  if (lost.length > 0) {
    const others = lost.length > 1 ? ` and ${counted(lost.length - 1, 'other')}` : '';
    notices.push(
      warning(
        `The log says that ${lost[0]}${others} failed, though dbt reports no error for that, so dbt retry will not repeat it.`,
      ),
    );
  }
  if (log.mayHaveGap)
    notices.push(note('The log was put together from pieces, and lines between them may be missing.'));
  return notices;
}

/** A run's row and its contents, from all the parts that speak of it, in the order of their import. */
export function describeRun(
  runId: string,
  parts: Part[],
  log: StitchedLog,
  sample: boolean,
  queries: Map<string, QuerySpan>,
) {
  const { chosen, contradictions } = chooseArtifacts(parts);
  const [shownLog] = log.stretches;
  if (shownLog) contradictions.push(...log.contradicting.map((other) => contradiction(shownLog.part, other)));
  const { stretches } = log;
  const logParts = parts.filter((part) => isLog(part) && !log.contradicting.includes(part));
  const succeeded = logParts.find(({ status }) => status === 'success');
  const failed = chosen.find(({ kind, status }) => kind === 'run_results' && status === 'error');
  if (succeeded && failed) {
    contradictions.push(
      warning(`${succeeded.path} says that this run succeeded, but ${failed.path} lists failures.`),
    );
  }
  // The log knows best how dbt was called and how it ended.
  const witnesses = [...stretches.map(({ part }) => part), ...logParts, ...chosen];
  const fact = <Name extends keyof Part>(name: Name, from = witnesses) =>
    from.find((part) => part[name] !== null)?.[name] ?? null;

  const queryOwner = parts
    .filter(({ queryId }) => queryId)
    .sort((a, b) => +a.queryIdInferred - +b.queryIdInferred)[0];
  const query = queries.get(queryOwner?.queryId ?? '');
  const { shift, startIsEarliestRecord, hasWholeSeconds, ...times } = timesOf(stretches, chosen, query);
  const objectName = fact('objectName', parts);
  const project = fact('project') ?? fact('folderProject', parts);
  const adapter = fact('adapter');
  const name = `${project ?? ''}/${adapter ?? fact('folderAdapter', parts) ?? ''}`;
  const projectKey = `${sample ? 'sample:' : ''}${objectName ?? name}`;
  const deploy = parts.some(({ inDeploy }) => inDeploy);

  // The log of `dbt freshness` cannot be told from that of `dbt source freshness`.
  const command = parts.some(({ command }) => command === 'freshness') ? 'freshness' : fact('command');
  const commandLine = fact('commandLine');
  const options =
    fact('options', [...chosen, ...witnesses]) ?? (commandLine ? optionsOfCommandLine(commandLine) : null);

  const notices = [...contradictions, ...noticesOf(parts, chosen, log)];
  if (startIsEarliestRecord)
    notices.push(note('No file says when this run started; its earliest recorded time is shown.'));
  if (hasWholeSeconds && times.durationS !== null && times.durationS < SHORT_RUN_SECONDS)
    notices.push(note("A console's times have whole seconds, so the duration may be off by up to one."));
  if (queryOwner?.queryIdInferred) {
    notices.push(
      note("Inferred: the query's folder has no log, so its id went to the run of its newest artifact."),
    );
  }

  const queryLog = parts.filter(({ kind }) => kind === 'query_log').sort((a, b) => b.weight - a.weight)[0];
  const besideLog = shownLog?.part.kind === 'log' ? queryLog : undefined;
  const listed = chosen.find(({ kind }) => kind === 'run_results' || kind === 'sources');
  // After a failed parse they name only the nodes that are at fault.
  const hasStandIns = listed?.listsStandIns && fact('error')?.phase !== 'parse';
  const hasWholeLog = shownLog?.part.kind === 'log' && stretches.at(-1)?.part.status === 'error';
  const reported = hasStandIns && hasWholeLog ? undefined : listed;
  if (hasStandIns) {
    const remedy = reported
      ? 'Only its log can tell which did fail.'
      : "The log's results are shown instead.";
    notices.push(warning(`${STAND_INS} ${remedy}`));
  }
  // Some versions leave out of sources.json a source whose freshness query failed.
  const lacksBrokenSources = reported?.kind === 'sources' && !reported.listsRuntimeErrors;
  const content = ({ kind, contentId }: Part) => ({ runId, kind, contentId, ...ALL_ROWS });
  return {
    run: {
      runId,
      queryId: queryOwner?.queryId,
      objectName,
      projectKey,
      deploy,
      ownObjectName: objectName,
      ownProjectKey: projectKey,
      ownDeploy: deploy,
      project,
      adapter,
      target: fact('target'),
      command,
      // A retry's results name the command that it repeated, and the retry too only if it was typed.
      task: fact('retriedCommand') ?? (command === 'retry' ? (listed?.command ?? command) : command),
      commandLine,
      options,
      vars: options?.vars ? String(options.vars) : (fact('vars') ?? (options && '{}')),
      status: failed?.status ?? fact('status') ?? 'unknown',
      dbtVersion: fact('dbtVersion', [...chosen, ...witnesses]),
      error: fact('error'),
      ...times,
      position: (parts.find(isLog) ?? parts[0])?.partId,
      conflicting: contradictions.length > 0,
      sample,
      overlap: log.overlap,
      hasArtifacts: chosen.length > 0,
      hasDebugLog: log.stretches.some(({ part }) => part.hasDebug),
      notices,
    },
    contents: [
      ...chosen.map((part) => ({ ...content(part), givesResults: part !== listed || part === reported })),
      ...log.stretches.map(({ part, clockShift, ...range }) => ({
        ...content(part),
        ...range,
        clockShift: clockShift + (shift ?? 0),
        timed: !isUntimed(part),
        dated: shift !== null,
        givesEvents: true,
        givesResults: log.overlap !== 'mixed' && (!reported || lacksBrokenSources),
        onlyStatus: reported ? 'runtime error' : null,
        // The query log has the same statements, and their durations and query ids as well.
        givesStatements: !besideLog,
      })),
      ...(besideLog ? [{ ...content(besideLog), dated: true, givesStatements: true }] : []),
    ],
  };
}
