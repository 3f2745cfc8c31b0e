import { buildWhatIsStale } from './bundles.js';

await buildWhatIsStale({ force: !process.argv.includes('--stale') });
