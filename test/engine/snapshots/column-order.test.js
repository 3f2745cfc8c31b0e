import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSource } from '../../../electron/engine/lessons/source.ts';
import { openScenarioFile } from '../../../electron/engine/snapshots/inputs/scenario-file.ts';
import { columnNames } from '../../../shared/columns.ts';
import { renameColumn } from '../../../shared/snapshots/edits.ts';
import { replayInput } from '../../../shared/snapshots/scenario.ts';
import { parseScenario, scenarioAsYaml } from '../../../shared/snapshots/scenario-text.ts';
import { tempFolder } from '../../support/folders.js';
import { replayTables, testReplayer } from '../../support/replay.js';

const NAMES = ['id', '2025', '2024'];
const textWith = (source) => `{
  "config": { "strategy": "check", "unique_key": "id", "check_cols": "all" },
  "columns": { "id": "integer", "2025": "varchar", "2024": "integer" },
  "frames": [{ "at": "2026-03-10", ${source} }] }`;
const WRITTEN_OUT = textWith('"rows": [{ "id": 1, "2025": "new", "2024": 7 }]');

test.each([
  ['s.json', WRITTEN_OUT],
  ['s.yml', WRITTEN_OUT.replace(/"(\d+)"/g, '$1')],
  ['headless.yml', textWith('"file": "rows.csv"')],
])('columns named as numbers keep their places in the replay of %s', async (name, text) => {
  const folder = tempFolder();
  writeFileSync(join(folder, name), text);
  writeFileSync(join(folder, 'rows.csv'), '1,new,7\n');
  const input = await openScenarioFile(join(folder, name));
  const [{ columns, rows }] = await replayTables(await testReplayer({ input }), input.scenario);
  expect(columns.slice(0, 3)).toEqual(NAMES);
  expect(rows[0].slice(0, 3)).toEqual(['1', 'new', '7']);
});

test('and through a rename, the library and a saved file', () => {
  const scenario = renameColumn(parseScenario(WRITTEN_OUT, 's.json'), 0, '2024', '7');
  const kept = replayInput.parse(JSON.parse(JSON.stringify({ scenario }))).scenario;
  expect(columnNames(kept.columns)).toEqual(['id', '2025', '7']);
  const saved = scenarioAsYaml(kept);
  expect(saved).toContain('columns:\n  id: integer\n  "2025": varchar\n  "7": integer\n');
  expect(saved).toContain('{ id: 1, "2025": new, "7": 7 }');
  expect(parseScenario(saved, 's.yml')).toEqual(scenario);
});

test("and in a lesson's scenario", () => {
  const { file } = readSource(
    `{ lesson: Years, steps: [{ title: One, say: Look, scenario: ${WRITTEN_OUT} }] }`,
  );
  expect(columnNames(file.steps[0].scenario.written.columns)).toEqual(NAMES);
});
