import { createWriteStream, rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '../../../shared/errors.ts';
import { makeTemporaryFolder } from '../../engine/temporary-folder.ts';

/** A browser gives files' contents and never their paths, so the engine reads copies, kept until exit. */
export class Uploads {
  readonly #root = makeTemporaryFolder('uploads');

  /** Files of one `batch` keep their places relative to each other. */
  async receive(batch: string, name: string, body: Readable): Promise<{ folder: string }> {
    const steps = [batch, ...name.split('/')];
    if (steps.some((step) => /^\.{0,2}$|[\\\0]/.test(step)) || batch.includes('/')) {
      throw new Refusal(`"${name}" is not a plain file name.`);
    }
    const path = join(this.#root, ...steps);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(body, createWriteStream(path, { mode: 0o600 }));
    return { folder: join(this.#root, batch) };
  }

  close(): void {
    rmSync(this.#root, { recursive: true, force: true });
  }
}
