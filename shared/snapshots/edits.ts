import { type Columns, columnEntries, columnNames, columnsFrom } from '../columns.ts';
import type { SnapshotConfig } from './config.ts';
import {
  type Cell,
  columnsAt,
  configAt,
  type Frame,
  frameThatSets,
  type Row,
  type Scenario,
} from './scenario.ts';

// Each edit returns a new scenario and shares the rest, which makes undo a list of scenarios.

export const editFrame = (scenario: Scenario, index: number, change: Partial<Frame>): Scenario => ({
  ...scenario,
  frames: scenario.frames.map((frame, place) => (place === index ? { ...frame, ...change } : frame)),
});

export const editRows = (scenario: Scenario, index: number, change: (rows: Row[]) => Row[]): Scenario =>
  editFrame(scenario, index, { rows: change(scenario.frames[index]?.rows ?? []) });

export const setCell = (
  scenario: Scenario,
  index: number,
  row: number,
  column: string,
  value: Cell,
): Scenario => editRows(scenario, index, (rows) => rows.with(row, { ...rows[row], [column]: value }));

/** Changes the config or the columns where they were set, and so for every frame that shares them. */
function setInForce(
  scenario: Scenario,
  index: number,
  change: { config: SnapshotConfig } | { columns: Columns },
) {
  const setter = frameThatSets(scenario, 'config' in change ? 'config' : 'columns', index);
  return setter < 0 ? { ...scenario, ...change } : editFrame(scenario, setter, change);
}

export const setConfig = (scenario: Scenario, index: number, config: SnapshotConfig): Scenario =>
  setInForce(scenario, index, { config });

/** Gives a frame its own copy of the config or the columns, or takes it away. */
export function setOwn(
  scenario: Scenario,
  index: number,
  part: 'config' | 'columns',
  isOwn: boolean,
): Scenario {
  const copy =
    part === 'config' ? { config: configAt(scenario, index) } : { columns: columnsAt(scenario, index) };
  return withoutStrayCells(editFrame(scenario, index, isOwn ? copy : { [part]: undefined }));
}

function withoutStrayCells(scenario: Scenario): Scenario {
  const frames = scenario.frames.map((frame, index) => {
    const names = new Set(columnNames(columnsAt(scenario, index)));
    const known = (row: Row) => Object.entries(row).filter(([name]) => names.has(name));
    return frame.rows ? { ...frame, rows: frame.rows.map((row) => Object.fromEntries(known(row))) } : frame;
  });
  return { ...scenario, frames };
}

export const setColumns = (scenario: Scenario, index: number, columns: Columns): Scenario =>
  withoutStrayCells(setInForce(scenario, index, { columns }));

export function renameColumn(scenario: Scenario, index: number, from: string, to: string): Scenario {
  const renamed = <Value>(entries: [string, Value][]) =>
    entries.map(([name, value]): [string, Value] => [name === from ? to : name, value]);
  const setter = frameThatSets(scenario, 'columns', index);
  const frames = scenario.frames.map((frame, place) =>
    frame.rows && frameThatSets(scenario, 'columns', place) === setter
      ? { ...frame, rows: frame.rows.map((row) => Object.fromEntries(renamed(Object.entries(row)))) }
      : frame,
  );
  const columns = columnsFrom(renamed(columnEntries(columnsAt(scenario, index))));
  return setInForce({ ...scenario, frames }, index, { columns });
}

const DAY = 86_400_000;

/** Milliseconds since 1970 for a frame's `at`, which is in UTC unless it says otherwise. */
export function momentOf(at: string): number {
  const [, date, time = '00:00', zone = 'Z'] = /^(.{10})(?:[ T]([\d:.]+) ?(.+)?)?$/.exec(at) ?? [];
  return Date.parse(
    `${date}T${time}${zone.replace(/^([-+]\d\d):?(\d\d)?$/, (_, hours, minutes = '00') => `${hours}:${minutes}`)}`,
  );
}

export const momentText = (moment: number): string =>
  new Date(moment).toISOString().slice(0, 19).replace('T', ' ');

/** A time for a run after the frame at `index`: a day later, or halfway to the next. */
function timeAfter({ frames }: Scenario, index: number): string {
  const [at = Date.now(), next] = [frames[index], frames[index + 1]].map(
    (frame) => (frame && momentOf(frame.at)) || undefined,
  );
  return momentText(next === undefined ? at + DAY : Math.min(at + DAY, (at + next) / 2));
}

/** A new frame after `index`, with the same source unless `source` gives another. */
export function addFrame(scenario: Scenario, index: number, source?: Pick<Frame, 'rows' | 'file'>): Scenario {
  const { rows, file } = source ?? scenario.frames[index] ?? { rows: [] };
  const frame = { at: timeAfter(scenario, index), ...(file === undefined ? { rows } : { file }) };
  return { ...scenario, frames: scenario.frames.toSpliced(index + 1, 0, frame) };
}

/** What the frame changed in the config or the columns passes to the next, so later frames stay as they were. */
export function removeFrame(scenario: Scenario, index: number): Scenario {
  const [removed, next] = scenario.frames.slice(index);
  const inherited = { config: next?.config ?? removed?.config, columns: next?.columns ?? removed?.columns };
  const { frames } = editFrame(scenario, index + 1, inherited);
  return { ...scenario, frames: frames.toSpliced(index, 1) };
}
