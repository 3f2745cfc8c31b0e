import { hasDisplay } from '../electron/cli/find-electron.js';
import { buildWhatIsStale } from './bundles.js';
import { checkHosts, onPath } from './hosts.js';
import { run } from './npm.js';

await buildWhatIsStale();

const hosts = checkHosts();
const lacking = hosts.filter(({ remedy }) => remedy);
for (const { name, remedy } of lacking)
  console.warn(`Skipping the end-to-end tests of the ${name} host. ${remedy}`);
if (lacking.length > 0 && process.env.RUNBACK_REQUIRE_HOSTS) {
  console.error('RUNBACK_REQUIRE_HOSTS is set, so a skipped host is a failure.');
  process.exit(1);
}

const given = process.argv.slice(2);
const projects = hosts.filter(({ remedy }) => !remedy).map(({ name }) => `--project=${name}`);
if (projects.length > 0) {
  const chosen = given.some((argument) => argument.startsWith('--project')) ? [] : projects;
  const playwright = ['node_modules/@playwright/test/cli.js', 'test', ...given, ...chosen];
  if (hasDisplay() || !onPath('xvfb-run')) run(process.execPath, playwright);
  else
    run('xvfb-run', [
      '--auto-servernum',
      '--server-args=-screen 0 1920x1200x24',
      process.execPath,
      ...playwright,
    ]);
}
