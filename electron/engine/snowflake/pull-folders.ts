import { rmSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FOLDER = /^runback-pull-(\d+)-\w{6}$/;
const WHOLLY = { recursive: true, force: true, maxRetries: 5 };

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A process that is killed cannot clear up, so each folder bears its id. */
async function removeAbandoned(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = FOLDER.exec(name)?.[1];
    // Another user's folder cannot be removed, and is theirs to clear.
    if (pid && hasEnded(Number(pid))) await rm(join(tmpdir(), name), WHOLLY).catch(() => {});
  }
}

/** Where downloads wait, unmasked, until they are imported. */
export class PullFolders {
  readonly #inUse = new Set<string>();

  /** Gives `work` a private folder, which goes afterwards or when the engine closes. */
  async lend<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    await removeAbandoned();
    const folder = await mkdtemp(join(tmpdir(), `runback-pull-${process.pid}-`));
    this.#inUse.add(folder);
    try {
      return await work(folder);
    } finally {
      this.#inUse.delete(folder);
      rmSync(folder, WHOLLY);
    }
  }

  removeAll(): void {
    for (const folder of this.#inUse) rmSync(folder, WHOLLY);
  }
}
