import { buildWhatIsStale } from '../../scripts/bundles.js';

// Workers and the command line run from dist/, so tests of the source need it fresh too.
export default () => buildWhatIsStale();
