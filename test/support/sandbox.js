import { onTestFinished } from 'vitest';
import { grant } from '../../electron/engine/scratch/allowance.ts';
import { Sandbox } from '../../electron/engine/scratch/sandbox.ts';
import { tempFolder } from './folders.js';

/** Lets this test's own process open sandboxes, as if it were a scratch process. */
export const actAsScratch = (memoryBytes = 2 ** 31) => grant({ folder: tempFolder(), memoryBytes });

/** A locked sandbox that lasts until the current test ends. */
export async function testSandbox(load) {
  actAsScratch();
  const sandbox = await Sandbox.open(load);
  onTestFinished(() => sandbox.close());
  return sandbox;
}
