import { useSyncExternalStore } from 'react';
import type { ImportEvent, ImportReport, Progress } from '../../shared/contract/library.ts';
import { messageOf } from '../../shared/errors.ts';
import { finalReport } from '../../shared/final-report.ts';
import { engine } from '../engine/client.ts';
import { desktop } from '../engine/connection.ts';
import { type GivenFiles, pickFiles } from '../engine/files.ts';
import { refresher } from '../engine/library-state.ts';
import { offerDrop } from '../ui/drop.ts';
import { hrefOf, navigate, runHref } from '../ui/route.ts';
import { createStore } from '../ui/store.ts';

export type ImportState = { id: number } & (
  | { progress: Progress; cancel(): void }
  | { report: ImportReport }
  | { error: string }
);

/** Imports under way, and finished ones that have not been dismissed. */
export const imports = createStore<ImportState[]>([]);

export const dismissImport = (id: number): void =>
  imports.set(imports.get().filter((state) => state.id !== id));

export const useIsImporting = (): boolean =>
  useSyncExternalStore(imports.subscribe, () => imports.get().some((state) => 'progress' in state));

/** An audit takes its runs in where it is, and so does every screen but Runs with Snowflake's exports. */
function showImported({ runToOpen, imported }: ImportReport): void {
  const screen = /\w+/.exec(location.hash)?.[0] ?? 'runs';
  const hasStages = imported.some(
    ({ historyRows, eventRows, liveStages }) => historyRows + eventRows + liveStages > 0,
  );
  if (runToOpen && screen !== 'audit') navigate(runHref(runToOpen));
  else if (screen === 'runs' && hasStages) navigate(hrefOf(['snowflake', 'stages']));
}

let lastId = 0;

async function track(
  start: (signal: AbortSignal) => Promise<AsyncIterable<ImportEvent> | undefined>,
): Promise<void> {
  const id = ++lastId;
  const startedAt = location.hash;
  const stop = new AbortController();
  const show = (state: ImportState) =>
    imports.set(imports.get().map((other) => (other.id === id ? state : other)));
  const cancel = () => stop.abort();
  // Earlier reports go only now, since imports that run side by side each have one to be read.
  imports.set([
    ...imports.get().filter((other) => 'progress' in other),
    { id, progress: { done: 0, total: 1, step: 'Opening' }, cancel },
  ]);
  try {
    const events = await start(stop.signal);
    if (!events) return dismissImport(id);
    const report = await refresher.duringImport(() =>
      finalReport(events, (progress) => show({ id, progress, cancel })),
    );
    show({ id, report });
    // Whoever has gone elsewhere meanwhile stays there.
    if (location.hash === startedAt) showImported(report);
  } catch (error) {
    const outcome = 'Each archive is either whole in the library or not in it at all.';
    show({ id, error: stop.signal.aborted ? `Cancelled. ${outcome}` : `${messageOf(error)} ${outcome}` });
  }
}

/** Offers the files to the open screen, and imports them if it does not want them. */
export const openFiles = (given: GivenFiles | Promise<GivenFiles>): Promise<void> =>
  track(async (signal) => {
    const files = await given;
    if (files.paths.length === 0) return undefined;
    desktop?.tell({ type: 'opened', paths: files.paths });
    if (await offerDrop(files)) return undefined;
    return engine.library.import(files, { signal });
  });

export const importSample = (): Promise<void> =>
  track((signal) => engine.library.importSample(undefined, { signal }));

export async function pickAndOpen({ folder = false } = {}): Promise<void> {
  const picking = pickFiles({
    title: folder ? 'Open a folder of dbt artifacts' : 'Open dbt artifacts',
    folder,
  });
  // Progress shows only once the dialog has closed.
  await picking.catch(() => {});
  await openFiles(picking);
}
