// Plain JavaScript, because the test script uses it before anything is built.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const DOWNLOAD_MS = 300_000;

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Chromium refuses to start as root with its process sandbox on. */
export const sandboxArguments = () => (process.getuid?.() === 0 ? ['--no-sandbox'] : []);

/**
 * Electron's program, or null. Its package downloads it on first use, and is loud when that fails.
 * @param {string} appFolder
 */
export function findElectron(appFolder) {
  const { stdout } = spawnSync(process.execPath, ['--print', "require('electron')"], {
    cwd: appFolder,
    encoding: 'utf8',
    timeout: DOWNLOAD_MS,
  });
  const path = stdout.trim().split('\n').at(-1);
  return path && existsSync(path) ? path : null;
}
