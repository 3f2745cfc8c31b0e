// Keeps what V8 compiled of the program, which saves a quarter of a short command's time.

import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** V8 checks only the source's length, so one checksum ties the code to its source and shows damage too. */
function sealed(code: Buffer, source: Buffer): Buffer {
  const seal = Buffer.alloc(4);
  seal.writeUInt32LE(crc32(code, crc32(source)));
  return seal;
}

function readCode(cachePath: string, source: Buffer): Buffer | undefined {
  const kept = readFileSync(cachePath);
  const code = kept.subarray(0, -4);
  return sealed(code, source).equals(kept.subarray(-4)) ? code : undefined;
}

function writeCode(cachePath: string, source: Buffer, code: Buffer): void {
  const draft = `${cachePath}.${process.pid}`;
  mkdirSync(dirname(cachePath), { recursive: true, mode: 0o700 });
  writeFileSync(draft, Buffer.concat([code, sealed(code, source)]));
  renameSync(draft, cachePath);
}

/** The cache is only a saving, so a missing file or a read-only home is no fault. */
function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Loads a CommonJS bundle. The cache is written after the first success, when it holds all that was needed. */
export function requireCached(path: string, cachePath: string): unknown {
  const source = readFileSync(path);
  const cachedData = ifPossible(() => readCode(cachePath, source));
  const script = new Script(`(function (module, require) {${source}\n})`, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected)
    process.once(
      'exit',
      (status) => status || ifPossible(() => writeCode(cachePath, source, script.createCachedData())),
    );
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(path));
  return module.exports;
}
