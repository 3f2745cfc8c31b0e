import { isAscii } from 'node:buffer';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { messageOf } from '../../../shared/errors.ts';
import type { Bytes } from './bytes.ts';
import { type Budget, OverLimit, tooLarge } from './limits.ts';
import { CHUNK_BYTES, corrupt, type Member, Unreadable, unpack } from './member.ts';

const STORED = 0;
const DEFLATED = 8;

export const startsLikeZip = (start: Buffer): boolean => start.toString('latin1', 0, 2) === 'PK';

/** Answers at once: yauzl's own readers wait a turn of the event loop twice for each entry. */
class BytesReader extends yauzl.RandomAccessReader {
  readonly #bytes: Bytes;

  constructor(bytes: Bytes) {
    super();
    this.#bytes = bytes;
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    done(null, this.#bytes.slice(position, length).copy(buffer, offset));
  }
}

function nameOf({ fileNameRaw, generalPurposeBitFlag, extraFields }: yauzl.Entry): string {
  const name = isAscii(fileNameRaw)
    ? fileNameRaw.toString('latin1')
    : yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
  return name.replaceAll('\\', '/');
}

/** Names are labels here and never become paths on disk, so `..` needs no refusal. */
const withoutDots = (name: string): string =>
  /(^|\/)\.{0,2}\//.test(name)
    ? name
        .split('/')
        .filter((part) => !/^\.{0,2}$/.test(part))
        .join('/')
    : name;

class ZipMember implements Member {
  readonly path: string;
  readonly size: number;
  readonly #entry: yauzl.Entry;
  readonly #zip: yauzl.ZipFile;
  readonly #bytes: Bytes;

  constructor(path: string, entry: yauzl.Entry, zip: yauzl.ZipFile, bytes: Bytes) {
    this.path = path;
    this.size = entry.uncompressedSize;
    this.#entry = entry;
    this.#zip = zip;
    this.#bytes = bytes;
  }

  async read(limit: number): Promise<Buffer> {
    if (this.size > limit) throw tooLarge(this.path, limit);
    let data = this.#bytes.slice(await this.#dataStart(), this.#entry.compressedSize);
    try {
      const room = Math.max(64, this.size + 1);
      if (this.#entry.compressionMethod === DEFLATED) {
        data = inflateRawSync(data, { chunkSize: room, maxOutputLength: room });
      }
    } catch (error) {
      throw corrupt(this.path, messageOf(error));
    }
    this.#check(data.length, crc32(data));
    return data;
  }

  async *chunks(): AsyncIterable<Buffer> {
    const packed = this.#packedChunks(await this.#dataStart());
    const chunkSize = Math.max(64, Math.min(CHUNK_BYTES, this.size));
    const unpacked =
      this.#entry.compressionMethod === STORED
        ? packed
        : unpack(this.path, packed, createInflateRaw({ chunkSize }));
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

  *#packedChunks(start: number): Iterable<Buffer> {
    const end = start + this.#entry.compressedSize;
    for (let at = start; at < end; at += CHUNK_BYTES)
      yield this.#bytes.slice(at, Math.min(CHUNK_BYTES, end - at));
  }

  async #dataStart(): Promise<number> {
    const method = this.#entry.compressionMethod;
    if (method !== STORED && method !== DEFLATED) {
      throw new Unreadable(
        this.path,
        `uses compression method ${method}. Unpack the zip and import the folder.`,
      );
    }
    try {
      return (await this.#zip.readLocalFileHeaderPromise(this.#entry, { minimal: true })).fileDataStart;
    } catch (error) {
      throw corrupt(this.path, messageOf(error));
    }
  }

  #check(size: number, checksum: number): void {
    if (size !== this.size) throw corrupt(this.path, 'it is not the size that the zip states');
    if (checksum !== this.#entry.crc32) throw corrupt(this.path, 'its CRC does not match');
  }
}

const encrypted = (path: string) =>
  new Unreadable(path, 'is encrypted. Unpack it with its password and import the folder.');

function explain(path: string, bytes: Bytes, error: unknown): Error {
  if (error instanceof OverLimit || error instanceof Unreadable) return error;
  if (messageOf(error).includes('encryption')) return encrypted(path);
  if (bytes.size === 0) return new Unreadable(path, 'is empty. Download or copy it again.');
  if (!startsLikeZip(bytes.slice(0, 2))) return new Unreadable(path, 'is not a zip file.');
  if (messageOf(error).includes('End of central directory')) {
    return new Unreadable(path, 'is cut short: the end of the zip is missing. Download or copy it again.');
  }
  return corrupt(path, messageOf(error));
}

/** The files of a zip, each checked against its CRC when it is read. */
export async function listZip(path: string, bytes: Bytes, budget: Budget): Promise<Member[]> {
  try {
    const options = { decodeStrings: false, autoClose: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new BytesReader(bytes), bytes.size, options);
    budget.spend(path, { entries: zip.entryCount });
    const members: Member[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      if (name.endsWith('/')) continue;
      if (entry.isEncrypted()) throw encrypted(path);
      budget.spend(path, { bytes: entry.uncompressedSize });
      members.push(new ZipMember(`${path}/${withoutDots(name)}`, entry, zip, bytes));
    }
    return members;
  } catch (error) {
    throw explain(path, bytes, error);
  }
}
