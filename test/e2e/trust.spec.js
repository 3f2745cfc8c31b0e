import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { root } from '../support/reference.js';
import { expect, test as withApp } from './app.js';

/** A server of the test's own, which stands for anywhere outside the app. */
const test = withApp.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async outside({}, use) {
    const requests = [];
    const server = createServer((request, response) => response.end(requests.push(request.url) && ''));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use({ url: `http://127.0.0.1:${server.address().port}/`, requests });
    server.close().closeAllConnections();
  },
});

test('markup in an archive stays text on every screen @desktop', async ({ app, outside }) => {
  const markup = `<img src=${outside.url} onerror=alert(1)>`;
  const files = unzipSync(readFileSync(join(root, 'fixtures/formats/json-1.4.zip')));
  const planted = Object.entries(files).map(([name, bytes]) => [
    name,
    strToU8(strFromU8(bytes).replaceAll('flour_needed', markup)),
  ]);
  const zip = join(app.folder, 'marked-up.zip');
  writeFileSync(zip, zipSync({ ...Object.fromEntries(planted), '<img src=x>.sql': strToU8(markup) }));

  const page = await app.start(zip);
  for (const tab of ['Summary', 'Phases', 'Log', 'Files']) {
    await app.tab(tab);
    if (tab === 'Log') await page.getByRole('combobox', { name: 'Level' }).selectOption('error');
    await expect(page.getByRole('main')).toContainText('<img src=');
    await expect(page.getByRole('main').locator('img[src]')).toHaveCount(0);
  }
  expect(outside.requests).toEqual([]);
});

test('the page can load nothing from outside, and runs no inline script', async ({ app, outside }) => {
  const page = await app.start();
  const outcomes = await page.evaluate(async (url) => {
    const image = Object.assign(new Image(), { src: url });
    document.head.append(
      Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
    );
    const settled = await Promise.allSettled([fetch(url, { mode: 'no-cors' }), image.decode(), import(url)]);
    return [...settled.map(({ status }) => status), window.ran];
  }, outside.url);
  expect(outcomes).toEqual(['rejected', 'rejected', 'rejected', undefined]);
  expect(outside.requests).toEqual([]);
});

test('using the app requests nothing but its own files', async ({ app }) => {
  const page = await app.start();
  const own = page.url().split('#')[0];
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.reload();
  await app.openSample();
  for (const tab of ['Phases', 'Snapshots', 'Log', 'Files']) await app.tab(tab);
  await expect(app.rows('Files').first()).toBeVisible();
  expect(requested.length).toBeGreaterThan(3);
  expect(requested.filter((url) => !url.startsWith(own))).toEqual([]);
});

test('the window is sandboxed, isolated, and goes nowhere @desktop', async ({ app, outside }) => {
  const page = await app.start();
  const { electron } = app.host;
  const settings = await electron.evaluate(
    async ({ BrowserWindow, session }, url) => ({
      ...BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
      spellChecks: session.defaultSession.isSpellCheckerEnabled(),
      reachesOutside: await session.defaultSession.fetch(url).then(
        () => true,
        () => false,
      ),
    }),
    outside.url,
  );
  expect(settings).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellChecks: false,
    reachesOutside: false,
  });
  expect(
    await page.evaluate(() => [typeof require, typeof process, Object.keys(window.runbackDesktop).sort()]),
  ).toEqual(['undefined', 'undefined', ['connect', 'pathOf', 'pick', 'tell']]);

  const attempt = await electron.evaluateHandle(({ BrowserWindow }) => ({
    prevented: new Promise((resolve) => {
      BrowserWindow.getAllWindows()[0].webContents.once('will-navigate', (event) =>
        resolve(event.defaultPrevented),
      );
    }),
  }));
  const opened = await page.evaluate((url) => {
    const other = window.open(url);
    location.href = url;
    return other;
  }, outside.url);
  expect([opened, await attempt.evaluate(({ prevented }) => prevented), outside.requests]).toEqual([
    null,
    true,
    [],
  ]);
});
