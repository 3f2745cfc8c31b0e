import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath, runback } from '../support/cli.js';
import { tempFolder } from '../support/folders.js';
import { formatZip } from '../support/library.js';

test('the next start deletes what a killed process left, and nothing else', async () => {
  const temporary = tempFolder();
  const env = { ...process.env, TMPDIR: temporary, TEMP: temporary };
  const child = spawn(process.execPath, [cliPath, 'web', '--temporary', formatZip('killed')], { env });
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const others = [`runback-library-000000-${child.pid}-abc123`, 'runback-notes'];
  for (const name of others) mkdirSync(join(temporary, name));
  const inUse = readdirSync(temporary);
  expect(inUse.length).toBeGreaterThan(others.length + 1);

  await runback(['runs', '--temporary'], { env });
  expect(readdirSync(temporary)).toEqual(inUse);

  child.kill('SIGKILL');
  await once(child, 'exit');
  await runback(['runs', '--temporary'], { env });
  expect(readdirSync(temporary).sort()).toEqual(others);
});
