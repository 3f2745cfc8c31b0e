import yauzl from 'yauzl';
import type { Bytes } from './bytes.ts';

export interface ZipEntry {
  name: string;
  isEncrypted: boolean;
  method: number;
  crc32: number;
  packedSize: number;
  size: number;
  headerAt: number;
}

const SIGNATURE = 0x02014b50;
const RECORD_BYTES = 46;
const AT = { flags: 8, method: 10, crc32: 16, packedSize: 20, size: 24, lengths: 28, headerAt: 42 };
const ENCRYPTION_FLAGS = 0x41;
const ZIP64 = { id: 1, marker: 0xffffffff, fields: ['size', 'packedSize', 'headerAt'] } as const;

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

/** Numbers that do not fit the record stand in an extra field. */
function widen(entry: ZipEntry, extras: yauzl.ExtraField[]): void {
  const wide = extras.find(({ id }) => id === ZIP64.id)?.data;
  const marked = ZIP64.fields.filter((field) => wide && entry[field] === ZIP64.marker);
  for (const [index, field] of marked.entries()) entry[field] = Number(wide?.readBigUInt64LE(8 * index));
}

/** yauzl's own listing takes several times as long, and dbt writes two files for each node. */
function* entriesFrom(start: number, count: number, bytes: Bytes): Iterable<ZipEntry> {
  for (let at = start, left = count; left > 0; left--) {
    const fixed = bytes.slice(at, RECORD_BYTES);
    if (fixed.length < RECORD_BYTES || fixed.readUInt32LE() !== SIGNATURE)
      throw new Error('its list of files is damaged');
    const nameEnd = RECORD_BYTES + fixed.readUInt16LE(AT.lengths);
    const extrasEnd = nameEnd + fixed.readUInt16LE(AT.lengths + 2);
    const record = bytes.slice(at, extrasEnd);
    const flags = fixed.readUInt16LE(AT.flags);
    const entry = {
      name: record.toString('latin1', RECORD_BYTES, nameEnd),
      isEncrypted: (flags & ENCRYPTION_FLAGS) !== 0,
      method: fixed.readUInt16LE(AT.method),
      crc32: fixed.readUInt32LE(AT.crc32),
      packedSize: fixed.readUInt32LE(AT.packedSize),
      size: fixed.readUInt32LE(AT.size),
      headerAt: fixed.readUInt32LE(AT.headerAt),
    };
    const extras = () => yauzl.parseExtraFields(record.subarray(nameEnd));
    if (/[\x80-\xff]/.test(entry.name))
      entry.name = yauzl.getFileNameLowLevel(flags, record.subarray(RECORD_BYTES, nameEnd), extras(), false);
    if (Math.max(entry.size, entry.packedSize, entry.headerAt) === ZIP64.marker) widen(entry, extras());
    yield entry;
    at += extrasEnd + fixed.readUInt16LE(AT.lengths + 4);
  }
}

/** A zip's central directory. The count is known before any entry is read. */
export async function readDirectory(bytes: Bytes): Promise<{ count: number; entries: Iterable<ZipEntry> }> {
  const zip = await yauzl.fromRandomAccessReaderPromise(new BytesReader(bytes), bytes.size);
  return { count: zip.entryCount, entries: entriesFrom(Number(zip.readEntryCursor), zip.entryCount, bytes) };
}
