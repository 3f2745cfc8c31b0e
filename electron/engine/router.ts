import { projectsRouter } from './library/projects-router.ts';
import { libraryRouter } from './library/router.ts';
import { workRouter } from './library/work-router.ts';
import { procedure } from './procedure.ts';
import { runsRouter } from './runs/router.ts';

export const router = procedure.router({
  library: libraryRouter,
  projects: projectsRouter,
  work: workRouter,
  runs: runsRouter,
  failures: procedure.failures.lazy(() => import('./runs/failures/router.ts')),
  logs: procedure.logs.lazy(() => import('./runs/logs-router.ts')),
  files: procedure.files.lazy(() => import('./runs/files-router.ts')),
  timeline: procedure.timeline.lazy(() => import('./runs/timeline/router.ts')),
  why: procedure.why.lazy(() => import('./runs/why/router.ts')),
  sql: procedure.sql.lazy(() => import('./sql/router.ts')),
  replay: procedure.replay.lazy(() => import('./snapshots/router.ts')),
  tableCheck: procedure.tableCheck.lazy(() => import('./snapshots/check/router.ts')),
  archivedSnapshots: procedure.archivedSnapshots.lazy(() => import('./snapshots/archive/router.ts')),
  catalog: procedure.catalog.lazy(() => import('./catalog/router.ts')),
  lineage: procedure.lineage.lazy(() => import('./lineage/router.ts')),
  columnLineage: procedure.columnLineage.lazy(() => import('./column-lineage/router.ts')),
  compare: procedure.compare.lazy(() => import('./runs/compare/router.ts')),
  snowflake: procedure.snowflake.lazy(() => import('./snowflake/router.ts')),
  watch: procedure.watch.lazy(() => import('./watch/router.ts')),
  stages: procedure.stages.lazy(() => import('./stages/router.ts')),
  audit: procedure.audit.lazy(() => import('./audit/router.ts')),
  integrity: procedure.integrity.lazy(() => import('./integrity/router.ts')),
  lessons: procedure.lessons.lazy(() => import('./lessons/router.ts')),
  jinjaLab: procedure.jinjaLab.lazy(() => import('./labs/jinja/router.ts')),
  externalLab: procedure.externalLab.lazy(() => import('./labs/external/router.ts')),
});
