// The npm package, installed outside the checkout.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '../e2e/app.js';
import { startWeb } from '../e2e/hosts.js';
import { runProgram } from '../support/cli.js';
import { root } from '../support/reference.js';
import { expectToImportAndReplay } from './commands.js';

async function npm(cwd, ...args) {
  const { status, stdout, stderr } = await runProgram(
    'npm',
    [...args, '--no-audit', '--no-fund', '--prefer-offline'],
    { cwd },
  );
  expect(status, stderr).toBe(0);
  return stdout.trim().split('\n').at(-1);
}

const SOURCES = {
  "npm pack's tarball": async (folder) => join(folder, await npm(root, 'pack', '--pack-destination', folder)),
  'a git URL': () => `git+${pathToFileURL(root)}`,
};

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`from ${name}, runback imports, replays and opens its interface`, async ({ app }) => {
    writeFileSync(join(app.folder, 'package.json'), '{}');
    await npm(app.folder, 'install', await sourceIn(app.folder));
    const program = join(app.folder, 'node_modules/.bin/runback');
    const library = `--library=${app.library}`;
    await expectToImportAndReplay((...args) => runProgram(program, [library, ...args], { cwd: app.folder }));

    app.host = await startWeb([library], app.folder, { command: [program] });
    await expect(app.rows('Runs')).toHaveCount(8);
    await app.screen('Learn');
    await expect(app.page.getByRole('main')).toContainText('Snapshots');
  });
}
