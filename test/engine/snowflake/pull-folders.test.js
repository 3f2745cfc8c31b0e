import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PullFolders } from '../../../electron/engine/snowflake/pull-folders.ts';
import { tempFolder } from '../../support/folders.js';

test('a pull removes what a killed one left, and nothing of a running one', async () => {
  const temporary = tempFolder();
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temporary);
  onTestFinished(() => vi.unstubAllEnvs());
  const ended = spawnSync(process.execPath, ['--version']).pid;
  const kept = [`runback-pull-${process.pid}-abc123`, `runback-pull-${ended}-my-notes`];
  for (const name of [...kept, `runback-pull-${ended}-abc123`]) {
    mkdirSync(join(temporary, name));
    writeFileSync(join(temporary, name, 'dbt.log'), 'password: hunter2');
  }
  await new PullFolders().lend(async (folder) => writeFileSync(join(folder, 'dbt.log'), ''));
  expect(readdirSync(temporary).sort()).toEqual(kept.sort());
});
