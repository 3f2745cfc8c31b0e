import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import type * as z from 'zod';

export type Parameters = Record<string, DuckDBValue | undefined | readonly (string | number)[]>;

const camelCase = (name: string) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Counts and microsecond clocks fit a double, and times travel as ISO text. */
const plain = (value: unknown) =>
  typeof value === 'bigint' ? Number(value) : value instanceof Date ? value.toISOString() : value;

/** Queries with `$named` parameters. Rows come back in camel case, checked against a schema. */
export abstract class Queries {
  protected abstract use<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result>;

  async rows<Schema extends z.ZodType>(
    schema: Schema,
    sql: string,
    parameters: Parameters = {},
  ): Promise<z.infer<Schema>[]> {
    const reader = await this.#read(sql, parameters);
    const names = reader.columnNames().map(camelCase);
    return reader
      .getRowsJS()
      .map((row) =>
        schema.parse(Object.fromEntries(names.map((name, column) => [name, plain(row[column])]))),
      );
  }

  async row<Schema extends z.ZodType>(
    schema: Schema,
    sql: string,
    parameters: Parameters = {},
  ): Promise<z.infer<Schema> | undefined> {
    return (await this.rows(schema, sql, parameters))[0];
  }

  /** The first column of every row. */
  async values<Schema extends z.ZodType>(
    schema: Schema,
    sql: string,
    parameters: Parameters = {},
  ): Promise<z.infer<Schema>[]> {
    const reader = await this.#read(sql, parameters);
    return reader.getRowsJS().map(([value]) => schema.parse(plain(value)));
  }

  async run(sql: string, parameters: Parameters = {}): Promise<void> {
    await this.use(async (connection) => connection.run(sql, await bind(sql, parameters)));
  }

  #read(sql: string, parameters: Parameters) {
    return this.use(async (connection) => connection.runAndReadAll(sql, await bind(sql, parameters)));
  }

  /** Adds objects to a table of the `store` schema; a column takes the member of its name, or null. */
  async append(table: string, rows: readonly object[]): Promise<void> {
    if (rows.length === 0) return;
    await this.use(async (connection) => {
      const names = (await connection.run(`from store.${table} limit 0`)).columnNames().map(camelCase);
      const appender = await connection.createAppender(table, 'store');
      for (const row of rows as Record<string, unknown>[]) {
        for (const name of names) {
          const value = row[name] ?? null;
          if (value === null) appender.appendNull();
          else appender.appendVarchar(typeof value === 'object' ? JSON.stringify(value) : String(value));
        }
        appender.endRow();
      }
      appender.closeSync();
    });
  }
}

/** Only those that the SQL names, so that one object can serve several queries. */
async function bind(sql: string, parameters: Parameters): Promise<Record<string, DuckDBValue> | undefined> {
  const { listValue } = await import('@duckdb/node-api');
  const used = Object.entries(parameters).filter(([name]) => new RegExp(`\\$${name}\\b`).test(sql));
  // DuckDB's driver takes a whole number for a 32-bit one unless it is a bigint.
  const wide = <Value>(value: Value) => (Number.isInteger(value) ? BigInt(value as number) : value);
  const toValue = (value: Parameters[string]) =>
    Array.isArray(value) ? listValue(value.map(wide)) : ((wide(value) ?? null) as DuckDBValue);
  return used.length === 0
    ? undefined
    : Object.fromEntries(used.map(([name, value]) => [name, toValue(value)]));
}

class Transaction extends Queries {
  readonly #connection: DuckDBConnection;

  constructor(connection: DuckDBConnection) {
    super();
    this.#connection = connection;
  }

  protected use<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return work(this.#connection);
  }
}

/** Each query has a connection of its own, so none waits for another, or for an import. */
export class Database extends Queries {
  readonly #instance: DuckDBInstance;
  readonly #busy = new Map<DuckDBConnection, Promise<void>>();

  constructor(instance: DuckDBInstance) {
    super();
    this.#instance = instance;
  }

  /** For work that outlives one call. Closing the database interrupts it, and waits for `release`. */
  async connect(): Promise<{ connection: DuckDBConnection; release(): void }> {
    const connection = await this.#instance.connect();
    let release = () => {};
    this.#busy.set(
      connection,
      new Promise((released) => {
        release = () => {
          if (this.#busy.delete(connection)) connection.closeSync();
          released();
        };
      }),
    );
    return { connection, release };
  }

  protected async use<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    const { connection, release } = await this.connect();
    try {
      return await work(connection);
    } finally {
      release();
    }
  }

  /** Closing a connection rolls back what it did not commit. */
  transaction<Result>(work: (queries: Queries) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.use(async (connection) => {
      const interrupt = () => connection.interrupt();
      signal?.addEventListener('abort', interrupt);
      await connection.run('begin');
      const result = await work(new Transaction(connection)).finally(() =>
        signal?.removeEventListener('abort', interrupt),
      );
      await connection.run('commit');
      return result;
    });
  }

  async close(): Promise<void> {
    for (const connection of this.#busy.keys()) connection.interrupt();
    await Promise.all(this.#busy.values());
    this.#instance.closeSync();
  }
}
