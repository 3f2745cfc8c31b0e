import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The value that this share of the values does not exceed. */
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => percentile(values, 0.5);

const parent = mkdtempSync(join(tmpdir(), 'runback-bench-'));
process.once('exit', () => rmSync(parent, { recursive: true, force: true }));

/** An empty folder that lasts until the process ends. */
export const benchFolder = () => mkdtempSync(join(parent, 'own-'));
