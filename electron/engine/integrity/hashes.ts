import { hash } from 'node:crypto';
import * as z from 'zod';
import type { ArchiveHashes, MemberHash } from '../../../shared/contract/integrity.ts';
import { messageOf } from '../../../shared/errors.ts';
import { diskMember, type Member } from '../archive/member.ts';
import { walkArchive } from '../archive/walk.ts';
import { inUnpackedBatches } from '../archive/zip.ts';
import type { Library } from '../library/library.ts';
import { hashOf } from './held-files.ts';

/** The archives that hold any of these runs, in the order of their import. */
export async function archivesOf(library: Library, runIds: string[]): Promise<ArchiveHashes[]> {
  if (runIds.length === 0) return [];
  const held = await library.db.rows(
    z.object({ archiveId: z.string(), runIds: z.array(z.string()) }),
    `select archive_id, list(distinct run_id order by run_id) as run_ids from store.parts
    where run_id in (select unnest($runIds)) group by archive_id order by min(part_id)`,
    { runIds },
  );
  return held.flatMap((row) => {
    const entry = library.holdings.archives.get(row.archiveId);
    if (!entry) return [];
    const { name, origin, at, files } = entry;
    return { ...row, name, origin, importedAt: at, files };
  });
}

/** Each imported file as it is now and, after them, each file that the zips and gzips among them unpack to. */
export async function memberHashes(
  library: Library,
  archiveId: string,
  signal?: AbortSignal,
): Promise<MemberHash[]> {
  const stored = library.storedFiles(archiveId);
  const recorded = library.holdings.archives.get(archiveId)?.files ?? [];
  const hashed = (member: Member): Promise<MemberHash> =>
    hashOf(member, signal).then(
      (facts) => ({ path: member.path, ...facts, problem: null }),
      (error) => {
        signal?.throwIfAborted();
        const problem = error.code === 'ENOENT' ? 'The library’s copy is missing.' : messageOf(error);
        return { path: member.path, size: member.size, sha256: null, problem };
      },
    );

  const rows: MemberHash[] = [];
  for (const [index, { path, diskPath, size }] of stored.entries()) {
    const row = await hashed(diskMember(path, diskPath, size));
    const sha256 = recorded[index]?.sha256;
    if (row.sha256 !== sha256)
      row.problem ??= `It has changed since its import, when its hash was ${sha256}.`;
    rows.push(row);
  }
  const present = stored.filter((_, index) => rows[index]?.sha256);
  const onUnreadable = ({ path, message }: { path: string; message: string }) =>
    void rows.push({ path: `${path}/`, size: null, sha256: null, problem: message });
  for await (const members of walkArchive(present, { onUnreadable })) {
    for await (const batch of inUnpackedBatches(members.filter(({ diskPath }) => !diskPath))) {
      signal?.throwIfAborted();
      for (const [member, bytes] of batch)
        rows.push(
          bytes
            ? { path: member.path, size: bytes.length, sha256: hash('sha256', bytes), problem: null }
            : await hashed(member),
        );
    }
  }
  return rows;
}
