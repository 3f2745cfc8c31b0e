import { fork } from 'node:child_process';
import { join } from 'node:path';
import type { Host } from '../engine/host.ts';
import { ipcPort } from './ipc-port.ts';

export function nodeHost(appFolder: string): Host {
  return {
    appFolder,
    async startScratch() {
      const child = fork(join(appFolder, 'dist/scratch.mjs'), { serialization: 'advanced', execArgv: [] });
      // A send that fails means the process is gone, which `disconnect` reports.
      const send = (message: string) => child.send(message, () => {});
      return { port: ipcPort(child, send), kill: () => child.kill('SIGKILL') };
    },
  };
}
