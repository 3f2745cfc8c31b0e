import type { LibraryState } from '../../shared/contract/library.ts';
import { createStore } from '../ui/store.ts';
import { engine, queryClient } from './client.ts';
import { connection } from './connection.ts';

const RETRY_MS = 400;

export const libraryState = createStore<LibraryState | null>(null);

/** The library that the user opened from the page, which a restarted engine knows nothing of. */
let chosen: { folder: string; readOnly: boolean } | undefined;

export async function openLibrary(folder: string, readOnly = false): Promise<void> {
  await engine.library.open({ folder, readOnly });
  chosen = { folder, readOnly };
  await queryClient.resetQueries();
}

let longChanges = 0;
let isBehind = false;

function refresh(): void {
  isBehind = longChanges > 0;
  queryClient.invalidateQueries({
    predicate: ({ queryHash }) => !isBehind || !queryHash.includes('"runId":'),
  });
}

/** A long import changes the library every few seconds. What is about one run is asked again only at its end. */
export async function asOneChange<Result>(work: () => Promise<Result>): Promise<Result> {
  longChanges++;
  try {
    return await work();
  } finally {
    longChanges--;
    if (isBehind) refresh();
  }
}

/** Keeps every screen current, whichever process changes the library. */
export async function watchLibrary(): Promise<void> {
  let isFirst = true;
  while (connection.get() !== 'gone') {
    try {
      let revision: number | undefined;
      for await (const state of await engine.library.watch()) {
        if (!isFirst && state.revision !== revision) refresh();
        [isFirst, revision] = [false, state.revision];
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
