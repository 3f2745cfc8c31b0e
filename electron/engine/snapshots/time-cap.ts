import { fileNamesOf, type ReplayInput } from '../../../shared/snapshots/scenario.ts';

const SECONDS = { writtenOut: 30, files: 900 };

/** The cap on one call: files can hold many millions of rows, and a scenario's own text cannot. */
export const capFor = ({ scenario }: ReplayInput) => ({
  seconds: fileNamesOf(scenario).length > 0 ? SECONDS.files : SECONDS.writtenOut,
});
