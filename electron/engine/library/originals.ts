import assert from 'node:assert';
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileChunks } from '../archive/member.ts';
import type { LibraryPaths } from './folder.ts';

/** A copy that is not part of the library yet. */
export interface Incoming {
  diskPath: string;
  sha256: string;
  size: number;
  isOnDisk?: true;
}

/** The files that users gave, byte for byte, named by their SHA-256. */
export class Originals {
  readonly #paths: LibraryPaths;
  readonly #beforeChange: () => void;
  /** The paths of a read-only library's guests, by hash. */
  readonly #guests = new Map<string, string>();

  /** `beforeChange` throws if nothing may be written. */
  constructor(paths: LibraryPaths, beforeChange = () => {}) {
    this.#paths = paths;
    this.#beforeChange = beforeChange;
  }

  pathOf(sha256: string): string {
    return this.#guests.get(sha256) ?? join(this.#paths.originals, sha256.slice(0, 2), sha256);
  }

  receiveFile(path: string, signal: AbortSignal): Promise<Incoming> {
    return this.receive(() => fileChunks(path, signal));
  }

  /** Hashes what it writes, so the name is right even if the source changes meanwhile. */
  async receive(chunks: () => Iterable<Buffer> | AsyncIterable<Buffer>): Promise<Incoming> {
    const diskPath = join(this.#paths.incoming, randomUUID());
    const digest = createHash('sha256');
    const file = await open(diskPath, 'wx', 0o600);
    let size = 0;
    try {
      for await (const chunk of chunks()) {
        digest.update(chunk);
        size += chunk.length;
        await file.writeFile(chunk);
      }
    } catch (error) {
      rmSync(diskPath);
      throw error;
    } finally {
      await file.close();
    }
    return { diskPath, sha256: digest.digest('hex'), size };
  }

  /** Apart from `receive`, so that the copy can be read meanwhile. */
  async flush(copy: Incoming): Promise<void> {
    const file = await open(copy.diskPath, 'r+');
    await file.datasync().finally(() => file.close());
    copy.isOnDisk = true;
  }

  keep({ diskPath, sha256, isOnDisk }: Incoming): void {
    assert(isOnDisk, 'Without a flush, a power cut could leave an original half written.');
    this.#beforeChange();
    mkdirSync(dirname(this.pathOf(sha256)), { recursive: true, mode: 0o700 });
    renameSync(diskPath, this.pathOf(sha256));
  }

  /** Leaves the copy among the incoming ones, which go when the library closes. */
  keepAsGuest({ diskPath, sha256 }: Incoming): void {
    const path = join(this.#paths.incoming, sha256);
    renameSync(diskPath, path);
    this.#guests.set(sha256, path);
  }

  async isIntact(sha256: string): Promise<boolean> {
    const digest = createHash('sha256');
    const read = await pipeline(fileChunks(this.pathOf(sha256)), digest).then(
      () => true,
      () => false,
    );
    return read && digest.digest('hex') === sha256;
  }

  erase(sha256: string): void {
    this.#beforeChange();
    rmSync(this.pathOf(sha256), { force: true });
  }
}
