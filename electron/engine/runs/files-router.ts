import * as z from 'zod';
import type { FileText, RunFile } from '../../../shared/contract/files.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { holdsCredentials } from '../../../shared/unwanted-files.ts';
import { tooLarge } from '../archive/limits.ts';
import type { Library } from '../library/library.ts';
import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { maskFile } from '../secrets/mask-file.ts';
import { maskedPieces } from './export-file.ts';

const SHOWN_BYTES = 4 * 1024 ** 2;
const LARGEST_SAVED = 2 * 1024 ** 3;

async function filesOf(library: Library, runId: string, wholeArchive: boolean): Promise<RunFile[]> {
  const records = await library.db.rows(
    z.object({ archiveId: z.string(), folder: z.string(), path: z.string(), isOwn: z.boolean() }),
    `select archive_id, if($wholeArchive, '', folder) as folder, path, bool_or(run_id = $runId) as is_own
    from store.parts semi join (from store.parts where run_id = $runId) using (archive_id${wholeArchive ? '' : ', folder'})
    group by 1, 2, 3 order by min(length(folder)), min(part_id)`,
    { runId, wholeArchive },
  );
  const files = new Map<string, RunFile>();
  for (const [first, ...rest] of groupBy(
    records,
    ({ archiveId, folder }) => `${archiveId} ${folder}`,
  ).values()) {
    if (!first) continue;
    const { archiveId, folder } = first;
    const byPath = new Map([first, ...rest].map((record) => [record.path, record]));
    for (const { path, size } of await library.files.list(archiveId, folder)) {
      const record = byPath.get(path);
      const key = `${archiveId} ${path}`;
      const name = files.get(key)?.name ?? path.slice(folder ? folder.length + 1 : 0);
      files.set(key, {
        archiveId,
        path,
        name,
        size,
        role: record ? (record.isOwn ? 'own' : 'other run') : null,
      });
    }
  }
  return [...files.values()].sort((a, b) => Number(!a.role) - Number(!b.role) || (a.name < b.name ? -1 : 1));
}

/** Only text can be masked, so nothing else leaves the library. */
async function textBytes(library: Library, archiveId: string, path: string, limit: number): Promise<Buffer> {
  if (holdsCredentials(path)) throw new Refusal('This file holds credentials, so Runback does not show it.');
  const bytes = await library.files.read(archiveId, path, limit);
  if (!bytes) throw new Refusal('The archive has no such file.');
  if (bytes.subarray(0, 8000).includes(0)) {
    throw new Refusal('This is not a text file. Runback cannot mask it, so it neither shows nor saves it.');
  }
  return bytes;
}

async function textOf(library: Library, archiveId: string, path: string): Promise<FileText> {
  const bytes = await textBytes(library, archiveId, path, SHOWN_BYTES);
  return {
    text: maskFile(path, new TextDecoder().decode(bytes.subarray(0, SHOWN_BYTES))),
    cut: bytes.length > SHOWN_BYTES,
  };
}

const files = procedure.files.use(withLibrary);

export default {
  list: files.list.handler(
    async ({ context: { library }, input: { runId, search = '', wholeArchive, offset, limit } }) => {
      const words = search.toLowerCase().split(' ');
      const found = (await filesOf(library, runId, wholeArchive)).filter(({ name }) =>
        words.every((word) => name.toLowerCase().includes(word)),
      );
      return { total: found.length, rows: found.slice(offset, offset + limit) };
    },
  ),

  read: files.read.handler(({ context: { library }, input }) =>
    textOf(library, input.archiveId, input.path).catch((error) => ({ text: null, why: messageOf(error) })),
  ),

  export: files.export.handler(async function* ({ context: { library }, input: { archiveId, path } }) {
    const bytes = await textBytes(library, archiveId, path, LARGEST_SAVED);
    if (bytes.length > LARGEST_SAVED) throw tooLarge(path, LARGEST_SAVED);
    yield* maskedPieces(path, bytes);
  }),
};
