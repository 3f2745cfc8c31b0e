import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { app, session } from 'electron';
import { CHANNELS, type DesktopEvent, type PickOptions, type PortMessage } from '../../shared/desktop.ts';
import { EngineProcess } from './engine-process.ts';
import { installMenu } from './menu.ts';
import { declarePageProtocol, servePage } from './page-protocol.ts';
import { openWindow, pickPaths } from './window.ts';

// Not strict, since Chromium's own switches are among the arguments.
const { values, positionals } = parseArgs({
  args: process.argv.slice(1),
  options: { library: { type: 'string' }, temporary: { type: 'boolean' } },
  strict: false,
});
const pathsToOpen = positionals.slice(process.defaultApp ? 1 : 0).map((path) => resolve(path));

/** Made here, so that it outlives a restart of the engine and is deleted even if that died. */
const temporaryFolder = values.temporary ? mkdtempSync(join(tmpdir(), 'runback-library-')) : undefined;
const libraryChoice = temporaryFolder
  ? { library: temporaryFolder, temporary: true }
  : { library: values.library };

/** Unset until the page listens. */
let tellPage: ((event: DesktopEvent) => void) | undefined;

function start(): void {
  const engine = new EngineProcess(libraryChoice, () => sendPort(true));
  servePage(session.defaultSession);
  installMenu((action) => tellPage?.({ type: 'menu', action }));
  const window = openWindow();
  const page = window.webContents;

  function sendPort(restarted: boolean): void {
    const message: PortMessage = { type: 'runback-port', restarted };
    if (!page.isDestroyed()) page.postMessage(CHANNELS.port, message, [engine.connect()]);
  }

  page.ipc.handle(CHANNELS.pick, (_, options: PickOptions) => pickPaths(window, options));
  page.ipc.on(CHANNELS.connect, () => {
    sendPort(false);
    tellPage = (event) => page.isDestroyed() || page.send(CHANNELS.event, event);
    if (pathsToOpen.length > 0) tellPage({ type: 'import', paths: pathsToOpen.splice(0) });
  });

  app.once('will-quit', async (event) => {
    event.preventDefault();
    await engine.close();
    if (temporaryFolder) rmSync(temporaryFolder, { recursive: true, force: true });
    app.exit();
  });
}

declarePageProtocol();
app.on('open-file', (event, path) => {
  event.preventDefault();
  if (tellPage) tellPage({ type: 'import', paths: [path] });
  else pathsToOpen.push(path);
});
app.on('window-all-closed', () => app.quit());
app.whenReady().then(start);
