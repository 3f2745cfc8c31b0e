import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import type { PickOptions } from '../../shared/desktop.ts';
import { PAGE_URL } from './page-protocol.ts';

export function openWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Runback',
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 600,
    // The page's own background, so that the window does not flash before it paints.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161b' : '#ffffff',
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.loadURL(PAGE_URL);
  return window;
}

export async function pickPaths(
  window: BrowserWindow,
  { title, extensions, folder }: PickOptions,
): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    properties: folder ? ['openDirectory', 'createDirectory'] : ['openFile', 'multiSelections'],
    filters: extensions
      ? [
          { name: extensions.join(', '), extensions },
          { name: 'All files', extensions: ['*'] },
        ]
      : [],
  });
  return filePaths;
}
