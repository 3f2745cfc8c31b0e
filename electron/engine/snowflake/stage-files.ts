import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';
import { getFiles, listFiles } from '../../../shared/snowflake-sql.ts';
import { baseName, isZipName } from '../archive/paths.ts';
import { inParallel } from '../streams.ts';
import { Fault, transferFault } from './faults.ts';
import { type Asking, type Session, textOf } from './session.ts';
import { damageOfZip } from './zip-checks.ts';

export interface Folder {
  /** Ends in a slash. */
  location: string;
  files: { path: string; modifiedAt?: string | undefined }[];
}

const FEW_FILES = 6;

export const pathsOf = (folder: Folder | undefined): string[] => folder?.files.map(({ path }) => path) ?? [];

/** A stage's names are free text, and become paths here. A doubled slash does no harm. */
const isFileInside = (path: string) => !/(^|[\\/])(\.\.[\\/]|\.{0,2}$)/.test(path);

/** What LIST puts before a project's paths is not documented; before a named stage's it is the stage. */
function pathIn(location: string, name: string): string {
  const [, scheme, inner = ''] = /^(snow:\/\/\w+\/|@)(?:"[^"]*"|[^/"])*\/(.*)$/.exec(location) ?? [];
  if (/^(s3\w*|azure|gcs):\/\//.test(name)) {
    throw new Fault(
      'other',
      "It is an external stage, from which Snowflake cannot GET. Copy its files with your cloud's own tool, and import or watch that folder.",
    );
  }
  const whole = scheme === '@' && !location.startsWith('@~') ? name.slice(name.indexOf('/')) : `/${name}`;
  const at = whole.toLowerCase().indexOf(`/${inner.toLowerCase()}`);
  return at < 0 ? name : whole.slice(at + inner.length + 1);
}

export async function listFolder(session: Session, location: string, asking: Asking): Promise<Folder> {
  const rows = await session.ask(listFiles(location), asking);
  const files = rows.map((row) => {
    const modified = Date.parse(String(row.last_modified));
    return {
      path: pathIn(location, String(row.name)),
      modifiedAt: modified ? new Date(modified).toISOString() : undefined,
    };
  });
  return { location, files: files.filter(({ path }) => isFileInside(path)) };
}

/** One GET: a prefix on the stage, and the wanted files that it brings. */
interface Transfer {
  prefix: string;
  paths: string[];
}

/** GET flattens folders, so one is taken whole only if all in it is wanted and no two names collide. */
function transfersFor(paths: string[], isWanted: (path: string) => boolean, prefix = ''): Transfer[] {
  const names = new Set(paths.map((path) => baseName(path).toLowerCase()));
  if (paths.length > 1 && names.size === paths.length && paths.every(isWanted)) return [{ prefix, paths }];
  const steps = groupBy(paths, (path) => path.slice(0, path.indexOf('/', prefix.length) + 1 || undefined));
  return [...steps].flatMap(([step, below]) => {
    if (step.endsWith('/')) return transfersFor(below, isWanted, step);
    return isWanted(step) ? [{ prefix: step, paths: [step] }] : [];
  });
}

export const fourAtOnce = <Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> =>
  inParallel(items, 4, work);

/** To the driver a failed file is only a row, and a damaged one a success. */
async function transfer(
  session: Session,
  location: string,
  { prefix, paths }: Transfer,
  to: string,
  asking: Asking,
) {
  const into = await mkdtemp(join(to, '.get-'));
  const arrived = (path: string) => join(into, baseName(path));
  try {
    const rows = await session.askOnce(getFiles(location + prefix, into), { ...asking, into });
    const failed = rows.find(({ status }) => status !== 'DOWNLOADED');
    if (failed) throw transferFault(textOf(failed.message) ?? `${failed.file}: ${failed.status}`);
    for (const path of paths) {
      if (!existsSync(arrived(path))) throw transferFault(`Snowflake listed ${path} but did not send it`);
      const damage = isZipName(path) && (await damageOfZip(arrived(path)));
      if (damage) throw transferFault(damage);
    }
    for (const path of paths) {
      await mkdir(dirname(join(to, path)), { recursive: true });
      await rename(arrived(path), join(to, path));
    }
  } finally {
    await rm(into, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Puts the wanted files of a listed folder at the same paths below `to`. */
export async function fetchFiles(
  session: Session,
  folder: Folder,
  wanted: string[],
  to: string,
  asking: Asking,
  onFiles?: (done: number) => void,
): Promise<void> {
  const isWanted = new Set(wanted);
  // A run's few files are not worth sorting a whole stage's listing for.
  const transfers =
    wanted.length > FEW_FILES
      ? transfersFor(pathsOf(folder), (path) => isWanted.has(path))
      : wanted.map((path) => ({ prefix: path, paths: [path] }));
  let done = 0;
  await mkdir(to, { recursive: true });
  await fourAtOnce(transfers, async (one) => {
    await session.retrying(() => transfer(session, folder.location, one, to, asking), asking.signal);
    done += one.paths.length;
    onFiles?.(done);
  });
}
