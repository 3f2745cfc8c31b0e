import { Refusal } from '../../../../shared/errors.ts';
import { spell, tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { Cursor, unsupported } from './cursor.ts';
import { definingQuery } from './query.ts';
import { SAMPLE_COLUMNS, sampleFiles } from './sample.ts';
import { NO_TYPE, readType, VARIANT } from './types.ts';
import { type Answer, type NativeTable, status, type Warehouse } from './warehouse.ts';

function readColumn(cursor: Cursor): NativeTable['columns'][number] {
  const column = { name: cursor.identifier(), type: readType(cursor) };
  cursor.end();
  return column;
}

/** Those in the bracket that follows a table's name, or else all. */
export function targetColumns({ columns }: NativeTable, cursor: Cursor): NativeTable['columns'] {
  if (!cursor.sees('(')) return columns;
  return cursor
    .bracket()
    .items()
    .map((item) => {
      const name = item.identifier();
      const column = columns.find((one) => one.name === name);
      if (!column) throw new Refusal(`The table has no column ${name}.`);
      return column;
    });
}

/** `definition` follows the table's name in DuckDB's CREATE TABLE. */
async function store(
  warehouse: Warehouse,
  definition: string,
  declared?: NativeTable['columns'],
): Promise<NativeTable> {
  const stored = quoteName(warehouse.freshName());
  await warehouse.sandbox.run(`CREATE TABLE ${stored} ${definition}`);
  const columns =
    declared ??
    (await warehouse.sandbox.columns(`FROM ${stored}`)).map(({ name, type }) => ({
      name,
      type: readType(new Cursor(tokensOf(type))),
    }));
  return { kind: 'table', stored, columns, loaded: new Set() };
}

export async function readTable(warehouse: Warehouse, cursor: Cursor): Promise<NativeTable> {
  if (cursor.takes('AS')) {
    const { sql, columns, variants } = await definingQuery(warehouse, cursor.rest());
    const untyped = columns.find(({ type }) => type === NO_TYPE);
    if (untyped) throw new Refusal(`The column ${untyped.name} has no type. Cast it, as in null::varchar.`);
    const table = await store(warehouse, `AS ${sql}`);
    for (const [at, column] of table.columns.entries()) if (variants.includes(at)) column.type = VARIANT;
    return table;
  }
  if (!cursor.sees('(')) cursor.end();
  const columns = cursor.bracket().items().map(readColumn);
  cursor.end();
  return store(warehouse, `(${columns.map(({ name, type }) => `${quoteName(name)} ${type.duck}`)})`, columns);
}

/** Stands in for Snowflake's own sample, from which the sample's files were "unloaded". */
export function sampleTable(warehouse: Warehouse): Promise<NativeTable> {
  const columns = Object.entries(SAMPLE_COLUMNS).map(
    ([name, type], index) => `split_part(line, ',', ${index + 1})::${type} AS ${name}`,
  );
  const lines = sampleFiles()
    .map(({ text }) => text)
    .join('')
    .trimEnd();
  return store(
    warehouse,
    `AS SELECT ${columns} FROM (SELECT unnest(string_split('${lines}', chr(10))) AS line)`,
  );
}

export async function alterTable(warehouse: Warehouse, name: string, cursor: Cursor): Promise<Answer> {
  const table = warehouse.relation(name, 'table');
  if (cursor.takes('ADD COLUMN')) {
    const column = readColumn(cursor);
    if (table.columns.some((other) => other.name === column.name))
      throw new Refusal(`The table has a column ${column.name} already.`);
    await warehouse.sandbox.run(
      `ALTER TABLE ${table.stored} ADD COLUMN ${quoteName(column.name)} ${column.type.duck}`,
    );
    table.columns.push(column);
    warehouse.notes.add(
      'Rows that are loaded already have NULL there. To fill it from the files, truncate the table and load them all again.',
    );
  } else if (cursor.takes('DROP COLUMN')) {
    const dropped = cursor.identifier();
    cursor.end();
    if (!table.columns.some((column) => column.name === dropped))
      throw new Refusal(`The table has no column ${dropped}.`);
    await warehouse.sandbox.run(`ALTER TABLE ${table.stored} DROP COLUMN ${quoteName(dropped)}`);
    table.columns = table.columns.filter((column) => column.name !== dropped);
  } else throw unsupported(`ALTER TABLE … ${spell(cursor.rest().slice(0, 2)).toUpperCase()}`);
  return status('Statement executed successfully.');
}

/** It also forgets which files were loaded, so that COPY takes them again. */
export async function truncate(warehouse: Warehouse, cursor: Cursor): Promise<Answer> {
  cursor.takes('TABLE');
  const table = warehouse.relation(cursor.name(), 'table');
  cursor.end();
  await warehouse.sandbox.run(`DELETE FROM ${table.stored}`);
  table.loaded.clear();
  return status('Statement executed successfully.');
}
