// Inputs far larger than any that can be kept, grown from the reference large run.

import { createWriteStream, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const renamed = (text, copy) => text.replace(/\b(model|test|snapshot)\.large\./g, `$1.large.c${copy}_`);

/** One invocation whose nodes, and their share of the log, are repeated under new names. */
export async function growRun(files, folder, { manifestCopies, logCopies }) {
  const text = (name) => Buffer.from(files[name]).toString();
  for (const name of ['target', 'logs']) mkdirSync(join(folder, name), { recursive: true });

  const manifest = JSON.parse(text('target/manifest.json'));
  const sections = ['nodes', 'parent_map', 'child_map'];
  await pipeline(
    function* () {
      yield JSON.stringify(
        Object.fromEntries(Object.entries(manifest).filter(([name]) => !sections.includes(name))),
      ).slice(0, -1);
      for (const section of sections) {
        const members = JSON.stringify(manifest[section]).slice(1, -1);
        yield `,"${section}":{`;
        for (let copy = 0; copy < manifestCopies; copy++) yield (copy ? ',' : '') + renamed(members, copy);
        yield '}';
      }
      yield '}';
    },
    createWriteStream(join(folder, 'target/manifest.json')),
  );

  const results = JSON.parse(text('target/run_results.json'));
  const copies = Array.from({ length: manifestCopies }, (_, copy) =>
    JSON.parse(renamed(JSON.stringify(results.results), copy)),
  );
  writeFileSync(
    join(folder, 'target/run_results.json'),
    JSON.stringify({ ...results, results: copies.flat() }),
  );

  const log = text('logs/dbt.log');
  const lineStart = (at) => log.lastIndexOf('\n', at) + 1;
  const [from, to] = [
    lineStart(log.indexOf('Began running node')),
    log.indexOf('\n', log.lastIndexOf('Finished running node')) + 1,
  ];
  await pipeline(
    function* () {
      yield log.slice(0, from);
      for (let copy = 0; copy < logCopies; copy++) yield renamed(log.slice(from, to), copy);
      yield log.slice(to);
    },
    createWriteStream(join(folder, 'logs/dbt.log')),
  );
}
