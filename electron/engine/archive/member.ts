import { open, readFile } from 'node:fs/promises';
import { pipeline, Readable, type Transform } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../../../shared/errors.ts';
import { type Budget, OverLimit, tooLarge } from './limits.ts';

/** One file of an archive, wherever it lies: on disk, in a zip, or gzipped. */
export interface Member {
  /** From the archive's root, with forward slashes; a zip counts as a folder. */
  path: string;
  /** Null when only unpacking would tell. */
  size: number | null;
  /** Set when the member is a plain file, which can be read in place. */
  diskPath?: string;
  chunks(): AsyncIterable<Buffer>;
  /** Refuses a member of more than `limit` bytes. */
  read(limit: number): Promise<Buffer>;
}

/** A file that cannot be read. The rest of its archive still can. */
export class Unreadable extends Error {
  readonly path: string;

  constructor(path: string, reason: string) {
    super(`${path} ${reason}`);
    this.path = path;
  }
}

export const CHUNK_BYTES = 1024 ** 2;

export async function* within(limit: number, member: Pick<Member, 'path' | 'size' | 'chunks'>) {
  if ((member.size ?? 0) > limit) throw tooLarge(member.path, limit);
  let bytes = 0;
  for await (const chunk of member.chunks()) {
    bytes += chunk.length;
    if (bytes > limit) throw tooLarge(member.path, limit);
    yield chunk;
  }
}

export async function collect(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const collected = [];
  for await (const chunk of chunks) collected.push(chunk);
  return Buffer.concat(collected);
}

/** The first chunk, for telling a file's kind without unpacking all of it. */
export async function head(member: Member): Promise<Buffer> {
  for await (const chunk of member.chunks()) return chunk;
  return Buffer.alloc(0);
}

export const corrupt = (path: string, cause: string): Unreadable =>
  new Unreadable(path, `is corrupt (${cause}). Download or copy it again.`);

export async function* unpack(
  path: string,
  packed: Iterable<Buffer> | AsyncIterable<Buffer>,
  unpacker: Transform,
) {
  try {
    yield* pipeline(Readable.from(packed), unpacker, () => {}) as AsyncIterable<Buffer>;
  } catch (error) {
    throw error instanceof Unreadable || error instanceof OverLimit ? error : corrupt(path, messageOf(error));
  }
}

/** A bare stream closes its file later or, if cancelled early, never. Until then Windows cannot remove its folder. */
export async function* fileChunks(path: string, signal?: AbortSignal): AsyncIterable<Buffer> {
  const file = await open(path);
  try {
    for await (const chunk of file.createReadStream({ highWaterMark: CHUNK_BYTES })) {
      signal?.throwIfAborted();
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

export function diskMember(path: string, diskPath: string, size: number): Member {
  return {
    path,
    size,
    diskPath,
    chunks: () => fileChunks(diskPath),
    async read(limit) {
      if (size > limit) throw tooLarge(path, limit);
      return readFile(diskPath);
    },
  };
}

/** `x.gz` as the file `x` that it holds. */
export function gunzipped(packed: Member, budget: Budget): Member {
  const member: Member = {
    path: packed.path.slice(0, -'.gz'.length),
    size: null,
    async *chunks() {
      for await (const chunk of unpack(
        packed.path,
        packed.chunks(),
        createGunzip({ chunkSize: CHUNK_BYTES }),
      )) {
        budget.spend(packed.path, { bytes: chunk.length });
        yield chunk;
      }
    },
    read: (limit) => collect(within(limit, member)),
  };
  return member;
}
