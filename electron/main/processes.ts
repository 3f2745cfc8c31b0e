import { MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from 'electron';
import { THREAD_POOL } from '../../shared/thread-pool.ts';
import { bundled } from './bundles.ts';

export const fork = (script: string, serviceName: string, args: string[] = []): UtilityProcess =>
  utilityProcess.fork(bundled(script), args, { serviceName, env: { ...process.env, ...THREAD_POOL } });

export interface ForkedScratch {
  port: MessagePortMain;
  kill(): void;
}

export function forkScratch(): ForkedScratch {
  const scratch = fork('desktop-scratch.mjs', 'Runback scratch');
  const { port1, port2 } = new MessageChannelMain();
  scratch.postMessage(null, [port1]);
  // The process's own `kill()` only asks, and one that is deep in a query does not listen.
  const kill = (): unknown =>
    scratch.pid === undefined ? scratch.once('spawn', kill) : process.kill(scratch.pid, 'SIGKILL');
  return { port: port2, kill };
}
