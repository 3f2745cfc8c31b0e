// Vitest's global set-up. Making an index or filling it costs more than most tests' own work, so closed
// libraries are kept in one folder for the length of a run, and tests start from copies of them.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runback } from './cli.js';

export async function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'runback-test-'));
  process.env.RUNBACK_TEST_LIBRARIES = folder;
  const { status, stderr } = await runback(['runs', '--library', join(folder, 'empty')]);
  if (status !== 0) throw new Error(`No empty library could be made. ${stderr}`);
  return () => rmSync(folder, { recursive: true, force: true });
}
