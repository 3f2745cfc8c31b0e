import type { LibraryState } from '../../shared/contract/library.ts';
import { createStore } from '../ui/store.ts';
import { api, engine, queryClient } from './client.ts';
import { connection } from './connection.ts';
import { Refresher } from './refresher.ts';

const RETRY_MS = 400;

export const libraryState = createStore<LibraryState | null>(null);

/** The library that the user opened from the page, which a restarted engine knows nothing of. */
let chosen: { folder: string; readOnly: boolean } | undefined;

export async function openLibrary(folder: string, readOnly = false): Promise<void> {
  await engine.library.open({ folder, readOnly });
  chosen = { folder, readOnly };
  await queryClient.resetQueries();
}

export const refresher = new Refresher(queryClient, [
  api.runs.list.key(),
  api.runs.facets.key(),
  api.projects.list.key(),
]);

/** Keeps every screen current, whichever process changes the library. */
export async function watchLibrary(): Promise<void> {
  let isFirst = true;
  while (connection.get() !== 'gone') {
    try {
      let last: LibraryState | undefined;
      for await (const state of await engine.library.watch()) {
        if (last && state.indexRevision !== last.indexRevision) refresher.indexChanged();
        else if (!isFirst && state.revision !== last?.revision) refresher.refreshAll();
        [isFirst, last] = [false, state];
        libraryState.set(state);
      }
    } catch {
      // The screens' own queries show the error; this only has to find the library again.
      isFirst = false;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

connection.subscribe(() => {
  if (connection.get() === 'restarted' && chosen) openLibrary(chosen.folder, chosen.readOnly).catch(() => {});
});
