import { fileBytes, memoryBytes } from './bytes.ts';
import { Budget, LIMITS, OverLimit } from './limits.ts';
import { diskMember, gunzipped, head, type Member, Unreadable } from './member.ts';
import { isClutter, isZipName } from './paths.ts';
import { listZip, startsLikeZip } from './zip.ts';

/** A file that was handed to Runback, and where its bytes are now. */
export interface StoredFile {
  path: string;
  diskPath: string;
  size: number;
}

interface WalkOptions {
  onUnreadable(problem: Unreadable): void;
  /** Leaves shut the zips that cannot hold this path or anything below it, and gives the zip at this very path as a file. */
  towards?: string;
  /** Chooses among a zip's files, by their names in it. */
  isWanted?: (name: string) => boolean;
}

/**
 * Yields the archive's files one container at a time: first the loose ones, then each zip's.
 * A container's members can be read only until the walk moves on.
 */
export function walkArchive(files: StoredFile[], options: WalkOptions): AsyncGenerator<Member[]> {
  const members = files.map(({ path, diskPath, size }) => diskMember(path, diskPath, size));
  return walk(members, 0, new Budget(), options);
}

async function* walk(
  container: Member[],
  depth: number,
  budget: Budget,
  options: WalkOptions,
): AsyncGenerator<Member[]> {
  const members = container
    .filter(({ path }) => !isClutter(path))
    .map((member) => (/\.gz$/i.test(member.path) ? gunzipped(member, budget) : member));
  // A download can lose its extension, so a file that came alone is told by its content.
  const [only] = members;
  const isBareZip = only?.diskPath !== undefined && members.length === 1 && startsLikeZip(await head(only));
  const isZip = (member: Member) => member.path !== options.towards && (isBareZip || isZipName(member.path));

  yield members.filter((member) => !isZip(member));

  for (const zip of members.filter(isZip)) {
    const { towards = '' } = options;
    if (!zip.path.startsWith(towards) && !towards.startsWith(`${zip.path}/`)) continue;
    if (depth === LIMITS.nesting) {
      throw new OverLimit(
        `${zip.path} lies in more than ${LIMITS.nesting} nested zips. Unpack the outer ones.`,
      );
    }
    try {
      const bytes = zip.diskPath
        ? fileBytes(zip.diskPath)
        : memoryBytes(await zip.read(LIMITS.innerZipBytes));
      try {
        yield* walk(await listZip(zip.path, bytes, budget, options.isWanted), depth + 1, budget, options);
      } finally {
        bytes.close();
      }
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      options.onUnreadable(error);
    }
  }
}
