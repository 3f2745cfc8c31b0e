import { nodeHost } from '../../electron/cli/node-host.ts';
import { startEngine } from '../../electron/engine/engine.ts';
import { root } from './reference.js';

/** A real engine in this process. Close it when done. */
export const startTestEngine = (choice = { temporary: true }) => startEngine(nodeHost(root), choice);
