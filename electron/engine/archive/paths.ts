// What a path inside an archive says about its file. Paths here always use forward slashes.

import { unescape as percentDecoded } from 'node:querystring';
import { objectNameOf, partsOfName } from '../../../shared/snowflake-sql.ts';

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const directoryOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The innermost of `folders` that holds the file. */
export function folderAround(file: string, folders: ReadonlySet<string>): string | undefined {
  for (let folder = file; folder !== ''; ) {
    folder = directoryOf(folder);
    if (folders.has(folder)) return folder;
  }
  return undefined;
}

export const isZipName = (path: string): boolean => /\.zip$/i.test(path);

/** What operating systems and editors leave behind. */
export const isClutter = (path: string): boolean =>
  /(^|\/)(__MACOSX\/|\.lsp\/|\._[^/]*$|\.DS_Store$|\.folder$|dbt-lsp\.log$)/.test(path);

export const isArtifactName = (path: string): boolean =>
  /^(?!semantic_)[^/]*?(manifest|run_results|sources|catalog)[^/]*\.json$/i.test(baseName(path));

export const isDbtLogName = (path: string): boolean => /^dbt\.log(\.legacy)?(\.\d+)?$/i.test(baseName(path));

export const isQueryLogName = (path: string): boolean => /^query_log[^/]*\.sql$/i.test(baseName(path));

/** What dbt writes for each node, which is nearly all of a run's files. */
export const isNodeFile = (path: string): boolean =>
  /\/(?:compiled|run)\/.*\.(?:sql|csv|py|macro_spans\.json)$/.test(path);

/** What may follow `.sql` or `.md` in a file's name, as a piece of a pattern. */
export const JINJA_ENDING = String.raw`(?:\.j2|\.jinja2?)?`;

const SOURCE_NAME = new RegExp(String.raw`\.((sql|md)${JINJA_ENDING}|ya?ml|csv|py|js)$`, 'i');

/** What dbt reads from a project's folders, OSI documents aside. */
export const isSourceName = (path: string): boolean => SOURCE_NAME.test(path);

/** Renamed logs and console captures; only their content can tell. */
export const mayBeLog = (path: string): boolean => /\.(log|txt|out|jsonl|ndjson)(\.\w+){0,2}$/i.test(path);

/** Exports from Snowflake. `COPY INTO` can write `data` or `data_0_0_0`, with no extension. */
export const mayBeTable = (path: string): boolean => /\.[ct]sv$|(^|\/)data(_\d+)*$/i.test(path);

/** `logs/dbt.log.2` is the second older file of the set `logs/dbt.log`. */
export function rotationOf(path: string): { set: string; age: number } {
  const [, set = path, age = '0'] = /^(.*)\.(\d{1,3})$/.exec(path) ?? [];
  return { set, age: Number(age) };
}

/** The folder that dbt ran in, as far as the path shows: the one above `target/` or `logs/`. */
export function runFolderOf(path: string): string {
  const directory = directoryOf(path);
  return /^(.*[-_])?(target|logs?)([-_].*)?$/i.test(baseName(directory)) ? directoryOf(directory) : directory;
}

const QUERY_FOLDER = /^(.*query_id_([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})[^/]*)/i;
const LIVE_FOLDER = /^((?:.*\/)?versions\/(live|version\$\d+))\//i;

/** A name that needs quotes is percent-encoded in a path, quotes and dots included. */
const NAME_IN_PATH = String.raw`([a-z_][\w$]*|%22[^./]+%22)`;
const OBJECT_FOLDER = new RegExp(
  String.raw`(?:^|/)${NAME_IN_PATH}\.${NAME_IN_PATH}\.(?!zip/)${NAME_IN_PATH}/(?:results/query_id_|versions/)[^/]*$`,
  'i',
);

function objectOfFolder(folder: string): string | null {
  const written = OBJECT_FOLDER.exec(folder)?.slice(1) ?? [];
  const [database, schema, name] = written.flatMap((part) => partsOfName(percentDecoded(part)));
  return database && schema && name ? objectNameOf({ database, schema, name }) : null;
}

export interface QueryFolder {
  folder: string;
  queryId: string;
  /** DATABASE.SCHEMA.PROJECT, where the download kept the stage's whole path. */
  objectName: string | null;
}

export function queryFolderOf(path: string): QueryFolder | null {
  const [, folder, queryId] = QUERY_FOLDER.exec(path) ?? [];
  if (!folder || !queryId) return null;
  return {
    folder,
    queryId: queryId.toLowerCase(),
    objectName: objectOfFolder(folder),
  };
}

/** A copy of a project's own files in Snowflake. */
export interface LiveFolder {
  folder: string;
  /** `live`, or `VERSION$2` of an object that has numbered versions. */
  version: string;
  objectName: string | null;
}

export function liveFolderOf(path: string): LiveFolder | null {
  const [, folder, version] = LIVE_FOLDER.exec(path) ?? [];
  if (!folder || !version) return null;
  const spelled = /^live$/i.test(version) ? 'live' : version.toUpperCase();
  return { folder, version: spelled, objectName: objectOfFolder(folder) };
}
