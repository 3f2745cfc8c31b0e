import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { runDetail } from './detail.ts';
import { facets, listRuns } from './list.ts';
import { nodeDetail } from './node-detail.ts';
import { listNodes } from './nodes.ts';
import { search } from './search.ts';
import { snapshotNodes } from './snapshot-nodes.ts';

const runs = procedure.runs.use(withLibrary);

export const runsRouter = {
  list: runs.list.handler(({ context, input }) => listRuns(context.library.db, input)),
  facets: runs.facets.handler(({ context }) => facets(context.library.db)),
  get: runs.get.handler(({ context, input }) => runDetail(context.library.db, input.runId)),
  nodes: runs.nodes.handler(({ context, input }) => listNodes(context.library.db, input)),
  node: runs.node.handler(({ context, input }) => nodeDetail(context.library, input.runId, input.node)),
  snapshots: runs.snapshots.handler(({ context, input }) => snapshotNodes(context.library.db, input.runId)),
  search: runs.search.handler(({ context, input }) => search(context.library.db, input.text, input.runId)),
};
