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
/** With its name, extra fields and comment. */
const LONGEST_RECORD = RECORD_BYTES + 3 * 0xffff;
const PIECE_BYTES = 2 ** 21;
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

/** Records are read from pieces of the directory, each of which holds at least one whole. */
function pieceAt(start: number, bytes: Bytes) {
  const data = bytes.slice(start, PIECE_BYTES);
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  return { start, data, view, text: data.toString('latin1') };
}

/** yauzl's own listing takes many times as long, and dbt writes two files for each node. */
function entriesFrom(start: number, count: number, bytes: Bytes): ZipEntry[] {
  const entries: ZipEntry[] = [];
  let piece = pieceAt(start, bytes);
  for (let at = 0; entries.length < count; ) {
    if (at > PIECE_BYTES - LONGEST_RECORD) [piece, at] = [pieceAt(piece.start + at, bytes), 0];
    const { data, view, text } = piece;
    if (at + RECORD_BYTES > text.length || view.getUint32(at, true) !== SIGNATURE)
      throw new Error('its list of files is damaged');
    const nameStart = at + RECORD_BYTES;
    const nameEnd = nameStart + view.getUint16(at + AT.lengths, true);
    const extrasEnd = nameEnd + view.getUint16(at + AT.lengths + 2, true);
    const flags = view.getUint16(at + AT.flags, true);
    const entry = {
      name: text.slice(nameStart, nameEnd),
      isEncrypted: (flags & ENCRYPTION_FLAGS) !== 0,
      method: view.getUint16(at + AT.method, true),
      crc32: view.getUint32(at + AT.crc32, true),
      packedSize: view.getUint32(at + AT.packedSize, true),
      size: view.getUint32(at + AT.size, true),
      headerAt: view.getUint32(at + AT.headerAt, true),
    };
    const extras = () => yauzl.parseExtraFields(data.subarray(nameEnd, extrasEnd));
    if (/[\x80-\xff]/.test(entry.name))
      entry.name = yauzl.getFileNameLowLevel(flags, data.subarray(nameStart, nameEnd), extras(), false);
    if (Math.max(entry.size, entry.packedSize, entry.headerAt) === ZIP64.marker) widen(entry, extras());
    entries.push(entry);
    at = extrasEnd + view.getUint16(at + AT.lengths + 4, true);
  }
  return entries;
}

/** A zip's central directory. The count is known before any entry is read. */
export async function readDirectory(bytes: Bytes): Promise<{ count: number; entries(): ZipEntry[] }> {
  const zip = await yauzl.fromRandomAccessReaderPromise(new BytesReader(bytes), bytes.size);
  const count = zip.entryCount;
  return { count, entries: () => entriesFrom(Number(zip.readEntryCursor), count, bytes) };
}
