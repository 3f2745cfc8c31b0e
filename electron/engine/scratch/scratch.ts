import { Refusal } from '../../../shared/errors.ts';
import type { EngineContext } from '../procedure.ts';
import { Turns } from '../streams.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { type Running, type ScratchClient, Spare } from './process.ts';

interface RunOptions {
  signal?: AbortSignal | undefined;
  seconds?: number;
}

/**
 * The engine's handle on one scratch process. Work runs one piece at a time. The process is killed when
 * a piece is cancelled or passes a cap, and the next piece gets a new one, with nothing loaded.
 */
export class Scratch {
  private running: Promise<Running> | undefined;
  private readonly turns = new Turns();
  private closed = false;
  private stops = 0;

  constructor(private readonly start: () => Promise<Running>) {}

  run<Result>(work: (client: ScratchClient) => Promise<Result>, options: RunOptions = {}): Promise<Result> {
    const { stops } = this;
    return this.turns.take(() =>
      stops === this.stops ? this.runNow(work, options) : Promise.reject(new Refusal('Cancelled.')),
    );
  }

  /** Stops the work in hand and all that waits, and frees all that the process holds. */
  async stop(): Promise<void> {
    this.stops++;
    const running = await this.running?.catch(() => undefined);
    await running?.end(new Refusal('Cancelled.'));
  }

  close(): Promise<void> {
    this.closed = true;
    return this.stop();
  }

  private async process(): Promise<Running> {
    const running = await this.running?.catch(() => undefined);
    if (running && !running.ended.aborted) return running;
    if (this.closed) throw new Refusal('Cancelled.');
    this.running = this.start();
    return this.running;
  }

  private async runNow<Result>(
    work: (client: ScratchClient) => Promise<Result>,
    { signal, seconds = DEFAULT_LIMITS.seconds }: RunOptions,
  ): Promise<Result> {
    const { client, ended, end } = await this.process();
    if (signal?.aborted) throw new Refusal('Cancelled.');
    const cancel = () => void end(new Refusal('Cancelled.'));
    const timer = setTimeout(
      () =>
        end(
          new Refusal(`The SQL was stopped at its cap of ${seconds} seconds. Use fewer rows or simpler SQL.`),
        ),
      seconds * 1000,
    );
    signal?.addEventListener('abort', cancel);
    try {
      return await work(client);
    } catch (error) {
      // The port's closing is reported to the call and to us in no fixed order.
      await new Promise(setImmediate);
      throw ended.aborted ? ended.reason : error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }
}

export const spareOf = (context: EngineContext): Spare =>
  context.service('spare', () => new Spare(context.host));

/** Each purpose has a process of its own, so that cancelling one piece of work spares the others' data. */
export const scratchFor = (context: EngineContext, purpose: string): Scratch =>
  context.service(`scratch:${purpose}`, () => new Scratch(() => spareOf(context).take()));
