import type { DuckDBConnection, DuckDBValue } from '@duckdb/node-api';
import { messageOf } from '../../../../shared/errors.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { JinjaError, refuse } from '../../jinja/errors.ts';
import { Sandbox } from '../../scratch/sandbox.ts';
import type { Address } from './context/relations.ts';
import { firstWords } from './first-words.ts';

const MOST_ROWS = 10_000;

export class DatabaseError extends JinjaError {}

export interface Rows {
  names: string[];
  types: string[];
  rows: DuckDBValue[][];
}

export const sqlName = ({ database, schema, identifier }: Address): string =>
  [database, schema, identifier].flatMap((part) => (part === null ? [] : [quoteName(part)])).join('.');

/** A table or view as the warehouse spells it, but for the database, which is as it was first asked for. */
interface Listed extends Address {
  type: string;
}

const IS_AT = `lower(table_catalog) = lower(coalesce($1, current_database())) and lower(table_schema) = lower(coalesce($2, table_schema))`;

/** The lab's tables, in a locked DuckDB. */
export class Warehouse {
  /** dbt lists a schema once for each command, and adds only what it builds itself. */
  readonly #listed = new Map<string, Map<string, Listed>>();

  private constructor(
    private readonly sandbox: Sandbox,
    // Hooks and `run_query` may hold several statements, and Jinja needs a decimal's exact digits.
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(database: string | null): Promise<Warehouse> {
    const connections: DuckDBConnection[] = [];
    const sandbox = await Sandbox.open(async (connection) => connections.push(connection));
    const warehouse = new Warehouse(sandbox, connections[0] as DuckDBConnection);
    if (database !== null)
      await warehouse.query(
        `attach if not exists ':memory:' as ${quoteName(database)}; use ${quoteName(database)}`,
      );
    return warehouse;
  }

  async query(sql: string, values?: (string | null)[]): Promise<Rows> {
    const reader = await this.connection.runAndReadUntil(sql, MOST_ROWS + 1, values).catch((error) => {
      const message = messageOf(error).replace(/^Failed to extract statements: /, '');
      if (/^Permission Error/.test(message)) refuse('SQL that reaches files, the network or extensions');
      throw new DatabaseError(message);
    });
    if (reader.currentRowCount > MOST_ROWS)
      refuse(`a query that returns more than ${MOST_ROWS.toLocaleString('en-US')} rows`);
    return { names: reader.columnNames(), types: reader.columnTypes().map(String), rows: reader.getRows() };
  }

  /** The project's own SQL, which shares its connection with the lab's. */
  send(sql: string): Promise<Rows> {
    const words = firstWords(sql);
    const word = words.find((one) => /^(BEGIN|START|COMMIT|END|ROLLBACK|ABORT|USE)$/.test(one));
    if (word) refuse(`the statement ${word}`);
    // Given values, DuckDB's client answers with the last statement's rows as dbt does, and not with the first's.
    return this.query(sql, words.length > 1 ? [] : undefined);
  }

  forgetListings(): void {
    this.#listed.clear();
  }

  /** By lower-case name. */
  async listing({ database, schema }: Address): Promise<Map<string, Listed>> {
    const key = `${database}.${schema}`.toLowerCase();
    const known = this.#listed.get(key);
    if (known) return known;
    const { rows } = await this.query(
      `select table_schema, table_name, if(table_type = 'VIEW', 'view', 'table') from information_schema.tables where ${IS_AT}`,
      [database, schema],
    );
    const listing = new Map(
      (rows as [string, string, string][]).map(([schema, identifier, type]) => [
        identifier.toLowerCase(),
        { database, schema, identifier, type },
      ]),
    );
    this.#listed.set(key, listing);
    return listing;
  }

  async find(address: Address): Promise<Listed | undefined> {
    return (await this.listing(address)).get(address.identifier?.toLowerCase() ?? '');
  }

  async columnsOf({ database, schema, identifier }: Address): Promise<[name: string, type: string][]> {
    const sql = `select column_name, data_type from information_schema.columns where ${IS_AT} and table_name = $3 order by ordinal_position`;
    return (await this.query(sql, [database, schema, identifier])).rows as [string, string][];
  }

  /** dbt gives each model a new connection, so what one left unfinished or temporary is gone for the next. */
  async endSession(): Promise<void> {
    await this.query('rollback').catch(() => {});
    const { rows } = await this.query(
      `select if(table_type = 'VIEW', 'view', 'table'), table_name from information_schema.tables where table_catalog = 'temp'`,
    );
    for (const [type, name] of rows) await this.query(`drop ${type} temp.main.${quoteName(String(name))}`);
  }

  close(): void {
    this.sandbox.close();
  }
}
