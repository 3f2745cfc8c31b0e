import { collect, type Member } from '../archive/member.ts';
import { type StoredFile, walkArchive } from '../archive/walk.ts';
import { Turns } from '../streams.ts';

export interface ArchiveFile {
  path: string;
  size: number | null;
}

/** Gaps were reported at import; here such files are simply absent. */
const onUnreadable = () => {};

/** Reads single files out of the originals. What it gives is unmasked. */
export class ArchiveFiles {
  readonly #storedFiles: (archiveId: string) => StoredFile[];
  readonly #turns = new Turns();
  /** The container last read from stays open, since listing a large zip is the slow part. */
  #open: { archiveId: string; members: Map<string, Member>; walk: AsyncGenerator<Member[]> } | undefined;
  #listed: { key: string; files: ArchiveFile[] } | undefined;

  constructor(storedFiles: (archiveId: string) => StoredFile[]) {
    this.#storedFiles = storedFiles;
  }

  /** Everything below a folder, the contents of zips included. */
  async list(archiveId: string, folder: string): Promise<ArchiveFile[]> {
    const key = `${archiveId} ${folder}`;
    if (this.#listed?.key === key) return this.#listed.files;
    const towards = folder && `${folder}/`;
    const files: ArchiveFile[] = [];
    for await (const members of walkArchive(this.#storedFiles(archiveId), { onUnreadable, towards })) {
      for (const { path, size } of members) if (path.startsWith(towards)) files.push({ path, size });
    }
    this.#listed = { key, files };
    return files;
  }

  /** The file's first `limit` bytes or a little more; null if the archive has no such file. */
  read(archiveId: string, path: string, limit = Number.POSITIVE_INFINITY): Promise<Buffer | null> {
    return this.#turns.take(async () => {
      const member = await this.#find(archiveId, path);
      return member ? collect(upTo(limit, member.chunks())) : null;
    });
  }

  /** The first of `paths` that lies in the same zip or folder as `neighbour`. */
  firstBeside(archiveId: string, neighbour: string, paths: string[]): Promise<string | undefined> {
    return this.#turns.take(
      async () =>
        (await this.#find(archiveId, neighbour)) && paths.find((path) => this.#open?.members.has(path)),
    );
  }

  close(): Promise<void> {
    this.#listed = undefined;
    return this.#turns.take(() => this.#shut());
  }

  async #shut(): Promise<void> {
    await this.#open?.walk.return(undefined);
    this.#open = undefined;
  }

  async #find(archiveId: string, path: string): Promise<Member | undefined> {
    const known = this.#open?.archiveId === archiveId ? this.#open.members.get(path) : undefined;
    if (known) return known;
    const walk = walkArchive(this.#storedFiles(archiveId), { onUnreadable, towards: path });
    for (let step = await walk.next(); !step.done; step = await walk.next()) {
      const members = new Map(step.value.map((member) => [member.path, member]));
      if (!members.has(path)) continue;
      await this.#shut();
      this.#open = { archiveId, members, walk };
      return members.get(path);
    }
    return undefined;
  }
}

async function* upTo(limit: number, chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    yield chunk;
    bytes += chunk.length;
    if (bytes > limit) return;
  }
}
