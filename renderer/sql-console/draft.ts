// The console's state, which outlives the screen so that following a link from a result loses nothing.

import type { SqlResult } from '../../shared/contract/sql.ts';
import { SQL_EXAMPLES } from '../../shared/sql-examples.ts';
import { engine } from '../engine/client.ts';
import { libraryState } from '../engine/library-state.ts';
import { setUnsaved } from '../engine/unsaved.ts';
import { createStore } from '../ui/store.ts';

type Answer =
  { state: 'idle' | 'running' } | { state: 'done'; result: SqlResult } | { state: 'failed'; error: unknown };

interface Draft {
  sql: string;
  /** That it is saved under, if it is. */
  name: string;
  /** It has been typed in since it was opened or saved. */
  isEdited?: boolean;
}

export const draft = createStore<Draft>({ sql: Object.values(SQL_EXAMPLES)[0] ?? '', name: '' });

/** Unsaved work that other queries took the place of, the latest first. */
export const setAside = createStore<Draft[]>([]);

const isUnsaved = ({ isEdited, sql }: Draft) => isEdited && sql.trim() !== '';

for (const store of [draft, setAside])
  store.subscribe(() => {
    const names = [store.get()].flat().flatMap((own) => (isUnsaved(own) ? own.name || 'unnamed' : []));
    setUnsaved(store, names.length > 0 ? `SQL query: ${names.join(', ')}` : undefined);
  });

export function replaceDraft(next: Draft): void {
  const left = [draft.get()].filter(isUnsaved);
  const [latest, ...earlier] = setAside.get();
  // Going back again and again comes round to each of them.
  setAside.set(next === latest ? [...earlier, ...left] : [...left, ...setAside.get()]);
  draft.set(next);
}

export const answer = createStore<Answer>({ state: 'idle' });

let running = new AbortController();

export function cancel(): void {
  running.abort();
  answer.set({ state: 'idle' });
}

// A result belongs to the library that gave it.
let answeredIn = libraryState.get()?.folder;
libraryState.subscribe(() => {
  const folder = libraryState.get()?.folder;
  if (answeredIn && folder !== answeredIn) cancel();
  answeredIn = folder;
});

/** Runs the editor's text, after replacing it if another is given. */
export async function run(other?: string | Promise<string>, name = ''): Promise<void> {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  answer.set({ state: 'running' });
  try {
    if (other !== undefined) replaceDraft({ sql: await other, name });
    const result = await engine.sql.open({ sql: draft.get().sql }, { signal });
    if (!signal.aborted) answer.set({ state: 'done', result });
  } catch (error) {
    if (!signal.aborted) answer.set({ state: 'failed', error });
  }
}
