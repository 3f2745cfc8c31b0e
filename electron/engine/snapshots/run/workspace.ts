import { quoteName } from '../../duckdb/quote.ts';
import type { Column, Sandbox } from '../../scratch/sandbox.ts';
import type { TableColumn } from './types.ts';

/** The time of the replayed run, which `Workspace.setClock` binds. */
export const CLOCK = "getvariable('clock')::TIMESTAMP";

/** Rows that can follow FROM. Besides `columns` they have `__row`, their place from 0. */
export interface Relation {
  sql: string;
  columns: TableColumn[];
  rowCount: number;
}

export const nameList = (columns: readonly Column[], alias = ''): string =>
  columns.map(({ name }) => `${alias}${quoteName(name)}`).join(', ');

/** A table as a relation. A user's column called rowid hides DuckDB's own. */
export function numbered(table: string, columns: TableColumn[], rowCount: number): Relation {
  const hidesRowid = columns.some(({ name }) => name.toLowerCase() === 'rowid');
  const place = hidesRowid ? 'row_number() OVER () - 1' : 'rowid';
  return { sql: `(SELECT *, ${place} AS __row FROM ${table})`, columns, rowCount };
}

export function emptyRelation(columns: TableColumn[]): Relation {
  const nulls = columns.map(({ name, type }) => `NULL::${type} AS ${quoteName(name)}`);
  return { sql: `(SELECT ${nulls.join(', ')}, 0::BIGINT AS __row WHERE false)`, columns, rowCount: 0 };
}

const MAX_PROBES = 2000;

let tablesMade = 0;

/** A sandbox with the bookkeeping that replays share. */
export class Workspace {
  private clock: string | undefined;
  private readonly probes = new Map<string, Column[]>();

  constructor(readonly sandbox: Sandbox) {}

  /** `owned` collects the new table's name, for its owner to drop. */
  async createTable(owned: string[], query: string, values?: string[]) {
    const table = `replay_${++tablesMade}`;
    const rowCount = await this.sandbox.run(`CREATE TABLE ${table} AS ${query}`, values);
    owned.push(table);
    return { table, rowCount };
  }

  async drop(tables: string[]): Promise<void> {
    for (const table of tables.splice(0)) await this.sandbox.run(`DROP TABLE ${table}`);
  }

  async setClock(at: string): Promise<void> {
    if (at === this.clock) return;
    await this.sandbox.run('SET VARIABLE clock = $1::TIMESTAMP', [at]);
    this.clock = at;
  }

  /** The names and types that expressions have over such columns. It reads no rows, so it is remembered. */
  async probe(expressions: string[], over: TableColumn[] = []): Promise<Column[]> {
    const query = `SELECT ${expressions.join(', ')} ${over.length > 0 ? `FROM ${emptyRelation(over).sql}` : ''}`;
    const columns = this.probes.get(query) ?? (await this.sandbox.columns(query));
    if (this.probes.size >= MAX_PROBES) this.probes.clear();
    this.probes.set(query, columns);
    return columns;
  }
}
