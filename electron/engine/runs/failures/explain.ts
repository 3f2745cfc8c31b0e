import * as z from 'zod';
import type { Affected, Explanation, MarkedCode, WrittenNode } from '../../../../shared/contract/failures.ts';
import type { Code } from '../../../../shared/contract/runs.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { shownName, typeOf } from '../../../../shared/node-names.ts';
import { isTest } from '../../../../shared/resource-types.ts';
import { ONLY_COMPILING } from '../../../../shared/statuses.ts';
import type { Queries } from '../../duckdb/database.ts';
import type { Library } from '../../library/library.ts';
import { filesNamedIn, projectFile } from '../compare/project-files.ts';
import { lateResults } from '../late-results.ts';
import { nodeDetail } from '../node-detail.ts';
import { causesOf, exposuresBelow, skippedBy, untracedSkips } from './causes.ts';
import type { Fault } from './faults.ts';
import { isFromWarehouse, queryIdIn } from './message.ts';
import { offendingLine, offendingSourceLine, sameLineIn } from './offending-line.ts';
import { ownersOf } from './owners.ts';
import type { Scene } from './scene.ts';
import { failingStatement, statementsBehind, writingStatements } from './statements.ts';

const WRITING_TYPES = ['model', 'seed', 'snapshot', 'function'];

export function faultOf({ faults }: Scene, node: string | null): Fault {
  const fault = faults.find((candidate) => candidate.node === node);
  if (!fault) throw new Refusal(node ? `${node} did not fail in this run.` : 'No error stopped this run.');
  return fault;
}

const ephemeralsIn = (db: Queries, contentId: number) =>
  db.values(
    z.string(),
    `select m.unique_id from store.members m join store.definitions using (definition_id)
    where content_id = $contentId and materialized = 'ephemeral'`,
    { contentId },
  );

async function affectedBy(db: Queries, fault: Fault, scene: Scene): Promise<Affected> {
  const { graph, statuses } = scene;
  const exposures = exposuresBelow(fault, scene);
  const skipped = skippedBy(fault, scene).sort((a, b) => +isTest(a) - +isTest(b));
  const [owners, ephemerals] = await Promise.all([
    ownersOf(db, graph.contentId, [fault.node ?? '', ...exposures, ...skipped]),
    ephemeralsIn(db, graph.contentId).then((nodes) => new Set(nodes)),
  ]);
  const owned = (node: string) => ({ node, name: shownName(node), owner: owners.get(node) ?? null });
  return {
    graph: graph.origin,
    owner: owners.get(fault.node ?? '') ?? null,
    skipped: skipped.map(owned),
    exposures: exposures.map(owned),
    untraced: graph.origin === 'own' || fault.status === 'warn' ? [] : untracedSkips(scene),
    unselected: [...graph.downstreamOf(fault.node ?? '')].filter(
      (node) => WRITING_TYPES.includes(typeOf(node)) && !statuses.has(node) && !ephemerals.has(node),
    ),
  };
}

/** The file that an error outside any node names, as it was when the run began. */
async function namedFile(library: Library, runId: string, message: string): Promise<Code> {
  const [path] = filesNamedIn(message);
  if (!path) return { text: null, why: 'The message names no file.' };
  const text = await projectFile(library, runId, path);
  return text === null
    ? { text, why: `The archive does not hold ${path} as this run read it.` }
    : { text, from: path };
}

/** Carries a mark over to other code, where the very same line stands once. */
function alsoIn(code: Code, marked: MarkedCode): MarkedCode {
  const line = marked.line && marked.text?.split('\n')[marked.line - 1];
  return { ...code, line: line && code.text ? sameLineIn(code.text, line) : undefined };
}

export async function explain(library: Library, scene: Scene, fault: Fault): Promise<Explanation> {
  const { db } = library;
  const { run, graph, statuses } = scene;
  const { node } = fault;
  const message = fault.message ?? '';
  const [[cause], affected, logged, detail] = await Promise.all([
    causesOf(db, scene, [fault]),
    affectedBy(db, fault, scene),
    statementsBehind(db, run, fault),
    node === null ? null : nodeDetail(library, run.runId, node),
  ]);
  if (!cause) throw new Error('A fault has no cause.');
  const [statements, listsStatements] = [logged ?? [], logged !== null];
  const failing = failingStatement(fault, statements);

  let sent: MarkedCode = failing
    ? { text: failing.sql, from: 'the log' }
    : {
        text: null,
        why: listsStatements
          ? 'The log shows no statement that failed.'
          : run.hasDebugLog
            ? 'The log has no lines that are known to be from this work.'
            : 'The archive has no debug log of this run.',
      };
  const isRefused = isFromWarehouse(message);
  if (!listsStatements && isRefused && detail?.runSql.text) sent = detail.runSql;
  let compiled: MarkedCode = detail?.compiled ?? { text: null, why: 'The error belongs to no node.' };
  let source: MarkedCode = detail?.source ?? (await namedFile(library, run.runId, message));

  const best = sent.text ?? compiled.text;
  const mark = isRefused && best ? offendingLine(message, best, failing !== undefined) : undefined;
  if (sent.text) {
    sent = { ...sent, line: mark?.line };
    compiled = alsoIn(compiled, sent);
  } else compiled = { ...compiled, line: mark?.line };
  const inSource = source.text ? offendingSourceLine(message, source.text) : undefined;
  source = inSource ? { ...source, line: inSource.line } : alsoIn(source, sent.text ? sent : compiled);
  // A Python model's code stands in the statement too.
  if (inSource && !mark?.line) [sent, compiled] = [alsoIn(sent, source), alsoIn(compiled, source)];

  // A unit test makes nothing but a temporary table.
  const mayWrite = node ? typeOf(node) !== 'unit_test' : run.task === 'run-operation';
  return {
    ...{ cause, sent, compiled, source, affected },
    message: fault.message,
    queryId: failing?.queryId ?? fault.queryId ?? queryIdIn(message),
    seq: failing?.seq ?? null,
    markNote: (inSource ?? mark)?.note ?? null,
    wrote: listsStatements
      ? await writingStatements(db, run, fault, mayWrite ? statements : [], failing)
      : null,
    testedAndWritten:
      node && typeOf(node) === 'test'
        ? graph.parents(node).filter((parent) => statuses.get(parent) === 'success')
        : [],
  };
}

export async function writtenNodes(db: Queries, runId: string): Promise<WrittenNode[]> {
  const rows = await db.rows(
    z.object({ node: z.string(), status: z.string(), rowsAffected: z.number().nullable() }),
    `select node, r.status, store.counted_rows(rows_affected, adapter_response) as rows_affected
    from store.run_results r join store.runs using (run_id)
    where run_id = $runId and r.status in ('success', 'partial success')
      -- What dbt-state spared, and a clone that found its table, succeed without work.
      and not coalesce(r.message ilike 'no-op%', false)
      and list_contains($types, regexp_extract(node, '^[a-z_]+'))
      and coalesce(not list_contains($onlyCompiling, task), true)
    order by seq`,
    { runId, types: WRITING_TYPES, onlyCompiling: ONLY_COMPILING },
  );
  const late = (await lateResults(db, runId))
    .filter(({ node, status }) => status === 'success' && WRITING_TYPES.includes(typeOf(node)))
    .map(({ node, status }) => ({ node, status, rowsAffected: null }));
  return [...rows, ...late].map((row) => ({ ...row, name: shownName(row.node) }));
}
