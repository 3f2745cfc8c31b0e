import type { ReplayInput } from '../../../shared/snapshots/scenario.ts';
import { planFiles } from './inputs/table-files.ts';
import { Replayer } from './replayer.ts';

// A scratch process keeps two: one for written-out rows, and one for the files that were last asked for.
const open = new Map<boolean, { loaded: string; replayer: Replayer }>();

/** A locked sandbox can load nothing more, so other files mean another one. */
export async function replayerFor(input: ReplayInput, browsable = true): Promise<Replayer> {
  const groups = await planFiles(input);
  const hasFiles = groups.length > 0;
  const loaded = JSON.stringify([groups, browsable]);
  const current = open.get(hasFiles);
  if (current?.loaded === loaded) return current.replayer;
  current?.replayer.close();
  open.delete(hasFiles);
  const replayer = await Replayer.open(groups, browsable);
  open.set(hasFiles, { loaded, replayer });
  return replayer;
}
