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

/** COPY INTO counts its parts from 0, which tells them from dates, as in orders_2026_03_01.csv. */
const SURE_PART = /_\d+_\d+_0\.|(^|[\\/])part-\d/;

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
  const patternOf = (path: string) =>
    stepsOf(path)
      .map((step) => step.replace(PART, '*'))
      .join('/');
  const unloads = new Set(paths.filter((path) => SURE_PART.test(path)).map(patternOf));
  const groups = groupBy(sorted, (path) => (unloads.has(patternOf(path)) ? patternOf(path) : path));
  const named = { ...taken };
  return [...groups.values()].map((parts) => {
    const table = asOneTable(parts, named);
    named[table.name] = parts;
    return table;
  });
}

export const filesOf = (tables: GivenTable[]): ScenarioFiles =>
  Object.fromEntries(tables.map(({ name, paths }) => [name, paths]));

const YEAR_FIRST = /(20\d\d)[-_.]?(0\d|1[0-2])[-_.]?([0-3]\d)/;
const YEAR_LAST = /(?<!\d)(\d\d?)([-_.])(\d\d?)\2(20\d\d)(?!\d)/;

/** Where the year comes last, points or a number above 12 in any of the names settle the order. */
function daysIn(names: string[]): (string | undefined)[] {
  const late = names.map((name) => YEAR_LAST.exec(name));
  const isMonthFirst = late.some((found) => Number(found?.[3]) > 12);
  const isSettled = isMonthFirst || late.some((found) => found?.[2] === '.' || Number(found?.[1]) > 12);
  return names.map((name, at) => {
    const [, one, , two, year] = (isSettled && late[at]) || [];
    const parts = year
      ? [year, ...(isMonthFirst ? [one, two] : [two, one])]
      : YEAR_FIRST.exec(name)?.slice(1);
    return parts?.map((part = '') => part.padStart(2, '0')).join('-');
  });
}

/** A file says nothing of its run's clock, so these are only suggestions: a date in its name, or a day a file. */
export const suggestClocks = (names: string[], now = Date.now()): string[] =>
  daysIn(names).map((day, at) =>
    day ? `${day} 23:59:59` : momentText(now - (names.length - 1 - at) * 86_400_000),
  );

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
