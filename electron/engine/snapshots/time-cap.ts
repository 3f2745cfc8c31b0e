import { fileNamesOf, type ReplayInput } from '../../../shared/snapshots/scenario.ts';

const SECONDS = { writtenOut: 30, files: 900 };
/** One call may have to replay every frame. */
const FRAMES_PER_SECOND = 5;

/** The cap on one call: files can hold many millions of rows, and a scenario's own text cannot. */
export const capFor = ({ scenario }: ReplayInput) => ({
  seconds:
    (fileNamesOf(scenario).length > 0 ? SECONDS.files : SECONDS.writtenOut) +
    Math.floor(scenario.frames.length / FRAMES_PER_SECOND),
});
