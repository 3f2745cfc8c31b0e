import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

/** Hashes of the source, written by the build, so that no one has to remember to raise a version. */
const BuildStamp = z.object({
  /** Changes with anything that shapes the index. */
  index: z.string(),
  /** Changes with the contract. */
  contract: z.string(),
});
export type BuildStamp = z.infer<typeof BuildStamp>;

export const readBuildStamp = (appFolder: string): BuildStamp =>
  BuildStamp.parse(JSON.parse(readFileSync(join(appFolder, 'dist/build.json'), 'utf8')));
