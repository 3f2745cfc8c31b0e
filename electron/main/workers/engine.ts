import { dirname } from 'node:path';
import type { MessagePortMain } from 'electron';
import { startEngine } from '../../engine/engine.ts';
import type { Host } from '../../engine/host.ts';
import type { FromEngine, ToEngine } from '../engine-messages.ts';

const tellMain = (message: FromEngine) => process.parentPort.postMessage(message);

const awaitedPorts = new Map<number, (port: MessagePortMain) => void>();
let lastScratchId = 0;

const host: Host = {
  appFolder: dirname(import.meta.dirname),
  async startScratch() {
    const id = ++lastScratchId;
    tellMain({ type: 'start-scratch', id });
    const port = await new Promise<MessagePortMain>((resolve) => awaitedPorts.set(id, resolve));
    awaitedPorts.delete(id);
    port.start();
    return { port, kill: () => tellMain({ type: 'kill-scratch', id }) };
  },
};

const engine = startEngine(host, JSON.parse(process.argv.at(-1) ?? '{}'));
// Opens the library while the page is still loading; the page hears of a failure when it asks.
engine.client.runs.facets().catch(() => {});

process.parentPort.on('message', ({ data, ports: [port] }) => {
  const message: ToEngine = data;
  if (message.type === 'close') engine.close().finally(() => process.exit());
  else if (message.type === 'scratch' && port) awaitedPorts.get(message.id)?.(port);
  else if (port) {
    engine.servePort(port);
    port.start();
  }
});
