import { messageOf, Refusal } from '../../../shared/errors.ts';
import { isDamage } from '../library/index-file.ts';
import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { batches } from './batches.ts';
import { exportViews } from './export-views.ts';
import { refuseUnlessReadsViews } from './guard.ts';
import { resultFile } from './result-file.ts';
import { resultsOf } from './results.ts';
import { listFunctions, listViews } from './views.ts';

/** What goes wrong in a user's query is theirs to mend, but a damaged index is rebuilt as for any other call. */
function asRefusal(error: unknown): never {
  throw isDamage(error) ? error : new Refusal(messageOf(error));
}

/** Awaits the first item, so that the call itself fails if that does. */
async function begun<Item>(stream: AsyncGenerator<Item>): Promise<AsyncGenerator<Item>> {
  const first = await stream.next().catch(asRefusal);
  return (async function* () {
    try {
      if (!first.done) yield first.value;
      yield* stream;
    } finally {
      await stream.return(undefined);
    }
  })();
}

const sql = procedure.sql.use(withLibrary);

export default {
  query: sql.query.handler(async ({ context: { library }, input, signal }) => {
    await refuseUnlessReadsViews(library.db, input.sql);
    return begun(batches(library.db, input.sql, signal));
  }),
  open: sql.open.handler(async ({ context: { library }, input, signal }) => {
    await refuseUnlessReadsViews(library.db, input.sql);
    return resultsOf(library.db).open(input.sql, signal).catch(asRefusal);
  }),
  page: sql.page.handler(({ context, input, signal }) => resultsOf(context.library.db).page(input, signal)),
  file: sql.file.handler(({ context, input, signal }) => begun(resultFile(context.library, input, signal))),
  exportViews: sql.exportViews.handler(({ context, input, signal }) =>
    exportViews(context.library, input, signal),
  ),
  views: sql.views.handler(({ context }) => listViews(context.library.db)),
  functions: sql.functions.handler(({ context }) => listFunctions(context.library.db)),
};
