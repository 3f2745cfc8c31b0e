import { hash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Containers can share a temporary folder, and do not see each other's processes. */
const MACHINE = hash('sha256', hostname()).slice(0, 6);
const OWN_NAME = new RegExp(`^runback-[a-z-]+-${MACHINE}-(\\d+)-\\w{6}$`);

/** A private folder. Its name bears the process's id, since a process that is killed cannot delete it. */
export const makeTemporaryFolder = (purpose: string): string =>
  mkdtempSync(join(tmpdir(), `runback-${purpose}-${MACHINE}-${process.pid}-`));

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** They may hold unmasked archives. */
export async function removeAbandonedFolders(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const pid = OWN_NAME.exec(name)?.[1];
    // Another user's folder cannot be removed, and is theirs to clear.
    if (pid && hasEnded(Number(pid)))
      await rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => {});
  }
}
