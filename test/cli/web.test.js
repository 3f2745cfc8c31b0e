import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { startWebServer } from '../../electron/cli/web/server.ts';
import { cliPath } from '../support/cli.js';
import { startTestEngine } from '../support/engine.js';
import { tempFolder } from '../support/folders.js';
import { formatZip } from '../support/library.js';

async function serve() {
  const engine = startTestEngine();
  const server = await startWebServer(engine, 0);
  onTestFinished(() => Promise.all([server.close(), engine.close()]));
  return new URL(server.address);
}

/** Not fetch, which would tidy the path and refuse to set Host. */
async function ask(address, path, options = {}) {
  const [response] = await once(
    request({ host: address.hostname, port: address.port, path, ...options }).end(),
    'response',
  );
  return Object.assign(response, { text: (await response.toArray()).join('') });
}

test('serves the page on loopback, under a strict content policy', async () => {
  const address = await serve();
  expect(address.hostname).toBe('127.0.0.1');
  const page = await ask(address, address.pathname);
  expect(page.text).toContain('<title>Runback</title>');
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
});

test('refuses a request without the token, for another host or from another origin', async () => {
  const address = await serve();
  const refused = [
    ask(address, '/'),
    ask(address, `/${'x'.repeat(32)}/`),
    ask(address, address.pathname, { headers: { host: 'rebound.example.com' } }),
    ask(address, `${address.pathname}upload?batch=a&name=b`, {
      method: 'PUT',
      headers: { origin: 'http://example.com' },
    }),
  ];
  expect((await Promise.all(refused)).map(({ statusCode }) => statusCode)).toEqual([403, 403, 403, 403]);
  expect((await ask(address, `${address.pathname}../cli.js`)).statusCode).toBe(404);

  const socket = (path, origin) =>
    once(new WebSocket(`ws://${address.host}${path}engine`, { origin }), 'open');
  await expect(socket('/', address.origin)).rejects.toThrow('403');
  await expect(socket(address.pathname, 'http://127.0.0.1:1')).rejects.toThrow('403');
  await expect(socket(address.pathname, address.origin)).resolves.toEqual([]);
});

test('outlives an upgrade that removes a file of the page', async () => {
  const appFolder = tempFolder();
  const file = `${appFolder}/dist/renderer/old.js`;
  mkdirSync(`${appFolder}/dist/renderer`, { recursive: true });
  writeFileSync(file, '');
  const server = await startWebServer({ context: { host: { appFolder } } }, 0);
  onTestFinished(server.close);
  rmSync(file);
  const address = new URL(server.address);
  expect((await ask(address, `${address.pathname}old.js`)).statusCode).toBe(404);
});

test('keeps uploads inside their own folder', async () => {
  const address = await serve();
  const put = (batch, name) =>
    ask(address, `${address.pathname}upload?${new URLSearchParams({ batch, name })}`, { method: 'PUT' });
  expect(existsSync(`${(await put('a', 'logs/dbt.log')).text}/logs/dbt.log`)).toBe(true);
  for (const [batch, name] of [
    ['a', '../../x'],
    ['..', 'x'],
    ['../..', 'x'],
    ['a', '/x'],
    ['a', '..\\x'],
  ]) {
    expect((await put(batch, name)).statusCode).toBe(400);
  }
});

test.runIf(process.platform === 'linux').each([
  ['There is no display', { DISPLAY: '' }],
  ['Electron is not installed', { DISPLAY: ':987', ELECTRON_OVERRIDE_DIST_PATH: '/nowhere' }],
])(
  '%s: `runback FILE` says so in one line and serves the browser version, and --temporary leaves nothing',
  async (reason, env) => {
    const TMPDIR = tempFolder();
    const child = spawn(process.execPath, [cliPath, '--temporary', formatZip('killed')], {
      env: { ...process.env, WAYLAND_DISPLAY: '', TMPDIR, ...env },
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const [[said], [address]] = await Promise.all(
      [child.stderr, child.stdout].map((stream) => once(createInterface(stream), 'line')),
    );
    expect(said).toMatch(new RegExp(`^${reason}.*, so Runback serves its browser version\\.$`));
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/#\/runs\/[0-9a-f-]{36}$/);
    expect((await fetch(address)).status).toBe(200);
    child.kill('SIGINT');
    await once(child, 'exit');
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
