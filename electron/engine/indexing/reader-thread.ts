import { constants, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../../shared/errors.ts';
import { readShare } from './read-share.ts';
import type { ReaderMessage, ReadingJob } from './reading.ts';

const PROGRESS_INTERVAL_MS = 100;

// Clicks come first. Only on Linux is a priority the thread's own, and not the whole engine's.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);

const post = (message: ReaderMessage) => parentPort?.postMessage(message);

let lastProgress = 0;

function reportProgress(path: string, fraction: number): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  post({ step: `Reading ${path}`, fraction });
}

parentPort?.on('message', async (job: ReadingJob) => {
  try {
    post({ reading: await readShare(job, reportProgress) });
  } catch (error) {
    post({ failure: messageOf(error), code: (error as { code?: string }).code });
  }
});
