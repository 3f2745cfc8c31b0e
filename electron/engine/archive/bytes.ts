import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { CHUNK_BYTES } from './member.ts';

/** Random access to a zip's bytes. */
export interface Bytes {
  size: number;
  slice(start: number, length: number): Buffer;
  close(): void;
}

export const memoryBytes = (buffer: Buffer): Bytes => ({
  size: buffer.length,
  slice: (start, length) => buffer.subarray(start, start + length),
  close() {},
});

/** Reads ahead, because a zip of many small files is read in tens of thousands of tiny, mostly forward steps. */
export function fileBytes(path: string): Bytes {
  const file = openSync(path, 'r');
  const { size } = fstatSync(file);
  let window = Buffer.alloc(0);
  let windowStart = 0;
  return {
    size,
    slice(start, length) {
      if (start < windowStart || start + length > windowStart + window.length) {
        const fresh = Buffer.allocUnsafe(
          Math.max(0, Math.min(size - start, Math.max(length, CHUNK_BYTES / 8))),
        );
        window = fresh.subarray(0, readSync(file, fresh, 0, fresh.length, start));
        windowStart = start;
      }
      return window.subarray(start - windowStart, start - windowStart + length);
    },
    close: () => closeSync(file),
  };
}
