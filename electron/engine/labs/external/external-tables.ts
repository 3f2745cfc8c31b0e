import { Refusal } from '../../../../shared/errors.ts';
import { spell, tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { quoteName, quoteText } from '../../duckdb/quote.ts';
import { Cursor, shortName, unsupported } from './cursor.ts';
import { formatIn } from './file-format.ts';
import { Options } from './options.ts';
import { translateQuery } from './query.ts';
import { METADATA, recordsOf } from './scans.ts';
import { withColumns } from './sources.ts';
import { familyOf, readType } from './types.ts';
import { type Answer, type ExternalTable, status, type Warehouse } from './warehouse.ts';

type Column = ExternalTable['columns'][number];

const KNOWN = 'LOCATION FILE_FORMAT PATTERN AUTO_REFRESH REFRESH_ON_CREATE INTEGRATION AWS_SNS_TOPIC COMMENT';

async function addColumn(warehouse: Warehouse, columns: Column[], cursor: Cursor): Promise<void> {
  const name = cursor.identifier();
  if (['VALUE', ...columns.map((column) => column.name)].includes(name))
    throw new Refusal(`The table has a column ${name} already.`);
  const { duck } = readType(cursor);
  if (!cursor.takes('AS'))
    throw new Refusal(
      `The column ${name} needs an expression, as in ${name} varchar as (value:c1::varchar).`,
    );
  const expression = cursor.until(() => cursor.sees('COMMENT'));
  const query = await translateQuery(warehouse, tokensOf(`select (${spell(expression)}) as x`), {
    over: withColumns(columns, recordsOf([])),
  });
  const column = { name, sql: `(${query.sql.replace(/^SELECT | AS "?X"?$/g, '')})`, isPartition: false };
  const found =
    (await warehouse.sandbox.columns(withColumns([...columns, column], recordsOf([])))).at(-1)?.type ?? '';
  const given = query.variants.length > 0 ? 'VARIANT' : familyOf(found);
  if (given !== familyOf(duck))
    throw new Refusal(
      `The column ${name} is declared as ${familyOf(duck)}, but its expression gives ${given}. End the expression with a cast.`,
    );
  columns.push({ ...column, sql: `${column.sql}::${duck}` });
}

/** A partition's value comes from a file's path alone, and is worked out when the file is registered. */
async function checkPartitions(
  { sandbox }: Warehouse,
  { columns }: ExternalTable,
  paths: string[],
): Promise<void> {
  const names = `(SELECT unnest([${paths.map(quoteText)}]::VARCHAR[]) AS ${quoteName(METADATA[0] ?? '')})`;
  for (const { name, sql } of columns.filter(({ isPartition }) => isPartition)) {
    await sandbox.columns(`SELECT ${sql} FROM ${names}`).catch(() => {
      throw new Refusal(`The partition column ${name} can be made only from METADATA$FILENAME.`);
    });
    await sandbox.rows(`SELECT ${sql} FROM ${names}`);
  }
}

async function refresh(warehouse: Warehouse, table: ExternalTable, below = ''): Promise<Answer> {
  warehouse.requireStageOf(table);
  const { stage, registered } = table;
  const prefix = stage.prefix + (below && /[^/]$/.test(stage.prefix) ? '/' : '') + below;
  const added = warehouse
    .filesAt({ ...stage, prefix }, table.pattern)
    .filter((file) => !registered.has(file));
  const gone = [...registered].filter((file) => file.path.startsWith(prefix) && !warehouse.bucket.has(file));
  await checkPartitions(
    warehouse,
    table,
    added.map(({ path }) => path),
  );
  for (const file of added) registered.add(file);
  for (const file of gone) registered.delete(file);
  return {
    columns: ['file', 'status'],
    rows: [
      ...added.map(({ path }) => [path, 'REGISTERED_NEW']),
      ...gone.map(({ path }) => [path, 'UNREGISTERED']),
    ],
  };
}

export async function readExternalTable(warehouse: Warehouse, cursor: Cursor): Promise<ExternalTable> {
  if (cursor.sees('USING TEMPLATE')) throw unsupported('USING TEMPLATE');
  const columns: Column[] = [];
  for (const item of cursor.sees('(') ? cursor.bracket().items() : [])
    await addColumn(warehouse, columns, item);
  const others = cursor.until(() => cursor.sees('PARTITION BY'));
  for (const item of cursor.takes('PARTITION BY') ? cursor.bracket().items() : []) {
    const name = item.identifier();
    const column = columns.find((one) => one.name === name);
    if (!column) throw new Refusal(`PARTITION BY names ${name}, which is not one of the table's columns.`);
    column.isPartition = true;
  }
  const rest = new Cursor(
    [...others, ...cursor.rest()].filter(({ kind, value }) => kind !== 'word' || value !== 'WITH'),
  );
  const options = new Options(rest, 'an external table', KNOWN);
  const format = formatIn(options, warehouse.formats);
  if (!format)
    throw new Refusal(
      "An external table needs a FILE_FORMAT of its own, such as (type = csv). It does not inherit its stage's.",
    );
  if (!options.cursor('LOCATION'))
    throw new Refusal('An external table needs a LOCATION, such as @my_stage.');
  const table: ExternalTable = {
    kind: 'external table',
    columns,
    stage: warehouse.location(options.cursor('LOCATION')),
    pattern: options.pattern(),
    format,
    autoRefresh: options.flag('AUTO_REFRESH', true),
    registered: new Set(),
  };
  if (options.flag('REFRESH_ON_CREATE', true)) await refresh(warehouse, table);
  return table;
}

export async function alterExternalTable(
  warehouse: Warehouse,
  name: string,
  cursor: Cursor,
): Promise<Answer> {
  const table = warehouse.relation(name, 'external table');
  if (cursor.takes('REFRESH')) {
    const below = cursor.peek()?.kind === 'string' ? cursor.take('').value : '';
    cursor.end();
    return refresh(warehouse, table, below);
  }
  if (cursor.takes('ADD COLUMN')) await addColumn(warehouse, table.columns, cursor);
  else if (cursor.takes('DROP COLUMN')) {
    const dropped = cursor.identifier();
    cursor.end();
    const place = table.columns.findIndex((column) => column.name === dropped && !column.isPartition);
    if (place === -1) throw new Refusal(`${shortName(name)} has no column ${dropped} that can be dropped.`);
    table.columns.splice(place, 1);
  } else throw unsupported(`ALTER EXTERNAL TABLE … ${spell(cursor.rest().slice(0, 2)).toUpperCase()}`);
  warehouse.notes.add('Only the definition changed. No file was read.');
  return status('Statement executed successfully.');
}
