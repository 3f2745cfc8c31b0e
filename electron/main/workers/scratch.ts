import { serveScratch } from '../../engine/scratch/serve.ts';

process.parentPort.once('message', ({ ports: [port] }) => {
  if (!port) return;
  // A plain exit would wait for a running query.
  port.on('close', () => process.kill(process.pid, 'SIGKILL'));
  serveScratch(port);
  port.start();
});
