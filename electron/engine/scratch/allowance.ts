import { setTimeout as sleep } from 'node:timers/promises';

/** What the engine grants a scratch process when it starts it. */
export interface Allowance {
  /** Private to this process. The engine removes it, since a killed process cannot. */
  folder: string;
  memoryBytes: number;
}

const WATCH_EVERY_MS = 25;

let granted: Allowance | undefined;

export function grant(allowance: Allowance): void {
  granted = allowance;
}

export function allowance(): Allowance {
  if (!granted) throw new Error('A sandbox opens only in a scratch process that the engine started.');
  return granted;
}

export async function untilOverMemory(): Promise<void> {
  while (process.memoryUsage.rss() <= allowance().memoryBytes) await sleep(WATCH_EVERY_MS);
}
