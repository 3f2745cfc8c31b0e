// The lab's files, read as a dbt project.

import { posix } from 'node:path';
import type { LabCommand, LabTarget } from '../../../../shared/contract/jinja-lab.ts';
import { PROJECT_FILE } from '../../archive/settings-files.ts';
import { JinjaError, Unsupported } from '../../jinja/errors.ts';
import { stripped } from '../../jinja/methods.ts';
import { str } from '../../jinja/text.ts';
import { Dict, own, type Value } from '../../jinja/values.ts';
import { baseVariables, type Launch } from './context/base-variables.ts';
import type { Quoting } from './context/relations.ts';
import { type DocsBlock, docsBlocksIn } from './docs-blocks.ts';
import { atEntry, type Entry, entriesIn } from './properties.ts';
import { quotingIn } from './quoting.ts';
import { readSource, type Source } from './sources.ts';
import { YamlJinja } from './yaml-jinja.ts';
import { entriesOf, readYaml } from './yaml-values.ts';

export const DATA_FILE = 'data.sql';

export interface CodeFile {
  path: string;
  package: string;
  code: string;
  /** Empty lines before `code`, which dbt strips. */
  linesBefore: number;
}

export interface ModelFile extends CodeFile {
  id: string;
  name: string;
  fqn: string[];
}

export interface Project {
  name: string;
  target: LabTarget;
  settings: Dict;
  quoting: Quoting;
  commandVars: Dict;
  models: ModelFile[];
  macroFiles: CodeFile[];
  sources: Source[];
  modelEntries: Entry[];
  /** By path. */
  yamlTexts: Map<string, string>;
  markdown: Map<string, string>;
  docs: Map<string, DocsBlock>;
}

const CODE_PATH = /^(?:dbt_packages\/(\w+)\/)?(models|macros)\/((?:[^/]+\/)*[^/.#~][^/]*)\.(sql|ya?ml)$/;
const SETTINGS =
  /^(name|version|config-version|profile|vars|quoting|models|seeds|snapshots|clean-targets|(analysis|test|seed|snapshot|asset)-paths)$/;
const USUAL_PATHS = { 'model-paths': "['models']", 'macro-paths': "['macros']", 'target-path': 'target' };

function mappingOf(text: string, path: string): Dict {
  const value = readYaml(text, path) ?? new Dict();
  if (value instanceof Dict) return value;
  throw new JinjaError(`${path} must hold names and values, as in name: value.`);
}

const HOOK = /^[+ ]*(pre|post)[-_]hook$/;
const isLate = ([first, ...rest]: string[]) => first === 'vars' || rest.some((key) => HOOK.test(key));

async function readSettings(text: string, names: Record<string, Value>, commandVars: Dict): Promise<Dict> {
  const written = mappingOf(text, PROJECT_FILE);
  for (const [key, value] of entriesOf(written))
    if (!SETTINGS.test(key) && str(value) !== own(USUAL_PATHS, key))
      throw new Unsupported(`"${key}" in ${PROJECT_FILE}`, { path: PROJECT_FILE, line: 1 });
  const advice = `\nJinja in ${PROJECT_FILE} sees --vars, but not the file's own vars.`;
  return (await new YamlJinja(PROJECT_FILE, text, names, commandVars, advice).values(
    written,
    isLate,
  )) as Dict;
}

/** dbt takes a folder's files before its folders, in the order that the disk gives. Here that is by name. */
const walkOrder = (path: string) =>
  `${Number(path.startsWith('dbt_packages/'))}${posix.dirname(path).replaceAll('/', '\x01')}\0${posix.basename(path)}`;

export async function readProject(
  { files, vars }: LabCommand,
  target: LabTarget,
  launch: Launch,
): Promise<Project> {
  const [names, commandVars] = [baseVariables(launch, target), mappingOf(vars, '--vars')];
  const settings = await readSettings(files[PROJECT_FILE] ?? '', names, commandVars);
  const name = str(settings.get('name') ?? 'lab');
  const markdown = new Map(Object.entries(files).filter(([path]) => /^models\/.*\.md$/.test(path)));
  const docs = docsBlocksIn([...markdown], name);
  const project: Project = {
    name,
    target,
    settings,
    quoting: quotingIn(settings),
    commandVars,
    models: [],
    macroFiles: [],
    sources: [],
    modelEntries: [],
    yamlTexts: new Map(),
    markdown,
    docs,
  };
  for (const [path, text] of Object.entries(files).sort(([a], [b]) =>
    walkOrder(a) < walkOrder(b) ? -1 : 1,
  )) {
    if (path === PROJECT_FILE || path === DATA_FILE || markdown.has(path)) continue;
    const [, inPackage = name, folder, inner = '', ending] = CODE_PATH.exec(path) ?? [];
    if (!folder || (folder === 'macros' && ending !== 'sql'))
      throw new Unsupported(
        `${path}. It takes models/*.sql, models/*.yml, models/*.md, macros/*.sql, ${PROJECT_FILE} and ${DATA_FILE}`,
        { path, line: 1 },
      );
    const code = stripped(text);
    const file = {
      path,
      package: inPackage,
      code,
      linesBefore: text.slice(0, text.indexOf(code)).split('\n').length - 1,
    };
    const modelName = posix.basename(inner);
    if (ending !== 'sql') {
      const jinja = new YamlJinja(path, text, { ...names, project_name: name }, varsFor(project, inPackage));
      const folders = [inPackage, ...inner.split('/').slice(0, -1)];
      const { models, sources } = entriesIn(
        { path, package: inPackage, folders, text, jinja, docs },
        mappingOf(text, path),
      );
      project.yamlTexts.set(path, code);
      project.modelEntries.push(...models);
      for (const entry of sources)
        project.sources.push(await atEntry(entry, () => readSource(entry, target)));
    } else if (folder === 'macros') project.macroFiles.push(file);
    else
      project.models.push({
        ...file,
        name: modelName,
        id: `model.${inPackage}.${modelName}`,
        fqn: [inPackage, ...inner.split('/')],
      });
  }
  return project;
}

export const sourceId = ({ name }: Project, source: string, table: string): string =>
  `source.${name}.${source}.${table}`;

/** The project's vars, then those under the package's name, then the command line's. */
export function varsFor({ settings, commandVars }: Project, inPackage: string): Dict {
  const written = entriesOf(settings.get('vars'));
  return new Dict([...written, ...entriesOf(new Dict(written).get(inPackage)), ...commandVars.pairs()]);
}
