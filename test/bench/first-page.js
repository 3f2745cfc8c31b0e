// Times the way from dropping the large run to a model's page, beside dbt docs showing that model.
// Usage: node test/bench/first-page.js [rounds]
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { findBrowser } from '../../scripts/hosts.js';
import { dropOn, startDesktop, startWeb } from '../e2e/hosts.js';
import { installDbt, program } from '../oracle/real-dbt.js';
import { runProgram } from '../support/cli.js';
import { largeFolder, largeZip } from './inputs.js';
import { benchFolder, median } from './measuring.js';

const [rounds = 5] = process.argv.slice(2);
/** The app has started, and waits for a file. */
const START_MS = 4000;

const manifest = readFileSync(join(largeFolder(), 'target/manifest.json'));
const { metadata, nodes } = JSON.parse(manifest);
const model = Object.values(nodes).findLast((node) => node.resource_type === 'model');

const untilHeading = (page, selector) =>
  page.waitForFunction(
    ([selector, name]) =>
      [...document.querySelectorAll(selector)].some((heading) => heading.textContent.includes(name)),
    [selector, model.name],
    // Looking in every frame would have an idle page draw sixty a second.
    { timeout: 30_000, polling: 20 },
  );

async function timeDbtDocs(address) {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ['--disable-gpu'] });
  const page = await browser.newPage();
  // The page has a usage tracker.
  await page.route(
    (url) => !url.href.startsWith(address),
    (route) => route.abort(),
  );
  const started = performance.now();
  await page.goto(`${address}#!/model/${model.unique_id}`, { waitUntil: 'commit' });
  await untilHeading(page, 'h1');
  const taken = performance.now() - started;
  await browser.close();
  return taken;
}

async function timeRunback(start) {
  const { page, close } = await start(['--temporary'], benchFolder());
  await page.waitForTimeout(START_MS);
  // As a link would, the moment that the import opens its run.
  await page.evaluate((hash) => {
    const look = () => (location.hash.startsWith('#/runs/') ? location.assign(hash) : setTimeout(look, 20));
    look();
  }, `#/catalog?run=${metadata.invocation_id}&node=${model.unique_id}`);
  const started = performance.now();
  await dropOn(page, [largeZip]);
  await untilHeading(page, 'main h1, main h2');
  const taken = performance.now() - started;
  await close();
  return taken;
}

installDbt();
const { stdout } = await runProgram(program('python'), [
  '-c',
  'import dbt.task.docs as docs; print(docs.DOCS_INDEX_FILE_PATH)',
]);
const files = {
  '/': readFileSync(stdout.trim()),
  '/manifest.json': manifest,
  '/catalog.json': JSON.stringify({ metadata, nodes: {}, sources: {} }),
};
const server = createServer(({ url }, response) => response.end(files[url.split('?')[0]]));
await once(server.listen(0, '127.0.0.1'), 'listening');

const times = [];
for (let round = 0; round < Number(rounds); round++) {
  const docs = await timeDbtDocs(`http://127.0.0.1:${server.address().port}/`);
  times.push([docs, await timeRunback(startDesktop), await timeRunback(startWeb)]);
}
server.close();
const [docs, ...hosts] = [0, 1, 2].map((at) => median(times.map((round) => round[at])));
for (const [at, host] of ['window', 'browser'].entries())
  console.log(
    `Drop to a model's page, ${host}: ${hosts[at].toFixed(0)} ms; ${(docs / hosts[at]).toFixed(1)} times faster than dbt docs' ${docs.toFixed(0)} ms`,
  );
