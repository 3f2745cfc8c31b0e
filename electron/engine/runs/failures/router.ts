import { remembered } from '../../library/remember.ts';
import { withLibrary } from '../../library/with-library.ts';
import { procedure } from '../../procedure.ts';
import { findRun } from '../find.ts';
import { changesSince } from './changes.ts';
import { explain, faultOf, writtenNodes } from './explain.ts';
import { historyOf } from './history.ts';
import { incidentOf, overviewOf } from './incident.ts';
import { sceneOf } from './scene.ts';

const sceneAt = remembered(({ db }, runId: string) => sceneOf(db, runId));

const failures = procedure.failures.use(withLibrary);

export default {
  overview: failures.overview.handler(async ({ context: { library }, input }) =>
    overviewOf(library.db, await sceneAt(library, input.runId)),
  ),

  explain: failures.explain.handler(async ({ context: { library }, input }) => {
    const scene = await sceneAt(library, input.runId);
    return explain(library, scene, faultOf(scene, input.node));
  }),

  written: failures.written.handler(async ({ context: { library }, input }) =>
    writtenNodes(library.db, await findRun(library.db, input.runId)),
  ),

  history: failures.history.handler(async ({ context: { library }, input }) => {
    const scene = await sceneAt(library, input.runId);
    return historyOf(library.db, scene.run, faultOf(scene, input.node));
  }),

  changes: failures.changes.handler(async ({ context: { library }, input }) => {
    const scene = await sceneAt(library, input.runId);
    return changesSince(library, scene, faultOf(scene, input.node), input);
  }),

  incident: failures.incident.handler(async ({ context: { library }, input }) =>
    incidentOf(library, await sceneAt(library, input.runId), input.masked, input.most),
  ),
};
