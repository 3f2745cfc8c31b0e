import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { fileOf } from '../support/library.js';

const printed = { status: 0, stdout: `${version}\n`, stderr: '' };
const versionWith = (cacheFolder) =>
  runback(['--version'], { env: { ...process.env, XDG_CACHE_HOME: cacheFolder } });
const onLinux = test.runIf(process.platform === 'linux');

onLinux('compiled code is kept once, and made again if it is damaged', async () => {
  const folder = tempFolder();
  const path = join(folder, 'Runback/code/other');
  expect(await versionWith(folder)).toEqual(printed);
  const { ino } = statSync(path);
  expect(await versionWith(folder)).toEqual(printed);
  expect(statSync(path).ino).toBe(ino);

  const damaged = readFileSync(path).fill(7, 5000, 9000);
  writeFileSync(path, damaged);
  expect(await versionWith(folder)).toEqual(printed);
  expect(readFileSync(path).equals(damaged)).toBe(false);
});

onLinux('a cache folder that cannot be made is no fault', async () => {
  expect(await versionWith(fileOf('not-a-folder', ''))).toEqual(printed);
});
