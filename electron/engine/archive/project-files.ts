import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { parseDocument } from 'yaml';

const ROOT_FILES = [
  'dbt_project.yml',
  'packages.yml',
  'package-lock.yml',
  'dependencies.yml',
  'selectors.yml',
];

/** dbt_project.yml's path settings with their defaults; `source-paths` and `data-paths` are from before 1.0. */
const PATH_SETTINGS = {
  'model-paths': ['models'],
  'seed-paths': ['seeds'],
  'snapshot-paths': ['snapshots'],
  'macro-paths': ['macros'],
  'test-paths': ['tests'],
  'analysis-paths': ['analyses'],
  'function-paths': ['functions'],
  'docs-paths': [],
  'source-paths': [],
  'data-paths': [],
};

async function sourceFolders(project: string): Promise<string[]> {
  // A document with errors still gives the settings that could be read.
  const settings = parseDocument(await readFile(`${project}/dbt_project.yml`, 'utf8')).toJS() ?? {};
  return Object.entries(PATH_SETTINGS)
    .flatMap(([name, defaults]): unknown[] => (Array.isArray(settings[name]) ? settings[name] : defaults))
    .map((folder) => posix.join(project, String(folder), '/'));
}

/** Tells the files that dbt itself reads from whatever else lies in a project's folder. */
export async function projectFileFilter(projects: string[]): Promise<(file: string) => boolean> {
  const rootFiles = new Set(projects.flatMap((project) => ROOT_FILES.map((name) => `${project}/${name}`)));
  const folders = (await Promise.all(projects.map(sourceFolders))).flat();
  return (file) =>
    rootFiles.has(file) ||
    (/\.(sql|ya?ml|csv|md|py)$/i.test(file) && folders.some((folder) => file.startsWith(folder)));
}
