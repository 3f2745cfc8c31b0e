import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CheckedTable } from '../../../../electron/engine/snapshots/check/checked-table.ts';
import { checkSettingsOf } from '../../../../shared/snapshots/check-settings.ts';
import { configAt } from '../../../../shared/snapshots/scenario.ts';
import { tempFolder } from '../../../support/folders.js';
import { reference } from '../../../support/reference.js';
import { actAsScratch } from '../../../support/sandbox.js';

const field = (value) => (value === null ? '' : `"${value.replaceAll('"', '""')}"`);
export const asCsv = ({ columns, rows }) => [columns, ...rows.map((row) => row.map(field))].join('\n');

/** Checks a CSV text, and returns the report with each finding's keys. */
export async function checkCsv(csv, settings) {
  actAsScratch();
  const path = join(tempFolder(), 'table.csv');
  writeFileSync(path, csv);
  const table = await CheckedTable.check({ paths: [path], answers: {} }, settings);
  try {
    for (const finding of table.report.findings)
      finding.keys = (await table.keys({ findingId: finding.id, offset: 0, limit: 100 })).map(String);
    return table.report;
  } finally {
    table.close();
  }
}

/** The table that real dbt left after a frame of a recorded history, and the settings of its config. */
export function recordedTable(name, frame = -1) {
  const read = (suffix) => JSON.parse(readFileSync(reference('snapshots', name + suffix), 'utf8'));
  const scenario = read('.json');
  const index = frame < 0 ? scenario.frames.length + frame : frame;
  const settings = {
    ...checkSettingsOf(configAt(scenario, index), scenario.adapter),
    exportedAt: scenario.frames[index].at,
  };
  return { csv: asCsv(read('.expected.json').frames[index]), settings };
}
