import { readFile, rm } from 'node:fs/promises';
import { strToU8, type Zippable, zipSync } from 'fflate';
import { type Columns, columnEntries } from '../../../../shared/columns.ts';
import { Refusal } from '../../../../shared/errors.ts';
import type { Text } from '../../../../shared/snapshots/report.ts';
import { columnsAt, type Scenario } from '../../../../shared/snapshots/scenario.ts';
import { textCells } from '../frame-table.ts';
import type { Replayer } from '../replayer.ts';
import { storedTable, type Table } from '../run/step.ts';
import type { TableColumn } from '../run/types.ts';
import type { Relation } from '../run/workspace.ts';
import { writeTable } from '../table-file.ts';
import { dbtProjectFiles, nodeName, type ProjectRows, type ProjectSnapshot } from './dbt-project.ts';

/** More than this makes a statement that warehouses refuse. */
const MOST_WRITTEN_OUT = 5000;

const portableType = (type: string) =>
  ({ DOUBLE: 'double precision', FLOAT: 'real' })[type] ?? type.toLowerCase();

/** Rows from seeds or files come with DuckDB's names, some of which PostgreSQL lacks. */
const ON_POSTGRES = new Map([
  ['double', 'double precision'],
  ['hugeint', 'numeric(38,0)'],
]);

function typeOf(column: TableColumn, declared: string | undefined, adapter: string): string {
  if (adapter !== 'postgres') return declared ?? portableType(column.type);
  const type = declared ?? column.json ?? portableType(column.type);
  return ON_POSTGRES.get(type.toLowerCase()) ?? type;
}

/** A zip of a dbt project that reproduces the scenario. */
export async function packProject(replayer: Replayer, scenario: Scenario): Promise<Blob> {
  const { workspace } = replayer;
  const name = nodeName(scenario.name);
  const entries: Zippable = {};

  async function addTable(path: string, table: Table, format: 'csv' | 'parquet') {
    const written = await writeTable(workspace, table, format);
    entries[path] = [await readFile(written), { level: format === 'csv' ? 1 : 0 }];
    await rm(written);
  }

  async function rowsOf(relation: Relation, label: string, declared: Columns = {}): Promise<ProjectRows> {
    const types = columnEntries(declared).map(([, type]) => type);
    const columns = relation.columns.map((column, place) => ({
      name: column.name,
      type: typeOf(column, types[place], scenario.adapter),
    }));
    if (relation.rowCount <= MOST_WRITTEN_OUT) {
      const written = relation.columns.map((column) => ({ ...column, name: column.textIn ?? column.name }));
      const query = `SELECT ${textCells(written)} AS cells FROM ${relation.sql} ORDER BY __row`;
      return {
        columns,
        rows: (await workspace.sandbox.rows<{ cells: Text[] }>(query)).map(({ cells }) => cells),
      };
    }
    if (scenario.adapter !== 'duckdb')
      throw new Refusal(
        `A project for ${scenario.adapter} holds at most ${MOST_WRITTEN_OUT} rows a frame. Use fewer, or set the warehouse to DuckDB.`,
      );
    const parquet = `data/${label}.parquet`;
    await addTable(parquet, storedTable(relation), 'parquet');
    return { columns, parquet };
  }

  const snapshot: ProjectSnapshot = { name, frames: [] };
  for (const index of scenario.frames.keys()) {
    const { clock, config, source, before, after } = await replayer.stepAt(scenario, index);
    if (index === 0 && before) snapshot.start = await rowsOf(await before.relation(), 'start');
    snapshot.frames.push({
      clock,
      config,
      source: await rowsOf(source, `frame_${index + 1}`, columnsAt(scenario, index)),
    });
    if (after && index === scenario.frames.length - 1) await addTable('expected.csv', after, 'csv');
  }
  for (const [path, text] of Object.entries(dbtProjectFiles([snapshot], scenario.adapter)))
    entries[path] = strToU8(text);
  return new Blob([zipSync({ [name]: entries }) as Uint8Array<ArrayBuffer>]);
}
