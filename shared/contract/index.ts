import type { ContractRouterClient } from '@orpc/contract';
import { archivedSnapshotsContract } from './archived-snapshots.ts';
import { failuresContract } from './failures.ts';
import { filesContract } from './files.ts';
import { libraryContract, projectsContract } from './library.ts';
import { logsContract } from './logs.ts';
import { replayContract } from './replay.ts';
import { runsContract } from './runs.ts';
import { sqlContract } from './sql.ts';
import { tableCheckContract } from './table-check.ts';
import { timelineContract } from './timeline.ts';
import { whyContract } from './why.ts';
import { workContract } from './work.ts';

/** Everything the engine can be asked, by the page, the command line and other processes alike. */
export const contract = {
  library: libraryContract,
  projects: projectsContract,
  work: workContract,
  runs: runsContract,
  failures: failuresContract,
  logs: logsContract,
  files: filesContract,
  timeline: timelineContract,
  why: whyContract,
  sql: sqlContract,
  replay: replayContract,
  tableCheck: tableCheckContract,
  archivedSnapshots: archivedSnapshotsContract,
};

export type EngineClient = ContractRouterClient<typeof contract>;
