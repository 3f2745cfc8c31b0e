// The console's results, as tables in an in-memory database beside the index. They spill to disk like any
// other work of DuckDB's, and go when the index closes.

import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Page } from '../../../shared/contract/paging.ts';
import type { SqlColumn, SqlOrder, SqlResult } from '../../../shared/contract/sql.ts';
import { Refusal } from '../../../shared/errors.ts';
import { cellText } from '../../../shared/sql-values.ts';
import type { Database } from '../duckdb/database.ts';
import type { Range } from '../duckdb/paging.ts';
import { quoteName } from '../duckdb/quote.ts';
import { Turns } from '../streams.ts';
import { batches } from './batches.ts';

const MOST_KEPT = 3;
const LONGEST_CELL = 300;

export interface ResultChoice {
  resultId: string;
  order?: SqlOrder | undefined;
}

interface Kept extends SqlResult {
  /** Its columns are c0, c1 and so on, so that none of the user's hides `rowid`. */
  table: string;
  /** A copy in the order last asked for. Ties keep the query's own order. */
  sorted?: { table: string; by: string };
}

const newTable = () => `console.${quoteName(randomUUID())}`;

class Results {
  readonly #db: Database;
  readonly #kept = new Map<string, Kept>();
  readonly #sorts = new Turns();

  constructor(db: Database) {
    this.#db = db;
  }

  async open(sql: string, signal?: AbortSignal): Promise<SqlResult> {
    const started = performance.now();
    const table = newTable();
    await this.#db.run("attach if not exists ':memory:' as console");
    const columns = await this.#columnsOf(sql);
    const [total = 0] = await this.#db.transaction(async (db) => {
      signal?.throwIfAborted();
      const names = columns.map((_, at) => `c${at}`);
      return db.values(z.number(), `create table ${table} as from query($sql) as result(${names})`, { sql });
    }, signal);
    const result = { resultId: randomUUID(), columns, total, seconds: (performance.now() - started) / 1000 };
    this.#kept.set(result.resultId, { ...result, table });
    for (const old of [...this.#kept.values()].slice(0, -MOST_KEPT)) {
      this.#kept.delete(old.resultId);
      for (const own of [old, old.sorted]) if (own) await this.#db.run(`drop table ${own.table}`);
    }
    return result;
  }

  /** A result, with the table that has its rows in the given order. */
  async get({ resultId, order }: ResultChoice, signal?: AbortSignal): Promise<Kept> {
    const kept = this.#kept.get(resultId);
    if (!kept) throw new Refusal('This result is no longer kept. Run the query again.');
    if (!order) return kept;
    if (order.column >= kept.columns.length) throw new Refusal('The result has no such column to sort by.');
    const by = `c${order.column} ${order.descending ? 'desc' : 'asc'} nulls last, rowid`;
    return this.#sorts.take(async () => {
      const old = kept.sorted;
      if (old?.by === by) return { ...kept, table: old.table };
      const table = newTable();
      await this.#db.transaction(
        (db) => db.run(`create table ${table} as from ${kept.table} order by ${by}`),
        signal,
      );
      kept.sorted = { table, by };
      if (old) await this.#db.run(`drop table ${old.table}`);
      return { ...kept, table };
    });
  }

  async page(
    input: ResultChoice & Range & { whole: boolean },
    signal?: AbortSignal,
  ): Promise<Page<(string | null)[]>> {
    const { table, total } = await this.get(input, signal);
    const shown = (text: string) =>
      input.whole || text.length <= LONGEST_CELL ? text : `${text.slice(0, LONGEST_CELL)}…`;
    const rows: (string | null)[][] = [];
    for await (const batch of batches(this.#db, rowsOf(table, input), signal))
      rows.push(
        ...batch.rows.map((row) => row.map((value) => (value === null ? null : shown(cellText(value))))),
      );
    return { total, rows };
  }

  /** Binds the query by itself, so that an error points into the user's own text. */
  async #columnsOf(sql: string): Promise<SqlColumn[]> {
    const { connection, release } = await this.#db.connect();
    try {
      (await connection.prepare(sql)).destroySync();
    } finally {
      release();
    }
    return this.#db.rows(
      z.object({ name: z.string(), type: z.string() }),
      'select column_name as name, lower(column_type) as type from (describe from query($sql))',
      { sql },
    );
  }
}

export const rowsOf = (table: string, { offset, limit }: Range): string =>
  `from ${table} where rowid >= ${offset} and rowid < ${offset + limit} order by rowid`;

const byDatabase = new WeakMap<Database, Results>();

export function resultsOf(db: Database): Results {
  const results = byDatabase.get(db) ?? new Results(db);
  byDatabase.set(db, results);
  return results;
}
