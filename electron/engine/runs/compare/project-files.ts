import * as z from 'zod';
import { holdsCredentials } from '../../../../shared/unwanted-files.ts';
import { JINJA_ENDING } from '../../archive/paths.ts';
import type { Library } from '../../library/library.ts';
import { maskFile } from '../../secrets/mask-file.ts';

const LARGEST_FILE = 1024 ** 2;

const ENDING = String.raw`\.(?:sql${JINJA_ENDING}|ya?ml|py|js)`;

/** Only in brackets, and after its first folder, is a space known to be part of a path. */
const NAMED_FILE = new RegExp(
  String.raw`(?<=\()[\w-]+[/\\][\p{L}\w./\\ -]+${ENDING}(?=\))|(?<=\(|--> |in )[\p{L}\w./\\-]+${ENDING}\b`,
  'gu',
);

/** The project's files that an error message names, with forward slashes. */
export function filesNamedIn(message: string): string[] {
  const named = message.slice(0, 5000).matchAll(NAMED_FILE);
  const paths = [...named].map(([path]) => path.replaceAll('\\', '/').replace(/^\.\//, ''));
  return [...new Set(paths)].filter((path) => !holdsCredentials(path)).slice(0, 5);
}

/** The files beside a log are as its last invocation read them; for an earlier one they prove nothing. */
export async function projectFile(
  { db, files }: Library,
  runId: string,
  path: string,
): Promise<string | null> {
  const folders = await db.rows(
    z.object({ archiveId: z.string(), folder: z.string() }),
    `select archive_id, folder from store.parts semi join (from store.parts where run_id = $runId) using (archive_id, folder)
    where kind = 'log' group by all having arg_max(run_id, part_id) = $runId`,
    { runId },
  );
  for (const { archiveId, folder } of folders) {
    const bytes = await files.read(archiveId, folder ? `${folder}/${path}` : path, LARGEST_FILE);
    if (bytes && bytes.length <= LARGEST_FILE) return maskFile(path, new TextDecoder().decode(bytes));
  }
  return null;
}

/** The file or, for one that holds a single node's code, that code from the run's own manifest. */
export async function projectText(library: Library, runId: string, path: string): Promise<string | null> {
  const query = `select raw_code from store.run_nodes
    where run_id = $runId and path = $path and resource_type in ('model', 'test', 'analysis')`;
  const [code] = /\.ya?ml$/.test(path)
    ? []
    : await library.db.values(z.string().nullable(), query, { runId, path });
  return (code ?? (await projectFile(library, runId, path)))?.trim() ?? null;
}
