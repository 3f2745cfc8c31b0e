import { useEffect } from 'react';
import { api } from '../engine/client.ts';
import { libraryState } from '../engine/library-state.ts';
import { type AskAhead, MOST_RESULTS_AHEAD, whenIdle } from '../engine/when-idle.ts';
import { readSummary } from '../runs/read-summary.ts';
import { useStore } from '../ui/store.ts';
import { pageQuery, pagesOf } from '../ui/use-pages.ts';
import { useIsImporting } from './imports.ts';

const QUIET_MS = 1500;

async function readCatalog(ask: AskAhead): Promise<void> {
  const [newest] = await ask(api.catalog.projects.queryOptions());
  if (!newest) return;
  const input = { runId: newest.runId };
  await ask(api.catalog.overview.queryOptions({ input }));
  await ask(api.catalog.statuses.queryOptions({ input }));
  await ask(api.catalog.search.queryOptions({ input: { ...input, text: '' } }));
}

async function auditedScope(ask: AskAhead) {
  const [audited] = await ask(api.audit.projects.queryOptions());
  const { scopeOf } = await import('../../shared/audit/scope.ts');
  return audited && scopeOf(audited, {});
}

async function readAudit(ask: AskAhead): Promise<void> {
  const scope = await auditedScope(ask);
  if (!scope) return;
  for (const comparesFiles of [false, true])
    await ask(api.audit.answers.queryOptions({ input: { scope, comparesFiles } }));
}

async function readAuditViews(ask: AskAhead): Promise<void> {
  const scope = await auditedScope(ask);
  if (!scope) return;
  await ask(api.audit.completeness.queryOptions({ input: { scope } }));
  await ask(api.audit.controls.queryOptions({ input: { scope } }));
  await ask(api.audit.feeds.queryOptions({ input: { scope, day: scope.to, node: null } }));
}

async function readComparison(ask: AskAhead): Promise<void> {
  const { base, run } = await ask(api.compare.choose.queryOptions({ input: {} }));
  if (base && run)
    await ask(api.compare.summary.queryOptions({ input: { base: base.runId, run: run.runId } }));
}

async function readStages(ask: AskAhead): Promise<void> {
  const [first] = await ask(api.stages.projects.queryOptions());
  if (first) await ask(pageQuery(pagesOf(api.stages.results, { projectId: first.projectId }), 0));
}

async function readScreens(ask: AskAhead): Promise<void> {
  const { rows } = await ask(pageQuery(pagesOf(api.runs.list, {}), 0));
  const results = Math.max(0, ...rows.map((run) => run.results));
  const [newest] = rows;
  if (newest && newest.results <= MOST_RESULTS_AHEAD) await readSummary(newest.runId, ask);
  if (newest && results <= MOST_RESULTS_AHEAD) {
    for (const read of [readAudit, readCatalog, readComparison, readStages, readAuditViews]) await read(ask);
  }
  await ask(api.runs.snapshots.queryOptions({ input: {} }));
  await ask(api.lessons.list.queryOptions());
  await ask(api.sql.views.queryOptions());
}

/** Asks for what the rail's screens open with, once the library is at rest. */
export function useLibraryReadAhead(): void {
  const library = useStore(libraryState);
  const isImporting = useIsImporting();
  useEffect(() => {
    if (library && !library.rebuilding && !isImporting) return whenIdle(readScreens, QUIET_MS);
  }, [library, isImporting]);
}
