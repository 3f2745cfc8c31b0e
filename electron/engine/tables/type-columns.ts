// Gives each column one type across all of a table's files.

import type { DuckDBConnection } from '@duckdb/node-api';
import { columnEntries } from '../../../shared/columns.ts';
import { isTextType, looseName } from '../../../shared/table-files.ts';
import {
  checkedType,
  filesWithDecimalCommas,
  hasNanoseconds,
  inferType,
  isTimeType,
  planRespelling,
  type TypedColumn,
  timeType,
} from './column-types.ts';
import { mendKeys, readNullWords } from './file-habits.ts';
import { profileColumn, type Sighting } from './profile.ts';
import { plainNumber } from './spellings.ts';
import { columnOf, type Stage } from './stage.ts';
import { declaredType, isAmong, isGuessed, type TableOptions } from './table-options.ts';
import { weighGuess } from './weigh-guess.ts';

const GLANCE_ROWS = 1000;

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
export const isText = (column: Stage['columns'][number], isTime: boolean) =>
  column.type === undefined || (isTime && !isTimeType(column.type));

export async function typeColumns(
  connection: DuckDBConnection,
  stages: Stage[],
  names: Set<string>,
  options: TableOptions,
) {
  const typedNames = columnEntries(options.columns).flatMap(([name, type]) => (isTextType(type) ? [] : name));
  const holdsNoText = (name: string) => isAmong(name, options.timeColumns ?? typedNames);
  const notes = options.findNullWords ? await readNullWords(connection, stages, holdsNoText) : [];
  const typed = new Map<string, TypedColumn>();
  for (const name of names) {
    if (isAmong(name, options.keyColumns)) notes.push(...(await mendKeys(connection, stages, name)));
    typed.set(name, await typeAcrossMarks(connection, stages, name, options));
  }
  if (options.mayCutNanoseconds) {
    const cut = cutNanoseconds(stages, typed);
    for (const name of cut) typed.set(name, await typeColumn(connection, stages, name, options));
    if (cut.length > 0) notes.push(`Times in ${cut.join(', ')} were cut to microseconds.`);
  }
  const respell = planRespelling([...typed.values()], options);
  const weighed = new Set<string>();
  for (const [name, guess] of typed) {
    // Parquet's type is no guess, and the text files take it later.
    if (!isGuessed(name, options) || stages.some((stage) => columnOf(stage, name)?.type)) continue;
    const { column, note } = await weighGuess(connection, guess, name, (sql) => respell(guess, sql));
    typed.set(name, column);
    if (note && !weighed.has(looseName(name))) notes.push(note);
    weighed.add(looseName(name));
  }
  return { typed, respell, notes };
}
