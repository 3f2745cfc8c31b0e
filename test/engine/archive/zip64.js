import { crc32 } from 'node:zlib';

const OVERFLOW = 0xffffffff;

/** Little-endian fields, each given as its width in bytes and its value. */
const fields = (...pairs) =>
  Buffer.concat(
    pairs.map(([width, value]) => {
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(value));
      return bytes.subarray(0, width);
    }),
  );

/**
 * A zip with every size and offset in zip64 form, which zip libraries write only past 4 GB.
 * `claims` overrides what it says about itself.
 */
export function zip64Of(files, claims = {}) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, data] of Object.entries(files)) {
    const name = Buffer.from(path);
    const method = claims.method ?? (claims.size ? 8 : 0);
    const common = [
      [2, 45],
      [2, claims.flags ?? 0],
      [2, method],
      [4, 0],
      [4, crc32(data)],
      [4, OVERFLOW],
      [4, OVERFLOW],
      [2, name.length],
    ];
    const sizes = [
      [8, claims.size ?? data.length],
      [8, data.length],
    ];
    const body = Buffer.concat([
      fields([4, 0x04034b50], ...common, [2, 20]),
      name,
      fields([2, 1], [2, 16], ...sizes),
      data,
    ]);
    directory.push(
      fields([4, 0x02014b50], [2, 45], ...common, [2, 28], [2, 0], [2, 0], [2, 0], [4, 0], [4, OVERFLOW]),
      name,
      fields([2, 1], [2, 24], ...sizes, [8, offset]),
    );
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const count = claims.entries ?? bodies.length;
  return Buffer.concat([
    ...bodies,
    listing,
    fields(
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [4, 0],
      [4, 0],
      [8, count],
      [8, count],
      [8, listing.length],
      [8, offset],
    ),
    fields([4, 0x07064b50], [4, 0], [8, offset + listing.length], [4, 1]),
    fields([4, 0x06054b50], [2, 0], [2, 0], [2, 0xffff], [2, 0xffff], [4, OVERFLOW], [4, OVERFLOW], [2, 0]),
  ]);
}
