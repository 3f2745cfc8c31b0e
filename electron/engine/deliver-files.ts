import { copyFile, rename, rm } from 'node:fs/promises';

/** Replaces no file until all are copied, so that a full disk leaves the old ones whole. */
export async function deliverFiles(files: [from: string, to: string][]): Promise<void> {
  const partial = (to: string) => `${to}.${process.pid}.partial`;
  try {
    for (const [from, to] of files) await copyFile(from, partial(to));
    for (const [, to] of files) await rename(partial(to), to);
  } finally {
    for (const [, to] of files) await rm(partial(to), { force: true });
  }
}
