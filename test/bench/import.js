// Times `runback import` beside the least that a Node process must do with the same run.
// Usage: npm run bench:import [-- --huge]   (Linux or macOS; --huge needs 6 GB of disk)
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { buildWhatIsStale } from '../../scripts/bundles.js';
import { cliPath } from '../support/cli.js';
import { hasReference, reference, root } from '../support/reference.js';
import { growRun } from './large-inputs.js';

if (!hasReference) process.exit(0);
await buildWhatIsStale();

const folder = mkdtempSync(join(tmpdir(), 'runback-bench-'));
const library = join(folder, 'library');
const reportsMemory =
  'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

function measure(rounds, ...args) {
  const samples = Array.from({ length: rounds }, () => {
    rmSync(library, { recursive: true, force: true });
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', reportsMemory, ...args], {
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    return {
      seconds: (performance.now() - started) / 1000,
      megabytes: Number(stdout.trim().split('\n').at(-1)) / 1024,
    };
  });
  return samples.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)];
}

const importing = (rounds, path) => measure(rounds, cliPath, 'import', '--library', library, path);

function write(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

/** The sample's newest run, again and again under new ids. */
function writeManyZips(path, count) {
  const stage = unzipSync(readFileSync(join(root, 'fixtures/sample/sample.zip')));
  const run = unzipSync(Object.entries(stage).findLast(([name]) => name.endsWith('.zip'))[1]);
  const id = JSON.parse(strFromU8(run['target/run_results.json'])).metadata.invocation_id;
  for (let copy = 0; copy < count; copy++) {
    const newId = String(copy).padStart(8, '0') + id.slice(8);
    const files = Object.entries(run).map(([name, bytes]) => [
      name,
      strToU8(strFromU8(bytes).replaceAll(id, newId)),
    ]);
    write(join(path, `${copy}.zip`), zipSync(Object.fromEntries(files), { level: 1 }));
  }
}

const largeZip = reference('samples/large-run.zip');
const large = unzipSync(readFileSync(largeZip), { filter: ({ name }) => !name.endsWith('.sql') });
for (const [name, bytes] of Object.entries(large))
  if (!name.endsWith('/')) write(join(folder, 'large', name), bytes);
await growRun(large, join(folder, 'tenfold'), { manifestCopies: 10, logCopies: 10 });
writeManyZips(join(folder, 'many'), 1000);

const floor = measure(5, reference('tools/import-floor.mjs'), join(folder, 'large'));
const results = {
  'floor: parse the large run, unzipped': floor,
  'the sample archive': importing(5, join(root, 'fixtures/sample/sample.zip')),
  'the large run': importing(5, largeZip),
  'ten times the large run': importing(1, join(folder, 'tenfold')),
  '1,000 zips of the sample project': importing(1, join(folder, 'many')),
};
if (process.argv.includes('--huge')) {
  await growRun(large, join(folder, 'huge'), { manifestCopies: 11, logCopies: 54 });
  results['a 350 MB manifest and a 1 GB log'] = importing(1, join(folder, 'huge'));
}
rmSync(folder, { recursive: true });

console.log(`${cpus().length} cores, ${cpus()[0].model}, Node ${process.version}`);
const row = ({ seconds, megabytes }) => ({
  seconds: +seconds.toFixed(2),
  'times the floor': +(seconds / floor.seconds).toFixed(1),
  'peak MB': Math.round(megabytes),
});
console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, row(result)])));
