import type { LabTarget } from '../../../../shared/contract/jinja-lab.ts';
import { refuse } from '../../jinja/errors.ts';
import { str } from '../../jinja/text.ts';
import type { Dict } from '../../jinja/values.ts';
import type { Address } from './context/relations.ts';
import { type DataTest, testsOn } from './data-tests.ts';
import { checkTypes, descriptionOf, dictAt, type Entry, namedItems, rendered } from './properties.ts';
import { quotingIn } from './quoting.ts';
import { entriesOf, listOf } from './yaml-values.ts';

export interface Source {
  name: string;
  path: string;
  /** Changes when its YAML does. */
  written: string;
  tables: Map<string, Address & { tags: string[] }>;
  tests: DataTest[];
}

const NOT_SIMULATED = /^(overrides|enabled|event_time)$/;

const tagsOf = (item: Dict) =>
  [item, dictAt(item, 'config')].flatMap((one) => listOf(one.get('tags')).map(str));

function setting(item: Dict, key: string): string | null {
  const value = item.get(key) ?? null;
  return value === null ? null : str(value);
}

export async function readSource(entry: Entry, target: LabTarget): Promise<Source> {
  const { file } = entry;
  const source = await rendered(entry);
  const name = setting(source, 'name') ?? '';
  const tables = source.get('tables') === null ? [] : namedItems(source, 'tables');
  for (const item of [source, ...tables]) {
    checkTypes(item);
    await descriptionOf(item, file);
    const config = dictAt(item, 'config');
    for (const [key] of [item, config].flatMap(entriesOf))
      if (NOT_SIMULATED.test(key)) refuse(`"${key}" on a source`);
    if (config.get('quoting') !== undefined) refuse('"quoting" in the config of a source');
    // With this, dbt-duckdb reads a file in place of the table.
    for (const holder of [item, config].flatMap((one) => [one, dictAt(one, 'meta')]))
      if (holder.get('external_location') !== undefined) refuse('"external_location" on a source');
  }
  const read: Source = { name, path: file.path, written: str(entry.written), tables: new Map(), tests: [] };
  for (const item of tables) {
    const table = setting(item, 'name') ?? '';
    read.tables.set(table, {
      database: setting(source, 'database') ?? target.database,
      schema: setting(source, 'schema') ?? name,
      identifier: setting(item, 'identifier') ?? table,
      quoting: quotingIn(source, item),
      tags: [...tagsOf(source), ...tagsOf(item)],
    });
    read.tests.push(...testsOn({ source: name, name: table }, item, file));
  }
  return read;
}
