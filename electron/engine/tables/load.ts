import { randomUUID } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';
import { columnNames, losesItsPlace } from '../../../shared/columns.ts';
import { Refusal } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { isTextType, looseName } from '../../../shared/table-files.ts';
import { quoteName } from '../duckdb/quote.ts';
import { strayValueNote, type TypedColumn } from './column-types.ts';
import { explainFailure, type Reading, refuseInexact } from './failed-casts.ts';
import { removeGuards } from './file-habits.ts';
import { columnOf, describe, firstRow, refuseRepeatedNames, type Stage } from './stage.ts';
import { stageFile } from './stage-file.ts';
import { identifyFiles } from './table-file.ts';
import { declaredType, isAmong, isGuessed, type TableOptions } from './table-options.ts';
import { isText, typeColumns } from './type-columns.ts';

export interface LoadedTable {
  columns: { name: string; type: string }[];
  rowCount: number;
  isView: boolean;
  /** What the user should know about how the files were read. */
  notes: string[];
}

export interface TableSource {
  tableName: string;
  /** The parts of one table: files, or folders of them. Not globs. */
  paths: readonly string[];
  /** Runback may have written it, with apostrophes against formulas. */
  mayBeGuarded?: boolean;
}

interface StagedTable {
  tableName: string;
  stages: Stage[];
  names: string[];
  notes: string[];
}

function namesOf(stages: Stage[], paths: readonly string[], options: TableOptions): string[] {
  // JSON leaves out what is NULL, so only there may a part lack a column.
  const found = new Map(
    stages.flatMap(({ columns }) => columns.map(({ name }) => [name.toLowerCase(), name])),
  );
  const alike = groupBy([...found.values()], looseName);
  const asInSql = (name: string) =>
    options.sqlNames?.find(
      (own) =>
        looseName(own) === looseName(name) &&
        !found.has(own.toLowerCase()) &&
        alike.get(looseName(own))?.length === 1,
    ) ?? name;
  const names = options.columns ? columnNames(options.columns) : [...found.values()].map(asInSql);
  if (names.length === 0) throw new Refusal(`${paths.join(', ')} is empty. Export the table again.`);
  for (const stage of stages) {
    refuseRepeatedNames(stage);
    const missing = names.find((name) => !columnOf(stage, name));
    if (missing === undefined || stage.file.format === 'json') continue;
    const present = stage.columns.map(({ name }) => name).join(', ');
    throw new Refusal(
      `${stage.file.name} has no column ${missing}, only ${present}. Export it with that column.`,
    );
  }
  return names;
}

async function createTable(
  connection: DuckDBConnection,
  { tableName, stages, names }: StagedTable,
  read: (stage: Stage | undefined, name: string) => Omit<Reading, 'stage' | 'name'>,
  options: TableOptions,
): Promise<Omit<LoadedTable, 'notes'>> {
  const select = (stage?: Stage) => {
    const values = names.map((name) => {
      const { value, type } = read(stage, name);
      return `${type ? `CAST(${value} AS ${type})` : value} AS ${quoteName(name)}`;
    });
    return `SELECT ${values.join(', ')} ${stage ? `FROM ${stage.relation}` : 'WHERE false'}`;
  };
  const query = stages.map(select).join(' UNION ALL ') || select();
  const kind =
    options.viewParquet && stages.every(({ file }) => file.format === 'parquet') ? 'VIEW' : 'TABLE';
  const table = quoteName(tableName);
  const readings = stages.flatMap((stage) => names.map((name) => ({ stage, name, ...read(stage, name) })));
  try {
    await connection.run(`CREATE OR REPLACE ${kind} ${table} AS ${query}`);
  } catch (error) {
    throw await explainFailure(connection, readings, error);
  }
  await refuseInexact(
    connection,
    readings.filter(({ name }) => !isGuessed(name, options)),
  );
  const [rowCount] = (await firstRow(connection, `SELECT count(*) FROM ${table}`)) ?? [];
  return { columns: await describe(connection, table), rowCount: Number(rowCount), isView: kind === 'VIEW' };
}

async function typeAndCreate(connection: DuckDBConnection, tables: StagedTable[], options: TableOptions) {
  const stages = tables.flatMap((table) => table.stages);
  const names = new Set(tables.flatMap((table) => table.names));
  const { typed, respell, notes: sharedNotes } = await typeColumns(connection, stages, names, options);
  const read = (stage: Stage | undefined, name: string) => {
    const target = typed.get(name) as TypedColumn;
    const column = stage && columnOf(stage, name);
    if (!column) return { stored: 'NULL', value: 'NULL', type: target.type };
    const stored = column.sql;
    if (!isText(column, isAmong(name, options.timeColumns))) {
      return { stored, value: stored, type: declaredType(name, options) };
    }
    return { stored, value: respell(target, `${stored}::VARCHAR`), type: target.type };
  };

  const loaded: LoadedTable[] = [];
  for (const table of tables) {
    const notes = table.names.flatMap((name) => {
      const { type, sightings } = typed.get(name) as TypedColumn;
      return (isTextType(type) && strayValueNote(sightings)) || [];
    });
    loaded.push({
      ...(await createTable(connection, table, read, options)),
      notes: [...table.notes, ...notes, ...sharedNotes.splice(0)],
    });
  }
  return loaded;
}

/**
 * Loads several exports of one source, such as a replay's frames. A column of text files gets one type
 * across them all, and a date in one settles the order of day and month in the others.
 * Throws a `Refusal`, or an `OpenQuestion` when a file is ambiguous.
 */
export async function loadTableGroup(
  connection: DuckDBConnection,
  sources: readonly TableSource[],
  options: TableOptions = {},
): Promise<LoadedTable[]> {
  const givenNames = options.columnNames ?? (options.columns && columnNames(options.columns));
  // An object puts keys that are whole numbers first, whatever their place was.
  const isOrderLost =
    !options.columnNames && !Array.isArray(options.columns) && givenNames?.some(losesItsPlace);
  const stageNames: string[] = [];
  try {
    const tables: StagedTable[] = [];
    for (const { tableName, paths, mayBeGuarded } of sources) {
      const notes: string[] = [];
      const stages: Stage[] = [];
      for (const file of await identifyFiles(paths, notes)) {
        const stageName = `stage_${randomUUID()}`;
        if (file.format !== 'parquet') stageNames.push(stageName);
        const stage = await stageFile(connection, stageName, file, {
          givenNames,
          isOrderLost,
          rowLimit: options.rowLimit,
        });
        if (stage) stages.push(stage);
        if (stage && mayBeGuarded) notes.push(...(await removeGuards(connection, stage)));
      }
      tables.push({ tableName, stages, notes, names: namesOf(stages, paths, options) });
    }
    return await typeAndCreate(connection, tables, options);
  } finally {
    for (const name of stageNames) await connection.run(`DROP TABLE IF EXISTS ${quoteName(name)}`);
  }
}

/** Loads the parts of one table (CSV, gzipped or not, Parquet, JSON lines) as `tableName`. */
export async function loadTableFiles(
  connection: DuckDBConnection,
  tableName: string,
  paths: readonly string[],
  options: TableOptions = {},
): Promise<LoadedTable> {
  const [table] = await loadTableGroup(connection, [{ tableName, paths }], options);
  return table as LoadedTable;
}
