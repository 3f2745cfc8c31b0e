import type { EngineClient } from '../../shared/contract/index.ts';
import type { Progress } from '../../shared/contract/library.ts';
import { inert, printMessage } from './output.ts';

const CLEAR_LINE = '\r\x1b[2K';

/** One line that rewrites itself, on a terminal only. Null clears it. */
export function showProgress(progress: Progress | null): void {
  if (!process.stderr.isTTY) return;
  const line = progress ? `${Math.floor((100 * progress.done) / progress.total)}% ${progress.step}` : '';
  process.stderr.write(CLEAR_LINE + inert(line).slice(0, process.stderr.columns - 1));
}

/** Runs `work`, and tells the user if it has to wait for the index to be rebuilt. */
export async function showingRebuild<Result>(
  client: EngineClient,
  work: () => Promise<Result>,
): Promise<Result> {
  const done = new AbortController();
  let hasRebuilt = false;
  const watch = async () => {
    let wasRebuilding = false;
    for await (const { rebuilding } of await client.library.watch(undefined, { signal: done.signal })) {
      if (rebuilding && !wasRebuilding) printMessage("Rebuilding the library's index from its originals.");
      if (rebuilding || wasRebuilding) showProgress(rebuilding);
      wasRebuilding = rebuilding !== null;
      hasRebuilt ||= wasRebuilding;
    }
  };
  // If the library cannot be opened, `work` says so.
  watch().catch(() => {});
  const result = await work().finally(() => done.abort());
  for (const { runs, gaps } of hasRebuilt ? await client.library.archives().catch(() => []) : []) {
    if (runs === 0) gaps.forEach(printMessage);
  }
  return result;
}
