import type { Finding } from '../../../shared/contract/integrity.ts';
import type { Progress } from '../../../shared/contract/library.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Member } from '../archive/member.ts';
import { inParallel } from '../streams.ts';
import { hashOf, isLeftover } from './held-files.ts';

export interface VerifyOptions {
  /** A hash that was noted earlier, in lower case. */
  hash?: string | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Expected {
  sha256: string;
  /** What to call the file in a sentence. */
  title: string;
}

const READS_AT_ONCE = 4;

/** Hashes the files that a record names. `unnamed` says why any other file should not be there. */
export async function compareFiles(
  held: Member[],
  expected: Map<string, Expected>,
  unnamed: string,
  { signal, onProgress }: VerifyOptions,
) {
  const findings: Finding[] = [];
  const notes: string[] = [];
  const totals = { files: 0, bytes: 0 };
  const present = new Set(held.map(({ path }) => path));
  for (const [path, { title }] of expected) {
    if (!present.has(path)) findings.push({ kind: 'removed', path, text: `${title} is missing.` });
  }

  async function check(member: Member): Promise<void> {
    const { path } = member;
    const wanted = expected.get(path);
    if (!wanted) {
      if (isLeftover(path)) notes.push(`${path} was left by another program, and was not checked.`);
      else findings.push({ kind: 'added', path, text: unnamed });
      return;
    }
    onProgress?.({ done: totals.files, total: expected.size, step: `Checking ${wanted.title}` });
    try {
      const { sha256, size } = await hashOf(member, signal);
      totals.files += 1;
      totals.bytes += size;
      if (sha256 === wanted.sha256) return;
      findings.push({
        kind: 'changed',
        path,
        text: `${wanted.title} has other content, with SHA-256 ${sha256}.`,
      });
    } catch (error) {
      signal?.throwIfAborted();
      findings.push({ kind: 'changed', path, text: `${wanted.title} cannot be read: ${messageOf(error)}` });
    }
  }
  await inParallel(held, READS_AT_ONCE, check);
  return { ...totals, notes, findings: findings.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}
