import { createHash } from 'node:crypto';
import { baseName } from '../../../archive/paths.ts';
import type { Library } from '../../../library/library.ts';
import { Masker } from '../../../secrets/mask.ts';

/** dbt hashes seeds of up to 1 MiB unless told otherwise. */
const LARGEST_SEED = 16 * 1024 ** 2;

/** By version, dbt hashes the text as it is, stripped, or stripped and with its line ends made plain. */
function checksumsOf(text: string): string[] {
  // Unlike `trim`, Python's `strip` keeps a byte-order mark.
  const stripped = text.startsWith('\ufeff') ? text.trimEnd() : text.trim();
  return [text, stripped, stripped.replace(/\r\n?/g, '\n')].map((form) =>
    createHash('sha256').update(form).digest('hex'),
  );
}

/** Finds seed files by checksum. A match proves the content, so any archive in the library may supply it. */
export class SeedFiles {
  private readonly byChecksum = new Map<string, string>();

  private constructor(
    private readonly library: Library,
    private readonly unread: { archiveId: string; path: string }[],
  ) {}

  /** Files are read only as needed, the run's own first, then live files. Other projects' runs are left alone. */
  static async near(library: Library, runId: string): Promise<SeedFiles> {
    const files = await library.db.list<SeedFiles['unread'][number]>(
      '{archiveId: archive_id, path: path} order by is_own desc, is_live desc, position desc, path',
      `from store.csv_files join (
        select archive_id, coalesce(bool_or(run_id = $runId), false) as is_own, bool_or(is_live) as is_live, max(a.position) as position
        from (select *, archive_id in (select archive_id from store.live_stages) as is_live from store.archives) a
        left join store.parts using (archive_id) left join store.run_list using (run_id)
        where is_live or project_id is null or project_id = (select project_id from store.run_list where run_id = $runId)
        group by archive_id
      ) using (archive_id)`,
      { runId },
    );
    return new SeedFiles(library, files);
  }

  async find(path: string, checksum: string): Promise<string | undefined> {
    while (!this.byChecksum.has(checksum)) {
      const index = this.unread.findIndex((file) => baseName(file.path) === baseName(path));
      const [candidate] = index < 0 ? [] : this.unread.splice(index, 1);
      if (!candidate) return undefined;
      await this.read(candidate.archiveId, candidate.path);
    }
    return this.byChecksum.get(checksum);
  }

  private async read(archiveId: string, path: string): Promise<void> {
    // A damaged copy is no worse than a missing one.
    const text = (await this.library.files.read(archiveId, path, LARGEST_SEED).catch(() => null))?.toString();
    if (text === undefined) return;
    const masked = new Masker().text(text);
    for (const checksum of checksumsOf(text)) this.byChecksum.set(checksum, masked);
  }
}
