// Writes an evidence pack: whole, or not at all.

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { Zip, ZipPassThrough } from 'fflate';
import type { Pack, PackOptions } from '../../../../shared/contract/audit.ts';
import { messageOf, Refusal } from '../../../../shared/errors.ts';
import { diskMember, fileChunks } from '../../archive/member.ts';
import type { Host } from '../../host.ts';
import { hashOf } from '../../integrity/held-files.ts';
import type { Library } from '../../library/library.ts';
import { type Evidence, gather } from './gather.ts';
import { reportOf } from './report.ts';
import { sheetsOf } from './sheets.ts';
import { writeWorkbook } from './workbook.ts';

interface Services {
  signal: AbortSignal | undefined;
  printPdf?: Host['printPdf'];
}

/** Any system can unpack it, and `sha256sum` need not escape it. */
const safePath = (path: string) =>
  path
    .split('/')
    .map((step) => step.replace(/[\p{Cc}\\:*?"<>|]|^\.+$|[. ]$/gu, '_') || '_')
    .join('/');

/** The sampled runs' archives, and the history that they were reconciled with. Gives their hashes by path. */
async function copyOriginals(
  { originals }: Library,
  folder: string,
  evidence: Evidence,
  signal?: AbortSignal,
) {
  const sums = new Map<string, string>();
  for (const { archiveId, name, files } of [...evidence.sampledArchives, ...evidence.historyExports]) {
    for (const { path, sha256 } of files) {
      signal?.throwIfAborted();
      if (!(await originals.isIntact(sha256)))
        throw new Refusal(
          `The library's copy of ${name} is missing or has been changed. Import it again, or leave the originals out.`,
        );
      const inPack = `originals/${archiveId.slice(0, 12)}/${safePath(path)}`;
      await mkdir(dirname(join(folder, inPack)), { recursive: true });
      await copyFile(originals.pathOf(sha256), join(folder, inPack));
      sums.set(inPack, sha256);
    }
  }
  return sums;
}

async function fill(library: Library, folder: string, options: PackOptions, { signal, printPdf }: Services) {
  const evidence = await gather(library, options, signal);
  const sheets = sheetsOf(evidence);
  const inPack = (name: string) => join(folder, name);
  await writeFile(inPack('report.html'), reportOf(evidence, sheets));
  const written = await Promise.allSettled([
    printPdf?.(inPack('report.html'), inPack('report.pdf')),
    writeWorkbook(inPack('evidence.xlsx'), sheets, options.scope.timeZone),
  ]);
  for (const outcome of written) if (outcome.status === 'rejected') throw outcome.reason;

  const sums = new Map<string, string>();
  for (const name of (await readdir(folder)).sort())
    sums.set(name, (await hashOf(diskMember(name, inPack(name), 0))).sha256);
  if (options.originals)
    for (const sum of await copyOriginals(library, folder, evidence, signal)) sums.set(...sum);
  await writeFile(inPack('SHA256SUMS'), [...sums].map(([path, sha256]) => `${sha256}  ${path}\n`).join(''));
  signal?.throwIfAborted();
  return {
    files: [...sums.keys(), 'SHA256SUMS'],
    journalHash: evidence.head.hash,
    counts: Object.fromEntries(sheets.slice(1).map(({ name, rows }) => [name, rows.length])),
    altered: evidence.verification.findings.length,
  };
}

export async function writePack(
  library: Library,
  folder: string,
  options: PackOptions,
  services: Services,
): Promise<Pack> {
  const within = relative(library.paths.folder, folder);
  if (within.split(sep)[0] !== '..' && !isAbsolute(within))
    throw new Refusal(`${folder} is inside the library. Choose a folder outside it.`);
  const partial = `${folder}.${randomUUID().slice(0, 8)}.partial`;
  const refuse = (error: unknown): never => {
    throw new Refusal(`${folder} cannot be written (${messageOf(error)}). Choose another folder.`);
  };
  if (existsSync(folder) && (await readdir(folder).catch(refuse)).length > 0)
    throw new Refusal(
      `${folder} already holds files. A pack is never overwritten: choose a new or empty folder.`,
    );
  await mkdir(partial, { recursive: true, mode: 0o700 }).catch(refuse);
  try {
    const pack = await fill(library, partial, options, services);
    if (existsSync(folder)) await rmdir(folder).catch(refuse);
    await rename(partial, folder).catch(refuse);
    return { folder, ...pack };
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** Stored without compression: all but the report is compressed already. */
export async function* zippedPack(
  library: Library,
  options: PackOptions,
  signal?: AbortSignal,
): AsyncIterable<string | Pack> {
  const folder = await mkdtemp(join(library.paths.staging, 'pack-'));
  try {
    const pack = await fill(library, folder, options, { signal });
    const pieces: string[] = [];
    const zip = new Zip((_, chunk) => pieces.push(Buffer.from(chunk).toString('base64')));
    for (const path of pack.files) {
      const entry = new ZipPassThrough(path);
      zip.add(entry);
      for await (const chunk of fileChunks(join(folder, path))) {
        entry.push(chunk);
        yield* pieces.splice(0);
      }
      entry.push(new Uint8Array(), true);
    }
    zip.end();
    yield* pieces;
    yield { ...pack, folder: '' };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
