import { constants, getPriority, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../shared/errors.ts';
import { readShare } from './read-share.ts';
import type { ReaderMessage, ReadingJob } from './reading.ts';

const PROGRESS_INTERVAL_MS = 250;

/** About a quarter of a core's time while another thread wants it, so that a busy machine does not starve an import. */
const YIELDING_PRIORITY = Math.min(constants.priority.PRIORITY_LOW, getPriority() + 5);

const post = (message: ReaderMessage) => parentPort?.postMessage(message);

let lastProgress = 0;

function reportProgress(path: string, fraction: number): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  post({ step: `Reading ${path}`, fraction });
}

parentPort?.on('message', async (job: ReadingJob) => {
  // Only on Linux is a priority the thread's own, and not the whole engine's.
  if (job.yields && process.platform === 'linux') setPriority(YIELDING_PRIORITY);
  try {
    post({ reading: await readShare(job, reportProgress) });
  } catch (error) {
    post({ failure: messageOf(error), code: (error as { code?: string }).code });
  }
});
