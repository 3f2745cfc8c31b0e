import { projectsRouter } from './library/projects-router.ts';
import { libraryRouter } from './library/router.ts';
import { workRouter } from './library/work-router.ts';
import { procedure } from './procedure.ts';
import { failuresRouter } from './runs/failures/router.ts';
import { filesRouter } from './runs/files-router.ts';
import { logsRouter } from './runs/logs-router.ts';
import { runsRouter } from './runs/router.ts';
import { timelineRouter } from './runs/timeline/router.ts';
import { whyRouter } from './runs/why/router.ts';
import { archivedSnapshotsRouter } from './snapshots/archive/router.ts';
import { tableCheckRouter } from './snapshots/check/router.ts';
import { replayRouter } from './snapshots/router.ts';
import { sqlRouter } from './sql/router.ts';

export const router = procedure.router({
  library: libraryRouter,
  projects: projectsRouter,
  work: workRouter,
  runs: runsRouter,
  failures: failuresRouter,
  logs: logsRouter,
  files: filesRouter,
  timeline: timelineRouter,
  why: whyRouter,
  sql: sqlRouter,
  replay: replayRouter,
  tableCheck: tableCheckRouter,
  archivedSnapshots: archivedSnapshotsRouter,
});
