import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildWhatIsStale, root } from './bundles.js';
import { installWhatIsMissing } from './npm.js';

installWhatIsMissing();
await buildWhatIsStale();
// npm runs scripts in the repository, but paths are meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(root, 'dist/cli.js')).href);
