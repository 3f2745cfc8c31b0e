import type { Execution, NodeHistory } from '../../../shared/contract/catalog.ts';
import { COMPILED, isTest } from '../../../shared/resource-types.ts';
import type { Library } from '../library/library.ts';
import { IS_ORDINARY, isKnownBy, labelsOf, runsAround, STATUS } from './outcomes.ts';
import { flipsOf, SUCCEEDED, slowdownOf, VERDICTS } from './trends.ts';

const LONGEST_MESSAGE = 300;

type Result = Omit<Execution, 'command' | 'when' | 'startedAt' | 'localTime' | 'changedSince'> & {
  isOrdinary: boolean;
};

const iso = (microseconds: string) => `strftime(make_timestamp(${microseconds}), '%Y-%m-%dT%H:%M:%S.%gZ')`;

async function resultsOf(library: Library, runId: string, uniqueId: string): Promise<Result[]> {
  const labels = (await labelsOf(library, runId)).filter((own) => own.uniqueId === uniqueId);
  return library.db.list<Result>(
    `{runId: run_id, node: node, status: ${STATUS}, nodeStartedAt: ${iso('r.started_at')}, nodeEndedAt: ${iso('r.ended_at')},
      seconds: if(r.status = 'skipped', null, r.duration_s), "rows": store.counted_rows(rows_affected, adapter_response),
      failures: failures,
      message: if(length(message) > ${LONGEST_MESSAGE}, left(message, ${LONGEST_MESSAGE}) || '…', message),
      loadedAt: ${iso('loaded_at')}, ageSeconds: if(loaded_at is null, null, age_s), isOrdinary: ${IS_ORDINARY},
      hasLog: run_id in (select run_id from store.run_contents where kind in ('log', 'query_log'))}`,
    `from store.run_results r join store.runs using (run_id)
    where ${labels.length > 0 ? 'node = $uniqueId or list_contains($labels, node)' : 'node = $uniqueId'}`,
    { uniqueId, labels: labels.map(({ label }) => label) },
  );
}

/** A digest of the node's code in each run that has a manifest of its own. */
async function codeByRun({ db }: Library, uniqueId: string): Promise<Map<string, string>> {
  const pairs = await db.list<[string, string]>(
    '[run_id, code]',
    `from (select content_id, definition_id from store.members where unique_id = $uniqueId)
    join (
      select definition_id, md5(concat(checksum, raw_code)) as code from store.definitions where unique_id = $uniqueId
    ) using (definition_id)
    join store.run_contents using (content_id)`,
    { uniqueId },
  );
  return new Map(pairs);
}

export async function historyOf(library: Library, runId: string, uniqueId: string): Promise<NodeHistory> {
  const [runs, results, codes] = await Promise.all([
    runsAround(library, runId),
    resultsOf(library, runId, uniqueId),
    codeByRun(library, uniqueId),
  ]);
  const byRun = new Map(results.map((result) => [result.runId, result]));
  let previous: string | undefined;
  const executions = runs.flatMap((run) => {
    const result = byRun.get(run.runId);
    if (!result) return [];
    const code = run.when === 'unknown' ? undefined : codes.get(run.runId);
    const changedSince = code && previous && codes.get(previous) !== code ? previous : null;
    if (code) previous = run.runId;
    // Spreading both into a new object takes several times as long.
    return Object.assign(result, run, { changedSince });
  });

  const known = executions.filter(isKnownBy).reverse();
  const successes = known.filter(({ status }) => SUCCEEDED.includes(status));
  return {
    executions: JSON.stringify(executions),
    last: known.find(({ status }) => status !== COMPILED) ?? known[0] ?? null,
    lastSuccess: successes[0] ?? null,
    slowdown: slowdownOf(successes.flatMap(({ seconds, isOrdinary }) => (isOrdinary ? (seconds ?? []) : []))),
    flips: isTest(uniqueId)
      ? flipsOf(known.map(({ status }) => status).filter((status) => VERDICTS.includes(status)))
      : null,
  };
}
