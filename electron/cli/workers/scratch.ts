import { serveScratch } from '../../engine/scratch/serve.ts';
import { ipcPort } from '../ipc-port.ts';

// A plain exit would wait for a running query.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

serveScratch(ipcPort(process, (message) => process.send?.(message)));
