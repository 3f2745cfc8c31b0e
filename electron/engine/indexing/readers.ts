import { on } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../../shared/errors.ts';
import type { StoredFile } from '../archive/walk.ts';
import { Turns } from '../streams.ts';
import { PartFacts } from './part.ts';
import type { FoundPart, ReaderMessage, Reading, ReadingJob, Share, Shares } from './reading.ts';

/** More than one archive can hold: a part is at least a line of a log. */
const PARTS_PER_JOB = 2 ** 30;

type OnStep = (step: string, fraction: number) => void;

/** Takes one job at a time. A job that fails or is cancelled takes the thread with it, and the next starts another. */
class ReaderThread {
  readonly #script: string;
  readonly #turns = new Turns();
  #worker: Worker | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  start(): Worker {
    if (!this.#worker) {
      const resourceLimits = { maxOldGenerationSizeMb: 3500, maxYoungGenerationSizeMb: 96 };
      this.#worker = new Worker(this.#script, { resourceLimits, execArgv: [] });
      // An idle thread does not keep the process alive.
      this.#worker.unref();
    }
    return this.#worker;
  }

  read(job: ReadingJob, signal: AbortSignal, onStep: OnStep): Promise<Reading> {
    return this.#turns.take(async () => {
      signal.throwIfAborted();
      const worker = this.start();
      worker.ref();
      try {
        return await runJob(worker, job, signal, onStep);
      } catch (error) {
        await this.#end();
        throw error;
      } finally {
        worker.unref();
      }
    });
  }

  endAfterJobs(): Promise<void> {
    return this.#turns.take(() => this.#end());
  }

  async #end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}

/** The threads that read archives while the engine stays free to answer. Neither waits for the other. */
export class Readers {
  readonly #forArtifacts: ReaderThread;
  readonly #forLogs: ReaderThread;
  #jobs = 0;
  /** Set once the engine serves a page or another process. */
  yields = false;
  /** Set in a process that exits after its import, which is quicker if the threads have ended by then. */
  isForOneImport = false;

  constructor(appFolder: string) {
    const script = join(appFolder, 'dist/reader.js');
    this.#forArtifacts = new ReaderThread(script);
    this.#forLogs = new ReaderThread(script);
  }

  /** Starting early hides the threads' start behind other work. */
  start(): void {
    this.#forArtifacts.start();
    this.#forLogs.start();
  }

  read(files: StoredFile[], stagingFolder: string, signal: AbortSignal, onStep: OnStep): Shares {
    const failure = new AbortController();
    const stopped = AbortSignal.any([signal, failure.signal]);
    const readOn = async (thread: ReaderThread, share: Share) => {
      const number = ++this.#jobs;
      const stagePrefix = join(stagingFolder, String(number));
      const job = { share, files, stagePrefix, firstPart: number * PARTS_PER_JOB, yields: this.yields };
      return thread.read(job, stopped, onStep).catch((error) => {
        failure.abort(error);
        throw failure.signal.reason;
      });
    };
    const artifacts = readOn(this.#forArtifacts, 'artifacts');
    const logs = readOn(this.#forLogs, 'logs');
    // Last, to use the core that is idle while the rows are loaded.
    const checks = Promise.all([artifacts, logs]).then(() => readOn(this.#forLogs, 'checks'));
    // A failure is met by whoever waits for a share.
    checks.catch(() => {});
    return { artifacts, logs, checks };
  }

  /** Call it with the shares of an import's last archive. */
  async finishWith({ checks }: Shares): Promise<void> {
    if (!this.isForOneImport) return;
    await Promise.allSettled([checks]);
    await Promise.all([this.#forArtifacts.endAfterJobs(), this.#forLogs.endAfterJobs()]);
  }
}

let ofThisProcess: Readers | undefined;

/** They outlive an engine, since a new thread must compile the readers again. */
export function readersOf(appFolder: string): Readers {
  ofThisProcess ??= new Readers(appFolder);
  return ofThisProcess;
}

const completed = (reading: Reading<FoundPart>): Reading => ({
  ...reading,
  parts: reading.parts.map((part) => ({ ...part, facts: PartFacts.parse(part.facts) })),
});

async function runJob(
  worker: Worker,
  job: ReadingJob,
  signal: AbortSignal,
  onStep: OnStep,
): Promise<Reading> {
  worker.postMessage(job);
  const messages = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[ReaderMessage]>;
  for await (const [message] of messages) {
    if ('reading' in message) return completed(message.reading);
    if ('step' in message) onStep(message.step, message.fraction);
    else if (message.code === 'REFUSED') throw new Refusal(message.failure);
    else throw Object.assign(new Error(message.failure), { code: message.code });
  }
  throw new Error('the reader stopped');
}
