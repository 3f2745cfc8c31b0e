import type { DuckDBValueConverter } from '@duckdb/node-api';
import * as z from 'zod';
import type { SqlBatch, SqlValue, View } from '../../../shared/contract/sql.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import type { Database, Queries } from '../duckdb/database.ts';
import { isDamage } from '../library/index-file.ts';
import type { Library } from '../library/library.ts';
import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { refuseUnlessReadsViews } from './guard.ts';

function listViews(db: Queries): Promise<View[]> {
  return db.rows(
    z.object({
      name: z.string(),
      about: z.string(),
      columns: z.array(z.object({ name: z.string(), type: z.string() })),
    }),
    `select view_name as name, any_value(v.comment) as about,
      list({name: column_name, type: lower(data_type)} order by column_index) as columns
    from duckdb_views() v join duckdb_columns() c on c.table_oid = v.view_oid
    where v.schema_name = 'main' and not v.internal group by view_name order by min(view_oid)`,
  );
}

/** Numbers stay numbers, whatever their width, and times become ISO 8601. */
async function valueConverter(): Promise<DuckDBValueConverter<SqlValue>> {
  const { DuckDBTypeId, JsonDuckDBValueConverter } = await import('@duckdb/node-api');
  return (value, type, converter) => {
    if (value === null) return null;
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    if (type.typeId === DuckDBTypeId.DECIMAL) return exactDecimal(String(value));
    if (type.typeId === DuckDBTypeId.INTERVAL) return String(value);
    if (type.typeId === DuckDBTypeId.TIMESTAMP_TZ) return isoInstant((value as { micros: bigint }).micros);
    return JsonDuckDBValueConverter(value, type, converter as never) as SqlValue;
  };
}

/** A double holds 15 digits for sure; a longer decimal stays text rather than lose any. */
const exactDecimal = (text: string) =>
  text.replace(/\D/g, '').replace(/^0+|0+$/g, '').length > 15 ? text : Number(text);

function isoInstant(microseconds: bigint): string {
  const fraction = ((microseconds % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const date = new Date(Number((microseconds - fraction) / 1000n));
  if (Number.isNaN(date.getTime())) return microseconds > 0n ? 'infinity' : '-infinity';
  return date.toISOString().replace('000Z', `${String(fraction).padStart(6, '0')}Z`);
}

async function* batches(
  db: Database,
  sql: string,
  limit: number,
  signal?: AbortSignal,
): AsyncGenerator<SqlBatch> {
  const convert = await valueConverter();
  const { connection, release } = await db.connect();
  const interrupt = () => connection.interrupt();
  signal?.addEventListener('abort', interrupt);
  try {
    await connection.run('begin transaction read only');
    // Not streamed: DuckDB's driver ends a stream that fails midway as if it were complete.
    const result = await connection.run(sql);
    const types = result.columnTypes();
    const columns = result
      .deduplicatedColumnNames()
      .map((name, index) => ({ name, type: String(types[index]).toLowerCase() }));
    release();
    let left = Math.min(limit, result.rowCount);
    if (left === 0) yield { columns, rows: [] };
    for (let index = 0; left > 0; index++) {
      const rows = result.getChunk(index).convertRows(convert).slice(0, left);
      left -= rows.length;
      yield { columns, rows };
    }
  } finally {
    signal?.removeEventListener('abort', interrupt);
    release();
  }
}

async function query(library: Library, sql: string, limit: number, signal?: AbortSignal) {
  const views = await library.db.values(
    z.string(),
    "select view_name from duckdb_views() where schema_name = 'main' and not internal",
  );
  await refuseUnlessReadsViews(library.db, sql, views);
  const stream = batches(library.db, sql, limit, signal);
  // The first batch is awaited here, so that a damaged index is rebuilt as for any other call.
  const first = await stream.next().catch((error) => {
    throw isDamage(error) ? error : new Refusal(messageOf(error));
  });
  return (async function* () {
    if (!first.done) yield first.value;
    yield* stream;
  })();
}

const sql = procedure.sql.use(withLibrary);

export const sqlRouter = {
  query: sql.query.handler(({ context, input, signal }) =>
    query(context.library, input.sql, input.limit ?? Number.POSITIVE_INFINITY, signal),
  ),
  views: sql.views.handler(({ context }) => listViews(context.library.db)),
};
