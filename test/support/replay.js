import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { frameTable } from '../../electron/engine/snapshots/frame-table.ts';
import { planFiles } from '../../electron/engine/snapshots/inputs/table-files.ts';
import { Replayer } from '../../electron/engine/snapshots/replayer.ts';
import { parseScenario } from '../../shared/snapshots/scenario-text.ts';
import { actAsScratch } from './sandbox.js';

/** A replayer in this process, which lasts until the current test ends. */
export async function testReplayer({ input, browsable = false } = {}) {
  actAsScratch();
  const replayer = await Replayer.open(input ? await planFiles(input) : [], browsable);
  onTestFinished(() => replayer.close());
  return replayer;
}

export async function replayTables(replayer, scenario) {
  const tables = [];
  for (const index of scenario.frames.keys())
    tables.push(await frameTable(replayer.workspace, await replayer.stepAt(scenario, index)));
  return tables;
}

/** dbt's error texts are for people; the status and the table are what must match. */
export const comparable = (frames) => frames.map(({ status, columns, rows }) => ({ status, columns, rows }));

const PEOPLE = { id: 'integer', name: 'varchar', updated_at: 'timestamp' };
export const BY_TIME = { strategy: 'timestamp', unique_key: 'id', updated_at: 'updated_at' };
export const BY_CHECK = { strategy: 'check', unique_key: 'id', check_cols: ['name'] };

/** A scenario from rows written as arrays in column order. Its frames run on 10, 11, ... March 2026. */
export const scenarioOf = ({ config = BY_TIME, columns = PEOPLE, adapter = 'duckdb' }, ...frames) => ({
  name: 'test',
  adapter,
  config,
  columns,
  frames: frames.map((frame, index) => {
    const { rows, ...rest } = Array.isArray(frame) ? { rows: frame } : frame;
    const names = Object.keys(rest.columns ?? columns);
    return {
      at: `2026-03-${10 + index} 06:00:00`,
      rows: rows.map((row) => Object.fromEntries(row.map((cell, place) => [names[place], cell]))),
      ...rest,
    };
  }),
});

export const readScenario = (path) => parseScenario(readFileSync(path, 'utf8'), path);

/** The scenarios in a folder, each with the frames that real dbt made of it. */
export const vectorsIn = (folder) =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.expected.json'))
    .map((file) => ({
      name: file.replace('.expected.json', ''),
      scenario: readScenario(join(folder, file.replace('.expected', ''))),
      expected: JSON.parse(readFileSync(join(folder, file), 'utf8')).frames,
    }));
