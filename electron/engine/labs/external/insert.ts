import { Refusal } from '../../../../shared/errors.ts';
import { is, tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { counted } from '../../../../shared/words.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { type Cursor, unsupported } from './cursor.ts';
import { translateQuery } from './query.ts';
import { targetColumns } from './tables.ts';
import { castTo } from './types.ts';
import type { Answer, Warehouse } from './warehouse.ts';

export async function insertInto(warehouse: Warehouse, cursor: Cursor): Promise<Answer> {
  const table = warehouse.relation(cursor.name(), 'table');
  const isQuery = cursor.sees('( SELECT') || cursor.sees('( WITH');
  const columns = isQuery ? table.columns : targetColumns(table, cursor);
  const tokens = [...tokensOf(cursor.sees('VALUES') ? 'select * from' : ''), ...cursor.rest()];
  if (tokens.some((token) => is(token, 'DEFAULT'))) throw unsupported('DEFAULT');
  const { sql } = await translateQuery(warehouse, tokens);
  const given = await warehouse.sandbox.columns(sql);
  if (given.length !== columns.length)
    throw new Refusal(
      `The INSERT gives ${counted(given.length, 'value')} for ${counted(columns.length, 'column')}.`,
    );
  const values = columns.map(({ name, type }, at) => {
    if (type.duck === 'VARCHAR' && /^(DOUBLE|TIMESTAMP)/.test(given[at]?.type ?? ''))
      throw unsupported(`putting a ${given[at]?.type} into the text column ${name} without a cast`);
    return castTo(type, `v${at}`);
  });
  const count =
    await warehouse.sandbox.run(`INSERT INTO ${table.stored} (${columns.map(({ name }) => quoteName(name))})
    SELECT ${values} FROM (${sql}) given(${columns.map((_, at) => `v${at}`)})`);
  return { columns: ['number of rows inserted'], rows: [[String(count)]] };
}
