import { existsSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that lasts until the current test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'runback-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** On Windows only an administrator may make a symbolic link. */
export const canLink = process.platform !== 'win32';

export const listsOpenFiles = process.platform === 'linux';

export const openFilesIn = (folder) =>
  readdirSync('/proc/self/fd')
    .map((number) => `/proc/self/fd/${number}`)
    .filter(existsSync)
    .map((link) => readlinkSync(link))
    .filter((path) => path.startsWith(folder));
