import { rmSync } from 'node:fs';
import { makeTemporaryFolder } from '../temporary-folder.ts';

const WHOLLY = { recursive: true, force: true, maxRetries: 5 };

/** Where downloads wait, unmasked, until they are imported. */
export class PullFolders {
  readonly #inUse = new Set<string>();

  /** Gives `work` a private folder, which goes afterwards or when the engine closes. */
  async lend<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = makeTemporaryFolder('pull');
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
