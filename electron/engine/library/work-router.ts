import { readFile } from 'node:fs/promises';
import { Refusal } from '../../../shared/errors.ts';
import { procedure } from '../procedure.ts';
import { workKey } from './holdings.ts';
import { libraryAccess } from './with-library.ts';

/** Saved work lives in the journal and the originals alone, so it never waits for the index. */
const withJournal = libraryAccess({ needsIndex: false, restartable: false });

export const workRouter = procedure.work.router({
  save: procedure.work.save.use(withJournal).handler(({ context: { library }, input: { text, ...named } }) =>
    library.saves.take(async () => {
      const isGuest = library.state.readOnly && named.kind === 'lesson';
      if (!isGuest) library.refuseIfReadOnly();
      const copy = await library.originals.receive(() => [Buffer.from(text)]);
      const change = { type: 'work-saved', ...named, sha256: copy.sha256 } as const;
      if (isGuest) library.admitGuests([copy], [change]);
      else {
        await library.originals.flush(copy);
        library.originals.keep(copy);
        library.record([change]);
        library.eraseUnneeded();
      }
      library.announceRecord();
    }),
  ),

  list: procedure.work.list.use(withJournal).handler(({ context: { library }, input }) =>
    [...library.holdings.work.values()]
      .filter(({ kind }) => kind === input.kind)
      .map(({ name, at }) => ({ name, savedAt: at }))
      .reverse(),
  ),

  read: procedure.work.read.use(withJournal).handler(({ context: { library }, input }) => {
    const saved = library.holdings.work.get(workKey(input));
    if (!saved) throw new Refusal(`The library has no ${input.kind} named "${input.name}".`);
    return readFile(library.originals.pathOf(saved.sha256), 'utf8');
  }),

  remove: procedure.work.remove.use(withJournal).handler(({ context: { library }, input }) => {
    if (library.holdings.work.has(workKey(input))) library.record([{ type: 'work-removed', ...input }]);
    library.eraseUnneeded();
    library.announceRecord();
  }),
});
