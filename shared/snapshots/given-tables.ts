import { groupBy } from '../group-by.ts';
import { editFrame, momentText } from './edits.ts';
import type { Scenario, ScenarioFiles } from './scenario.ts';

/** The parts of one table that the user handed over, with a name for the scenario. */
export interface GivenTable {
  name: string;
  paths: string[];
}

export type TableUse = 'rows' | 'start' | 'actual';

const stepsOf = (path: string) => path.split(/[\\/]/);

/** COPY INTO's parts, such as data_0_1_0.csv.gz, and Spark's, such as part-00001-….parquet. */
const PART = /_\d+_\d+_\d+(?=\.)|(?<=^part-)\d+[^.]*/;

function freeName(paths: string[], taken: ScenarioFiles): string {
  const [base = '', folder] = stepsOf(paths[0] ?? '').reverse();
  const name = paths.length === 1 ? base : PART.test(base) ? base.replace(PART, '*') : `${folder}/*`;
  const isFree = (candidate: string) =>
    !Object.hasOwn(taken, candidate) || String(taken[candidate]) === String(paths);
  const numbered = Array.from(
    { length: Object.keys(taken).length + 1 },
    (_, index) => `${index + 2}/${name}`,
  );
  return [name, `${folder}/${name}`, ...numbered].find(isFree) ?? name;
}

export const asOneTable = (paths: string[], taken: ScenarioFiles): GivenTable => ({
  name: freeName(paths, taken),
  paths,
});

/** Each file is a table, except that the parts of an unload stay together. In the order of their names. */
export function asTables(paths: string[], taken: ScenarioFiles): GivenTable[] {
  const sorted = paths.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const groups = groupBy(sorted, (path) =>
    stepsOf(path)
      .map((step) => step.replace(PART, '*'))
      .join('/'),
  );
  const named = { ...taken };
  return [...groups.values()].map((parts) => {
    const table = asOneTable(parts, named);
    named[table.name] = parts;
    return table;
  });
}

export const filesOf = (tables: GivenTable[]): ScenarioFiles =>
  Object.fromEntries(tables.map(({ name, paths }) => [name, paths]));

/** A file says nothing of its run's clock, so this is only a suggestion: a date in its name, or a day a file. */
export function suggestClock({ name }: GivenTable, daysAgo: number, now = Date.now()): string {
  const [, year, month, day] = /(20\d\d)-?(0\d|1[0-2])-?([0-3]\d)/.exec(name) ?? [];
  return year ? `${year}-${month}-${day} 23:59:59` : momentText(now - daysAgo * 86_400_000);
}

/** Without a name, the file is taken away again. */
export function withTable(
  scenario: Scenario,
  frame: number,
  use: TableUse,
  name: string | undefined,
): Scenario {
  if (use === 'start') return { ...scenario, start: name };
  if (use === 'actual') return editFrame(scenario, frame, { actual: name });
  return editFrame(scenario, frame, { file: name, rows: name === undefined ? [] : undefined });
}

/** Only the config stays, since all else described the rows that are replaced. */
export const withFileFrames = (
  { name, adapter, config, start }: Scenario,
  frames: { at: string; file: string }[],
): Scenario => ({
  name,
  adapter,
  config,
  start,
  frames,
});
