import { type Columns, columnsFrom } from '../../../../../shared/columns.ts';
import type { Row } from '../../../../../shared/snapshots/scenario.ts';
import { quoteName, quoteText } from '../../../duckdb/quote.ts';
import { allowance } from '../../../scratch/allowance.ts';
import { failing } from '../../../scratch/failing.ts';
import { Sandbox } from '../../../scratch/sandbox.ts';
import { isPlainType } from '../../../tables/column-types.ts';
import { causeOf } from '../../run/failure.ts';
import { type Padding, paddingOf, WHOLE } from '../../translate/postgres-scales.ts';
import { postgresText } from '../../translate/postgres-text.ts';
import { type Setting, translate, translateValue, UnknownTable } from '../../translate/query.ts';
import { Untranslatable } from '../../translate/syntax-tree.ts';
import { isTextArithmetic, TEXT_ARITHMETIC } from '../../translate/text-arithmetic.ts';
import type { PaddedColumn } from './padded-keys.ts';
import { type Seed, type SeedColumn, stageSeed } from './seed-table.ts';
import { refuseMisspelledIntervals } from './shown-intervals.ts';
import { endsWith } from './table-path.ts';

interface Relation {
  id: number;
  name: string;
  /** Database, schema and table, as far as they are known. */
  path: string[];
}

interface Query extends Relation {
  sql: string;
  /** One table can be in a plan several times, as it was at different times. */
  reads: number[];
  /** When it was run, if that was for a table and not for the snapshot. */
  clock?: string;
}

/** All that one run's source rows are made from. */
export interface SeedPlan {
  adapter: string;
  seeds: (Relation & Seed)[];
  /** Parents first; the last is the snapshot's own query. */
  queries: Query[];
}

export type SeedRows =
  | {
      columns: Columns;
      rows: Row[];
      usesClock: boolean;
      typesInDoubt: string[];
      /** Their numbers are right, but may have more zeros than on PostgreSQL. */
      paddedColumns: PaddedColumn[];
    }
  | { problem: string };

const MOST_ROWS = 50_000;
const NOT_FINITE = /Could not convert string .\s*[-+]?(nan|inf|infinity)\s*. to DECIMAL/i;

function frameType(name: string, type: string, adapter: string): string {
  // The warehouses store a bare NULL as text, and DuckDB before 2.0 as an integer.
  const stored = type.replace(/^"NULL"/, adapter === 'duckdb' ? 'INTEGER' : 'VARCHAR');
  if (!isPlainType(stored)) throw new Error(`\`${name}\` has the type ${type}, which a replay cannot hold.`);
  return stored.toLowerCase();
}

async function readRows(sandbox: Sandbox, table: string, adapter: string, padding: Padding = []) {
  const columns = await sandbox.columns(`FROM ${table}`);
  const texts = columns.map(({ name, type }, at) =>
    padding[at] === WHOLE ? postgresText(quoteName(name), type) : `${quoteName(name)}::VARCHAR`,
  );
  const rows = await sandbox.rows<{ cells: (string | null)[] }>(
    `SELECT [${texts.join(', ')}] AS cells FROM ${table} LIMIT ${MOST_ROWS + 1}`,
  );
  if (rows.length > MOST_ROWS) throw new Error(`it gives more than ${MOST_ROWS.toLocaleString('en')} rows`);
  return {
    columns: columnsFrom(
      columns.map(({ name, type }, at) => [
        name,
        padding[at] === WHOLE ? 'numeric' : frameType(name, type, adapter),
      ]),
    ),
    paddedColumns: columns.flatMap(({ name }, at) => (padding[at] ? { name, kind: padding[at] } : [])),
    rows: rows.map(({ cells }) =>
      Object.fromEntries(columns.map(({ name }, index) => [name, cells[index] ?? null])),
    ),
  };
}

/** A seed's column under its `column_types`. One that has no translation stops only the queries that read it. */
async function asDeclared(
  sandbox: Sandbox,
  seed: Relation & Seed,
  name: string,
  setting: Setting,
): Promise<string> {
  const type = Object.hasOwn(seed.columnTypes, name) && seed.columnTypes[name];
  if (!type) return quoteName(name);
  try {
    return await translateValue(sandbox, `CAST(${quoteName(name)} AS ${type})`, setting);
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    const problem = `it reads \`${seed.name}.${name}\`, whose type ${type} Runback does not translate.`;
    return failing(quoteText(problem), 'VARCHAR');
  }
}

/** Runs a snapshot's query and its upstream models on seeds, as of `clock`. */
export async function runOnSeeds({ adapter, seeds, queries }: SeedPlan, clock: string): Promise<SeedRows> {
  const relations: Relation[] = [...seeds, ...queries];
  const tableOf = (relation: Relation) => `relation ${relations.indexOf(relation)}`;
  const loadedOf = (seed: Relation) => `loaded ${tableOf(seed)}`;
  const settingOf = (query?: Query): Setting => ({
    adapter,
    clock: quoteText(query?.clock ?? clock),
    tableFor(path) {
      const found = relations.find((one) => query?.reads.includes(one.id) && endsWith(one.path, path));
      return found && tableOf(found);
    },
  });
  let working = '';
  let sandbox: Sandbox | undefined;
  try {
    const staged = new Map<Relation, SeedColumn[]>();
    const opened = await Sandbox.open(async (connection) => {
      if (adapter !== 'duckdb')
        await connection.run("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
      for (const seed of seeds) {
        working = seed.name;
        staged.set(seed, await stageSeed(connection, allowance().folder, loadedOf(seed), seed, adapter));
      }
    });
    sandbox = opened;
    let usesClock = false;
    for (const seed of seeds) {
      working = seed.name;
      const [loaded, columns] = [quoteName(loadedOf(seed)), staged.get(seed) ?? []];
      const typed = columns.map(({ name, sql }) => `${sql} AS ${quoteName(name)}`);
      await opened.run(`CREATE OR REPLACE TABLE ${loaded} AS SELECT ${typed.join(', ')} FROM ${loaded}`);
      const declared = [];
      for (const { name } of columns)
        declared.push(`${await asDeclared(opened, seed, name, settingOf())} AS ${quoteName(name)}`);
      await opened.run(
        `CREATE VIEW ${quoteName(tableOf(seed))} AS SELECT ${declared.join(', ')} FROM ${loaded}`,
      );
    }
    const paddings = new Map<string, Padding>();
    for (const query of queries) {
      working = query.name;
      const translated = await translate(opened, query.sql, settingOf(query));
      usesClock ||= translated.usesClock;
      if (adapter === 'postgres') paddings.set(tableOf(query), await paddingOf(opened, translated, paddings));
      await opened.run(`CREATE TABLE ${quoteName(tableOf(query))} AS ${translated.sql}`);
    }
    const typesInDoubt = [...staged].flatMap(([seed, columns]) =>
      columns.filter(({ isInDoubt }) => isInDoubt).map(({ name }) => `${seed.name}.${name}`),
    );
    const last = `relation ${relations.length - 1}`;
    if (adapter === 'postgres') await refuseMisspelledIntervals(opened, quoteName(last));
    return {
      ...(await readRows(opened, quoteName(last), adapter, paddings.get(last))),
      usesClock,
      typesInDoubt,
    };
  } catch (error) {
    if (error instanceof UnknownTable)
      return {
        problem: `\`${working}\` reads ${error.message}, which is none of the seeds and models that it depends on.`,
      };
    const cause = causeOf(error).replace(/^Invalid Input Error: /, '');
    const unbound = adapter !== 'duckdb' && isTextArithmetic(cause) && TEXT_ARITHMETIC;
    const notFinite = adapter === 'postgres' && NOT_FINITE.test(cause) && 'a numeric that is NaN or infinite';
    const construct = error instanceof Untranslatable ? error.message : unbound || notFinite;
    if (construct) return { problem: `\`${working}\` uses ${construct}, which Runback does not translate.` };
    return { problem: `\`${working}\` could not be rebuilt: ${cause}` };
  } finally {
    sandbox?.close();
  }
}
