import { rm } from 'node:fs/promises';
import { createORPCClient } from '@orpc/client';
import { onMessagePortClose, RPCLink } from '@orpc/client/message-port';
import type { RouterClient } from '@orpc/server';
import { Refusal } from '../../../shared/errors.ts';
import type { Host } from '../host.ts';
import { makeTemporaryFolder } from '../temporary-folder.ts';
import { DEFAULT_LIMITS, type ScratchLimits } from './limits.ts';
import type { scratchRouter } from './router.ts';

export type ScratchClient = RouterClient<typeof scratchRouter>;

export interface Running {
  client: ScratchClient;
  /** Aborted, with the reason to tell the user, once the process is gone or doomed. */
  ended: AbortSignal;
  end(reason: Error): Promise<void>;
}

export async function startProcess(host: Host, { memoryBytes }: ScratchLimits): Promise<Running> {
  const { port, kill } = await host.startScratch();
  const folder = makeTemporaryFolder('scratch');
  const client: ScratchClient = createORPCClient(new RPCLink({ port }));
  const ending = new AbortController();
  const gone = new Promise<void>((resolve) => onMessagePortClose(port, resolve)).then(() => {
    ending.abort(new Error('The process that runs the SQL ended unexpectedly. Try again.'));
    return rm(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const end = (reason: Error) => {
    ending.abort(reason);
    kill();
    return gone;
  };
  await client.grant({ folder, memoryBytes });
  const cap = `${(memoryBytes / 2 ** 30).toFixed(1)} GB`;
  client.untilOverMemory().then(
    () =>
      end(new Refusal(`The SQL was stopped at its cap of ${cap} of memory. Use fewer rows or simpler SQL.`)),
    () => gone,
  );
  return { client, ended: ending.signal, end };
}

/** The work that took the spare process would have to share the cores with its successor's start. */
const REPLACED_AFTER_MS = 700;

/** Starts scratch processes, and once asked always keeps one ready, since a start takes longer than most work. */
export class Spare {
  readonly #host: Host;
  #ready: Promise<Running> | undefined;
  #replacing: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  async prepare(): Promise<void> {
    if (this.#ready) return;
    this.#ready = startProcess(this.#host, DEFAULT_LIMITS).then(async (running) => {
      await running.client.warmUp().catch(() => {});
      return running;
    });
    // Work that takes a process which failed starts another, and meets the fault itself.
    await this.#ready.catch(() => {});
  }

  async take(): Promise<Running> {
    if (this.#ready) {
      clearTimeout(this.#replacing);
      this.#replacing = setTimeout(() => this.prepare(), REPLACED_AFTER_MS);
    }
    return (await this.#release()) ?? startProcess(this.#host, DEFAULT_LIMITS);
  }

  async close(): Promise<void> {
    clearTimeout(this.#replacing);
    await (await this.#release())?.end(new Refusal('Cancelled.'));
  }

  async #release(): Promise<Running | undefined> {
    const ready = this.#ready;
    this.#ready = undefined;
    const running = await ready?.catch(() => undefined);
    return running?.ended.aborted ? undefined : running;
  }
}
