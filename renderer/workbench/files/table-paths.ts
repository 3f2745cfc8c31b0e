import { pickFiles } from '../../engine/files.ts';

const EXTENSIONS = ['csv', 'tsv', 'parquet', 'jsonl', 'ndjson'];

export const isTablePath = (path: string): boolean =>
  new RegExp(`\\.(${EXTENSIONS.join('|')})(\\.gz)?$`, 'i').test(path);

/** Empty if the user cancels. */
export const pickTable = async (title: string): Promise<string[]> =>
  (await pickFiles({ title, extensions: [...EXTENSIONS, 'gz', 'json', 'txt'] })).paths;
