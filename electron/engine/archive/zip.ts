import { crc32, createInflateRaw, gunzipSync, inflateRawSync } from 'node:zlib';
import { messageOf } from '../../../shared/errors.ts';
import type { Bytes } from './bytes.ts';
import { type Budget, OverLimit, tooLarge } from './limits.ts';
import { CHUNK_BYTES, corrupt, type Member, Unreadable, unpack } from './member.ts';
import { readDirectory, type ZipEntry } from './zip-directory.ts';

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER = { signature: 0x04034b50, bytes: 30, nameLengthAt: 26, extraLengthAt: 28 };
const SMALL_BYTES = 2 ** 16;
const GZIP_HEADER = Buffer.from([0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0]);
const GZIP_TRAILER_BYTES = 8;

export const startsLikeZip = (start: Buffer): boolean => start.toString('latin1', 0, 2) === 'PK';

/** Names are labels here and never become paths on disk, so `..` needs no refusal. */
const withoutDots = (name: string): string =>
  /(^|\/)\.{0,2}\//.test(name)
    ? name
        .split('/')
        .filter((part) => !/^\.{0,2}$/.test(part))
        .join('/')
    : name;

const sumOf = (members: ZipMember[], bytesOf: (member: ZipMember) => number) =>
  members.reduce((sum, member) => sum + bytesOf(member), 0);

/** One buffer for all of the output, and a stop just past the stated size. */
function roomFor(size: number) {
  const room = Math.max(64, size + 1);
  return { chunkSize: room, maxOutputLength: room };
}

class ZipMember implements Member {
  readonly path: string;
  readonly size: number;
  readonly #entry: ZipEntry;
  readonly #bytes: Bytes;

  constructor(path: string, entry: ZipEntry, bytes: Bytes) {
    this.path = path;
    this.size = entry.size;
    this.#entry = entry;
    this.#bytes = bytes;
  }

  /** Setting zlib up takes longer than a small file does. As the members of one gzip stream, many share that. */
  static inflateTogether(members: Member[]): Map<Member, Buffer> {
    const deflated = members.filter(
      (member): member is ZipMember => #entry in member && member.#isSmallAndDeflated(),
    );
    const framing = GZIP_HEADER.length + GZIP_TRAILER_BYTES;
    const gzip = Buffer.allocUnsafe(sumOf(deflated, (member) => framing + member.#entry.packedSize));
    let at = 0;
    for (const member of deflated) {
      at += GZIP_HEADER.copy(gzip, at);
      at += member.#packed().copy(gzip, at);
      at = gzip.writeUInt32LE(member.size, gzip.writeUInt32LE(member.#entry.crc32, at));
    }
    const size = sumOf(deflated, ({ size }) => size);
    const data = gunzipSync(gzip, roomFor(size));
    if (data.length !== size) throw new Error('not the size that the zip states');
    let start = 0;
    const next = (length: number) => {
      start += length;
      return data.subarray(start - length, start);
    };
    return new Map(deflated.map((member) => [member, next(member.size)]));
  }

  async read(limit: number): Promise<Buffer> {
    if (this.size > limit) throw tooLarge(this.path, limit);
    let data = this.#packed();
    try {
      if (this.#entry.method === DEFLATED) data = inflateRawSync(data, roomFor(this.size));
    } catch (error) {
      throw corrupt(this.path, messageOf(error));
    }
    this.#check(data.length, crc32(data));
    return data;
  }

  async *chunks(): AsyncIterable<Buffer> {
    const packed = this.#packedChunks(this.#dataStart());
    const chunkSize = Math.max(64, Math.min(CHUNK_BYTES, this.size));
    const unpacked =
      this.#entry.method === STORED ? packed : unpack(this.path, packed, createInflateRaw({ chunkSize }));
    let size = 0;
    let checksum = 0;
    for await (const chunk of unpacked) {
      size += chunk.length;
      if (size > this.size) break;
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    this.#check(size, checksum);
  }

  #isSmallAndDeflated(): boolean {
    const { method, packedSize } = this.#entry;
    return method === DEFLATED && Math.max(this.size, packedSize) <= SMALL_BYTES;
  }

  #packed(): Buffer {
    return this.#bytes.slice(this.#dataStart(), this.#entry.packedSize);
  }

  *#packedChunks(start: number): Iterable<Buffer> {
    const end = start + this.#entry.packedSize;
    for (let at = start; at < end; at += CHUNK_BYTES)
      yield this.#bytes.slice(at, Math.min(CHUNK_BYTES, end - at));
  }

  #dataStart(): number {
    const { method, headerAt, packedSize } = this.#entry;
    if (method !== STORED && method !== DEFLATED) {
      throw new Unreadable(
        this.path,
        `uses compression method ${method}. Unpack the zip and import the folder.`,
      );
    }
    if (method === STORED && packedSize !== this.size) throw corrupt(this.path, 'the zip states two sizes');
    const header = this.#bytes.slice(headerAt, LOCAL_HEADER.bytes);
    if (header.length < LOCAL_HEADER.bytes || header.readUInt32LE() !== LOCAL_HEADER.signature)
      throw corrupt(this.path, 'its header is not where the zip says');
    const start =
      headerAt +
      LOCAL_HEADER.bytes +
      header.readUInt16LE(LOCAL_HEADER.nameLengthAt) +
      header.readUInt16LE(LOCAL_HEADER.extraLengthAt);
    if (start + packedSize > this.#bytes.size) throw corrupt(this.path, 'it runs past the end of the zip');
    return start;
  }

  #check(size: number, checksum: number): void {
    if (size !== this.size) throw corrupt(this.path, 'it is not the size that the zip states');
    if (checksum !== this.#entry.crc32) throw corrupt(this.path, 'its CRC does not match');
  }
}

/**
 * The contents of those members that are quicker to unpack together, each checked against its CRC.
 * If one is damaged none is given, and reading them one by one tells which.
 */
function unpackTogether(members: Member[]): Map<Member, Buffer> {
  try {
    return ZipMember.inflateTogether(members);
  } catch {
    return new Map();
  }
}

const FILES_PER_BATCH = 256;

/** Each member, with its checked content if that was quicker to unpack with others'. */
export async function* inUnpackedBatches(members: Member[]): AsyncIterable<[Member, Buffer | undefined][]> {
  for (let at = 0; at < members.length; at += FILES_PER_BATCH) {
    const batch = members.slice(at, at + FILES_PER_BATCH);
    const unpacked = unpackTogether(batch);
    yield batch.map((member) => [member, unpacked.get(member)]);
    // Unpacking holds the thread, and the engine has other calls to answer.
    await new Promise(setImmediate);
  }
}

const encrypted = (path: string) =>
  new Unreadable(path, 'is encrypted. Unpack it with its password and import the folder.');

function explain(path: string, bytes: Bytes, error: unknown): Error {
  if (error instanceof OverLimit || error instanceof Unreadable) return error;
  if (bytes.size === 0) return new Unreadable(path, 'is empty. Download or copy it again.');
  if (!startsLikeZip(bytes.slice(0, 2))) return new Unreadable(path, 'is not a zip file.');
  if (messageOf(error).includes('End of central directory')) {
    return new Unreadable(path, 'is cut short: the end of the zip is missing. Download or copy it again.');
  }
  return corrupt(path, messageOf(error));
}

/** The files of a zip, each checked against its CRC when it is read. All count against the limits, wanted or not. */
export async function listZip(
  path: string,
  bytes: Bytes,
  budget: Budget,
  isWanted: (name: string) => boolean = () => true,
): Promise<Member[]> {
  try {
    const { count, entries } = await readDirectory(bytes);
    budget.spend(path, { entries: count });
    const files = entries().filter(({ name }) => !/[/\\]$/.test(name));
    if (files.some(({ isEncrypted }) => isEncrypted)) throw encrypted(path);
    budget.spend(path, { bytes: files.reduce((sum, { size }) => sum + size, 0) });
    return files
      .filter(({ name }) => isWanted(name))
      .map(
        (entry) => new ZipMember(`${path}/${withoutDots(entry.name.replaceAll('\\', '/'))}`, entry, bytes),
      );
  } catch (error) {
    throw explain(path, bytes, error);
  }
}
