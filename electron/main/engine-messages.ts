/** From the main process to the engine's. `connect` and `scratch` carry a port. */
export type ToEngine = { type: 'connect' } | { type: 'scratch'; id: number } | { type: 'close' };

/** Only the main process can start a process, so the engine asks it to. */
export type FromEngine = { type: 'start-scratch'; id: number } | { type: 'kill-scratch'; id: number };
