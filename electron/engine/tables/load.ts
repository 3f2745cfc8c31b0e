import { randomUUID } from 'node:crypto';
import type { DuckDBConnection } from '@duckdb/node-api';
import { type Columns, columnEntries, columnNames, losesItsPlace } from '../../../shared/columns.ts';
import { Refusal } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { isTextType, looseName, type TableAnswers } from '../../../shared/table-files.ts';
import { quoteName } from '../duckdb/quote.ts';
import {
  checkedType,
  filesWithDecimalCommas,
  hasNanoseconds,
  inferType,
  isTimeType,
  planRespelling,
  strayValueNote,
  type TypedColumn,
  timeType,
} from './column-types.ts';
import { explainFailure, type Reading, refuseInexact } from './failed-casts.ts';
import { mendKeys, readNullWords, removeGuards } from './file-habits.ts';
import { profileColumn, type Sighting } from './profile.ts';
import { plainNumber } from './spellings.ts';
import { columnOf, describe, firstRow, refuseRepeatedNames, type Stage } from './stage.ts';
import { stageFile } from './stage-file.ts';
import { identifyFiles } from './table-file.ts';
import { weighGuess } from './weigh-guess.ts';

export interface TableOptions extends TableAnswers {
  /** Name to type, in table order. Only these are read, found by name, or by place if there is no header. */
  columns?: Columns;
  /** Without `columns`: those that stay text exactly as typed, such as keys. Absent ones are passed over. */
  textColumns?: readonly string[];
  /** Those that identify a row, in which a spreadsheet's or a data frame's damage is looked for. */
  keyColumns?: readonly string[];
  /** Names as SQL will spell them. A header such as `Updated At` takes the one that it matches. */
  sqlNames?: readonly string[];
  /** Without `columns`: those that must hold dates or times. Absent ones are passed over. */
  timeColumns?: readonly string[];
  /** The warehouse holds those as text, so their spelling counts. */
  keepsTimesAsText?: boolean;
  /** Cuts all times to microseconds, where nanoseconds stand beside a zone or a far year, which no type holds. */
  mayCutNanoseconds?: boolean;
  /** Reads the word NULL as NULL in text too, if a column of times or of a declared type has it. */
  findNullWords?: boolean;
  /** Makes a view where all parts are Parquet. It costs nothing, but the files must stay readable. */
  viewParquet?: boolean;
  /** For a quick look: only this many rows of each file. */
  rowLimit?: number;
}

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

const GLANCE_ROWS = 1000;

const isAmong = (name: string, names: readonly string[] = []) =>
  names.map(looseName).includes(looseName(name));

const isGuessed = (name: string, options: TableOptions) =>
  !options.columns && !isAmong(name, options.timeColumns);

const declaredType = (name: string, { columns }: TableOptions) =>
  columnEntries(columns).find(([declared]) => declared === name)?.[1];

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

async function typeColumn(
  connection: DuckDBConnection,
  stages: Stage[],
  name: string,
  options: TableOptions,
): Promise<TypedColumn> {
  const isTime = isAmong(name, options.timeColumns);
  const profile = async (rowLimit?: number) => {
    const sightings: Sighting[] = [];
    for (const stage of stages) {
      const column = columnOf(stage, name);
      if (column && isText(column, isTime))
        sightings.push(...(await profileColumn(connection, stage, column, rowLimit)));
    }
    return sightings;
  };
  const declared = declaredType(name, options);
  if (declared)
    return { type: checkedType(name, declared), sightings: isTextType(declared) ? [] : await profile() };
  if (isTime && options.keepsTimesAsText) return { type: 'VARCHAR', sightings: [] };
  if (isTime) {
    const sightings = await profile();
    return { type: timeType(sightings), sightings };
  }
  const isTextInParquet = stages.some((stage) => columnOf(stage, name)?.type === 'VARCHAR');
  if (isTextInParquet || isAmong(name, options.textColumns)) return { type: 'VARCHAR', sightings: [] };
  const glance = await profile(GLANCE_ROWS);
  const sightings = glance.some(({ spelling }) => spelling === 'text') ? glance : await profile();
  return { type: inferType(sightings, options), sightings };
}

/** One file may write decimal commas where another writes points. */
async function typeAcrossMarks(
  connection: DuckDBConnection,
  stages: Stage[],
  name: string,
  options: TableOptions,
): Promise<TypedColumn> {
  const asWritten = await typeColumn(connection, stages, name, options);
  const withCommas = filesWithDecimalCommas(asWritten.sightings).flatMap(
    (stage) => columnOf(stage, name) ?? [],
  );
  if (withCommas.length === 0) return asWritten;
  for (const own of withCommas) own.sql = plainNumber(own.sql, 'comma');
  return typeColumn(connection, stages, name, options);
}

/** In every column or in none, so that equal times stay equal. Gives the names of those that it cut. */
function cutNanoseconds(stages: Stage[], typed: Map<string, TypedColumn>): string[] {
  const finer = [...typed].filter(([, { sightings }]) => hasNanoseconds(sightings));
  if (!finer.some(([, { type }]) => isTimeType(type) && type !== 'TIMESTAMP_NS')) return [];
  const names = finer.map(([name]) => name);
  for (const own of stages.flatMap((stage) => names.flatMap((name) => columnOf(stage, name) ?? [])))
    if (isText(own, true)) own.sql = String.raw`regexp_replace(${own.sql}, '(:\d\d[.,]\d{6})\d+', '\1')`;
  return names;
}

/** Parquet's own types stand, unless it holds as text what has to be a time. */
const isText = (column: Stage['columns'][number], isTime: boolean) =>
  column.type === undefined || (isTime && !isTimeType(column.type));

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
  const typedNames = columnEntries(options.columns).flatMap(([name, type]) => (isTextType(type) ? [] : name));
  const holdsNoText = (name: string) => isAmong(name, options.timeColumns ?? typedNames);
  const sharedNotes = options.findNullWords ? await readNullWords(connection, stages, holdsNoText) : [];
  const typed = new Map<string, TypedColumn>();
  for (const name of new Set(tables.flatMap(({ names }) => names))) {
    if (isAmong(name, options.keyColumns)) sharedNotes.push(...(await mendKeys(connection, stages, name)));
    typed.set(name, await typeAcrossMarks(connection, stages, name, options));
  }
  if (options.mayCutNanoseconds) {
    const cut = cutNanoseconds(stages, typed);
    for (const name of cut) typed.set(name, await typeColumn(connection, stages, name, options));
    if (cut.length > 0) sharedNotes.push(`Times in ${cut.join(', ')} were cut to microseconds.`);
  }
  const respell = planRespelling([...typed.values()], options);
  const weighed = new Set<string>();
  for (const [name, guess] of typed) {
    // Parquet's type is no guess, and the text files take it later.
    if (!isGuessed(name, options) || stages.some((stage) => columnOf(stage, name)?.type)) continue;
    const { column, note } = await weighGuess(connection, guess, name, (sql) => respell(guess, sql));
    typed.set(name, column);
    if (note && !weighed.has(looseName(name))) sharedNotes.push(note);
    weighed.add(looseName(name));
  }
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
