import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBValue,
  JSDuckDBValueConverter,
} from '@duckdb/node-api';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { OFFLINE_SETTINGS } from '../duckdb/offline.ts';
import { quoteName, quoteText } from '../duckdb/quote.ts';
import { allowance } from './allowance.ts';
import { failureIn } from './failing.ts';

type Values = DuckDBValue[] | Record<string, DuckDBValue>;

export interface Column {
  name: string;
  /** As DuckDB spells it, for example `DECIMAL(10,2)`. */
  type: string;
}

/** DuckDB starts to spill well before the engine would kill the process for its size. */
const SHARE_OF_MEMORY = 0.6;
const SPILL_PER_MEMORY = 8;

const COPY_FORMATS = {
  // The second version's encodings halve both the file and the time for a table full of hashes.
  parquet: 'FORMAT parquet, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 2048, PRESERVE_ORDER false',
  csv: 'FORMAT csv, HEADER',
} as const;
export type TableFormat = keyof typeof COPY_FORMATS;

/**
 * An in-memory DuckDB, in UTC, for other people's SQL. It exists only in its locked state: it reaches no
 * file outside its own spill folder, no network and no extension, and its settings cannot be changed.
 */
export class Sandbox {
  private readonly others: DuckDBConnection[] = [];

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    private readonly folder: string,
  ) {}

  /** `load` is the only code that can read files, so it must run nobody's SQL but ours. */
  static async open(load?: (connection: DuckDBConnection) => Promise<unknown>): Promise<Sandbox> {
    const { folder: parent, memoryBytes } = allowance();
    const folder = await mkdtemp(join(parent, 'sandbox-'));
    const instance = await DuckDBInstance.create(':memory:', {
      ...OFFLINE_SETTINGS,
      temp_directory: folder,
      memory_limit: `${Math.floor(memoryBytes * SHARE_OF_MEMORY)}B`,
      max_temp_directory_size: `${Math.floor(memoryBytes * SPILL_PER_MEMORY)}B`,
    });
    const sandbox = new Sandbox(instance, await instance.connect(), folder);
    try {
      await sandbox.connection.run("SET GLOBAL TimeZone = 'UTC'");
      await load?.(sandbox.connection);
      await sandbox.connection.run('SET enable_external_access = false; SET lock_configuration = true');
      return sandbox;
    } catch (error) {
      sandbox.close();
      throw error;
    }
  }

  /** Another connection to the same tables, for running two queries at once. It closes with this one. */
  async beside(): Promise<Sandbox> {
    const other = new Sandbox(this.instance, await this.instance.connect(), this.folder);
    this.others.push(other.connection);
    return other;
  }

  /** Returns the number of rows that the statement wrote. */
  async run(sql: string, values?: Values): Promise<number> {
    const result = await this.execute(sql, values);
    return result.chunkCount > 0 ? Number(result.getChunk(0).getRows()[0]?.[0] ?? 0) : 0;
  }

  /** Rows of plain JavaScript values. A BIGINT arrives as a `bigint`, so cast counts to INTEGER. */
  async rows<Row>(sql: string, values?: Values): Promise<Row[]> {
    const result = await this.execute(sql, values);
    const names = result.deduplicatedColumnNames();
    // The rows are all here, so they are taken without a trip to a worker thread for each chunk.
    return Array.from({ length: result.chunkCount }, (_, index) =>
      result.getChunk(index).convertRows(JSDuckDBValueConverter),
    )
      .flat()
      .map((row) => Object.fromEntries(names.map((name, place) => [name, row[place]])) as Row);
  }

  /** The columns of a query, which is checked but not run. */
  async columns(query: string): Promise<Column[]> {
    const rows = await this.rows<{ column_name: string; column_type: string }>(`DESCRIBE ${query}`);
    return rows.map((row) => ({ name: row.column_name, type: row.column_type }));
  }

  /**
   * Writes a query's rows into the private folder and returns the path; the caller moves the file on.
   * In a CSV, every value of the `quoted` columns gets quotes.
   */
  async write(query: string, format: TableFormat, quoted: string[] = []): Promise<string> {
    const path = join(this.folder, `${randomUUID()}.${format}`);
    const quoting = quoted.length > 0 ? `, FORCE_QUOTE (${quoted.map(quoteName)})` : '';
    await this.execute(`COPY (${query}) TO ${quoteText(path)} (${COPY_FORMATS[format]}${quoting})`);
    return path;
  }

  close(): void {
    for (const connection of [...this.others, this.connection]) connection.closeSync();
    this.instance.closeSync();
  }

  /** One statement at a time, so text spliced into a query cannot end it and begin another. */
  private async execute(sql: string, values?: Values) {
    // Text without a semicolon is one statement, and is spared a second parse.
    if (sql.includes(';') && (await this.connection.extractStatements(sql)).count > 1)
      throw new Refusal('The SQL holds more than one statement. Remove the semicolon and what follows it.');
    return this.connection.run(sql, values).catch((error) => {
      throw failureIn(messageOf(error)) ?? error;
    });
  }
}
