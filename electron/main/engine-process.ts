import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { MessageChannelMain, type MessagePortMain, type UtilityProcess } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import type { FromEngine, ToEngine } from './engine-messages.ts';
import { printPdf } from './pdf.ts';
import { type ForkedScratch, fork, forkScratch } from './processes.ts';

const CLOSE_PATIENCE_MS = 10_000;
const RESTART_PAUSE_MS = 300;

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
    const engine = fork('desktop-engine.mjs', 'Runback engine', [JSON.stringify(this.#libraryChoice)]);
    const scratches = new Map<number, ForkedScratch>();
    engine.on('message', (request: FromEngine) => {
      const answer = (error?: string, ports?: MessagePortMain[]) =>
        this.#tell({ type: 'answer', id: request.id, error }, ports);
      if (request.type === 'start-scratch') {
        const scratch = forkScratch();
        scratches.set(request.id, scratch);
        answer(undefined, [scratch.port]);
      } else if (request.type === 'kill-scratch') {
        scratches.get(request.startId)?.kill();
        scratches.delete(request.startId);
        answer();
      } else
        printPdf(request.htmlPath, request.pdfPath).then(
          () => answer(),
          (error) => answer(messageOf(error)),
        );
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
