import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import type * as z from 'zod';
import { type Answer, KeptAnswers } from './kept-answers.ts';
import { bound, type Parameters, type Statement, statementOf } from './parameters.ts';

const camelCase = (name: string) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Counts and microsecond clocks fit a double, and times travel as ISO text. */
const plain = (value: unknown) =>
  typeof value === 'bigint' ? Number(value) : value instanceof Date ? value.toISOString() : value;

async function answerTo({ sql, values }: Statement, connection: DuckDBConnection): Promise<Answer> {
  const reader = await connection.runAndReadAll(sql, await bound(values));
  return { names: reader.columnNames().map(camelCase), columns: reader.getColumnsJS() };
}

/** Queries with `$named` parameters. Rows come back in camel case, checked against a schema. */
export abstract class Queries {
  protected abstract read(statement: Statement): Promise<Answer>;
  protected abstract change<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result>;

  async rows<Schema extends z.ZodType>(
    schema: Schema,
    sql: string,
    parameters: Parameters = {},
  ): Promise<z.infer<Schema>[]> {
    const { names, columns } = await this.read(statementOf(sql, parameters));
    return Array.from(columns[0] ?? [], (_, row) => {
      const named: Record<string, unknown> = {};
      names.forEach((name, column) => {
        named[name] = plain(columns[column]?.[row]);
      });
      return schema.parse(named);
    });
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
    const { columns } = await this.read(statementOf(sql, parameters));
    return (columns[0] ?? []).map((value) => schema.parse(plain(value)));
  }

  /** For thousands of rows, which cross from DuckDB far faster as one JSON value. `item` is an expression over `rows`. */
  async list<Item>(item: string, rows: string, parameters: Parameters): Promise<Item[]> {
    const answer = await this.read(statementOf(`select to_json(list(${item})) ${rows}`, parameters));
    return JSON.parse(String(answer.columns[0]?.[0] ?? '[]'));
  }

  async run(template: string, parameters: Parameters = {}): Promise<void> {
    const { sql, values } = statementOf(template, parameters);
    await this.change(async (connection) => connection.run(sql, await bound(values)));
  }

  /** Adds objects to a table of the `store` schema; a column takes the member of its name, or null. */
  async append(table: string, rows: readonly object[]): Promise<void> {
    if (rows.length === 0) return;
    await this.change(async (connection) => {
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

class Transaction extends Queries {
  readonly #connection: DuckDBConnection;

  constructor(connection: DuckDBConnection) {
    super();
    this.#connection = connection;
  }

  protected read(statement: Statement): Promise<Answer> {
    return answerTo(statement, this.#connection);
  }

  protected change<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return work(this.#connection);
  }
}

/** Each query has a connection of its own, so none waits for another, or for an import. A repeat is answered from memory. */
export class Database extends Queries {
  readonly #instance: DuckDBInstance;
  readonly #answers = new KeptAnswers();
  readonly #busy = new Map<DuckDBConnection, Promise<void>>();

  constructor(instance: DuckDBInstance) {
    super();
    this.#instance = instance;
  }

  /** For reading that outlives one call. Closing the database interrupts it, and waits for `release`. */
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

  protected read(statement: Statement): Promise<Answer> {
    return this.#answers.to(statement, () => this.#use((connection) => answerTo(statement, connection)));
  }

  protected change<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return this.#use(work).finally(() => this.#answers.forget());
  }

  async #use<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    const { connection, release } = await this.connect();
    try {
      return await work(connection);
    } finally {
      release();
    }
  }

  /** Closing a connection rolls back what it did not commit. */
  transaction<Result>(work: (queries: Queries) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.change(async (connection) => {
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
