import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from 'electron';
import type { FromEngine, ToEngine } from './engine-messages.ts';

const CLOSE_PATIENCE_MS = 10_000;
const RESTART_PAUSE_MS = 300;

const fork = (script: string, serviceName: string, args: string[] = []) =>
  utilityProcess.fork(join(import.meta.dirname, script), args, { serviceName });

/** `kill()` only asks, and a process that is deep in a query does not listen. */
function killNow({ pid }: UtilityProcess): void {
  if (pid !== undefined) process.kill(pid, 'SIGKILL');
}

/** The engine's process, started again whenever it dies. */
export class EngineProcess {
  readonly #libraryChoice: object;
  readonly #onRestart: () => void;
  #process: UtilityProcess;
  #isClosing = false;

  constructor(libraryChoice: object, onRestart: () => void) {
    this.#libraryChoice = libraryChoice;
    this.#onRestart = onRestart;
    this.#process = this.#start();
  }

  /** A port on which the page talks to the engine directly. */
  connect(): MessagePortMain {
    const { port1, port2 } = new MessageChannelMain();
    this.#tell({ type: 'connect' }, [port1]);
    return port2;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.#tell({ type: 'close' });
    if (this.#process.pid !== undefined)
      await Promise.race([once(this.#process, 'exit'), setTimeout(CLOSE_PATIENCE_MS)]);
  }

  #tell(message: ToEngine, ports: MessagePortMain[] = []): void {
    this.#process.postMessage(message, ports);
  }

  #start(): UtilityProcess {
    const engine = fork('desktop-engine.js', 'Runback engine', [JSON.stringify(this.#libraryChoice)]);
    const scratches = new Map<number, UtilityProcess>();
    engine.on('message', ({ type, id }: FromEngine) => {
      const running = scratches.get(id);
      if (type === 'kill-scratch')
        return running?.pid === undefined ? running?.once('spawn', () => killNow(running)) : killNow(running);
      const scratch = fork('desktop-scratch.js', 'Runback scratch').once('exit', () => scratches.delete(id));
      scratches.set(id, scratch);
      const { port1, port2 } = new MessageChannelMain();
      scratch.postMessage(null, [port1]);
      return this.#tell({ type: 'scratch', id }, [port2]);
    });
    engine.once('exit', async () => {
      await setTimeout(RESTART_PAUSE_MS);
      if (this.#isClosing) return;
      this.#process = this.#start();
      this.#onRestart();
    });
    return engine;
  }
}
