// Runs the benchmarks one after another: all of them, or those named.
// Usage: npm run bench -- [NAME...]
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { hasDisplay } from '../../electron/cli/find-electron.js';
import { buildWhatIsStale } from '../../scripts/bundles.js';
import { hasReference } from '../support/reference.js';

const BENCHMARKS = [
  'import',
  'first-page',
  'peers',
  'launch',
  'clicks',
  'wander',
  'commands',
  'log',
  'scrub',
  'snapshot-replay',
  'workbench-edit',
  'catalog',
  'column-lineage',
  'pull',
  'audit',
  'integrity',
  'external-lab',
];

const named = process.argv.slice(2);
if (named.some((name) => !BENCHMARKS.includes(name)))
  throw new Error(`The benchmarks are: ${BENCHMARKS.join(', ')}.`);
if (!hasReference) throw new Error('The benchmarks need the large run in ../shared/.');
await buildWhatIsStale();

console.log(`${cpus().length} cores, ${cpus()[0].model}, Node ${process.version}`);
const display = hasDisplay() ? [] : ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'];
for (const name of named.length > 0 ? named : BENCHMARKS) {
  console.log(`\n${name}`);
  const [program, ...args] = [...display, process.execPath, join(import.meta.dirname, `${name}.js`)];
  if (spawnSync(program, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
