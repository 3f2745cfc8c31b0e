import { pickFiles } from '../engine/files.ts';

const EXTENSIONS = ['csv', 'tsv', 'txt', 'gz', 'parquet', 'jsonl', 'ndjson', 'json'];

const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

/** Unloads and their folders often have no extension, so all is taken that is not plainly dbt's. */
export const areTableFiles = (paths: string[]): boolean =>
  paths.every(
    (path) =>
      !/\.(zip|log|ya?ml)$|^(manifest|run_results|catalog|sources)\.json$|^(target|logs)$/i.test(
        fileName(path),
      ),
  );

export const nameOfFiles = ([first = '', ...more]: string[]): string =>
  more.length > 0 ? `${fileName(first)} and ${more.length} more` : fileName(first);

export const pickTableFiles = async (title: string): Promise<string[]> =>
  (await pickFiles({ title, extensions: EXTENSIONS })).paths;
