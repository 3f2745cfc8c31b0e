import { Refusal } from '../../../../shared/errors.ts';
import {
  configProblem,
  META_ROLES,
  type MetaNames,
  type MetaRole,
  type Rules,
  rulesOf,
  type SnapshotConfig,
} from '../../../../shared/snapshots/config.ts';
import { slipIn } from '../../../../shared/snapshots/config-slips.ts';
import {
  isPlainName,
  mentionsIn,
  plainColumn,
  sameName,
  tokensOf,
} from '../../../../shared/snapshots/expression.ts';
import { translateExpression } from '../translate/expression.ts';
import { sessionKeywords } from '../translate/keywords.ts';
import { causeOf, failureOf, RunFailure } from './failure.ts';
import { assertNamesMatch, type Naming } from './name-case.ts';
import { assertCallsExist } from './strict-calls.ts';
import { assertRunsOnTable, lengthenText } from './table-rules.ts';
import { familyOf, findColumn, type TableColumn } from './types.ts';
import type { Warehouse } from './warehouse.ts';
import { CLOCK, type Workspace } from './workspace.ts';

export interface Typed {
  sql: string;
  type: string;
  /** That of the source column, if the expression is nothing else. */
  textIn?: string | undefined;
}

/** All that is settled about a run before it reads a row. */
export interface Plan {
  warehouse: Warehouse;
  /** With the meta columns named as the warehouse spells them. */
  rules: Rules;
  /** Where dbt writes its own values: `rules.names`, unless the source has a column of that name. */
  written: MetaNames;
  key: Typed[];
  /** `updated_at`, or the clock. */
  time: Typed;
  /** The `dbt_valid_to` of a new version. */
  openEnd: Typed;
  marker: string | undefined;
  /** Its own, before the row time's widens it. */
  markerType: string | undefined;
  /** The source columns that the check strategy compares. */
  checked: TableColumn[];
  /** What it should compare but the table lacks. */
  unstored: string[];
  /** The table's columns after the run. */
  columns: TableColumn[];
}

export function rulesOn(warehouse: Warehouse, config: SnapshotConfig): Rules {
  const rules = rulesOf(config);
  for (const role of META_ROLES) {
    const name = rules.names[role];
    rules.names[role] = isPlainName(name) ? warehouse.foldName(name) : (plainColumn(name) ?? name);
  }
  return rules;
}

interface Planning extends Naming {
  workspace: Workspace;
}

/** A missing column fails on any warehouse. Other errors in foreign SQL may be DuckDB's alone. */
async function probe({ workspace, warehouse, source }: Planning, setting: string, expressions: string[]) {
  try {
    return await workspace.probe(expressions, source);
  } catch (error) {
    const missing = /Referenced column ("[^"]+")/.exec(causeOf(error))?.[1];
    if (missing) {
      const pitfall = setting === 'check_cols' ? 'source-outgrew-table' : null;
      throw new RunFailure(`${setting} names the column ${missing}, which the source lacks.`, pitfall);
    }
    const { message } = failureOf(error);
    if (warehouse.dialect === 'duckdb') throw new RunFailure(`${setting}: ${message}`);
    const remedy =
      setting === 'dbt_valid_to_current'
        ? `Give its value alone, in quotes: "'9999-12-31'".`
        : "Give its value as a column of the source, or write it in DuckDB's SQL.";
    throw new Refusal(`Runback cannot work out ${setting} (${message}). ${remedy}`);
  }
}

async function assertWarehouseReads(planning: Planning, setting: string, sql: string): Promise<void> {
  const keyword = mentionsIn(sql).find(
    ({ name, isQuoted }) =>
      !isQuoted && sessionKeywords(planning.warehouse.dialect).includes(name.toLowerCase()),
  );
  if (keyword)
    throw new Refusal(
      `Runback cannot work out ${setting}, in which ${keyword.name} stands for a setting of the session. For a column of that name, write it in double quotes.`,
    );
  assertNamesMatch(planning, setting, sql);
  await assertCallsExist(planning, setting, sql);
}

async function typed(planning: Planning, setting: string, sql: string): Promise<Typed> {
  // The cast is dbt's.
  const [column] = await probe(planning, setting, [`(${sql})`, `CAST(${sql} AS VARCHAR)`]);
  const { textIn } = findColumn(planning.source, plainColumn(sql) ?? '') ?? {};
  return { sql: `(${sql})`, type: column?.type ?? 'VARCHAR', textIn };
}

/** The row time's type, widened by the marker's. A bare string takes the row time's. */
function openEndOf({ dialect }: Warehouse, rules: Rules, time: Typed, marker: Typed | undefined): string {
  const widened = `coalesce(NULL::${time.type}, ${marker?.sql ?? 'NULL'})`;
  if (!marker || /^[(\s]*'[^']*'[)\s]*$/.test(tokensOf(rules.marker ?? '').join(''))) return widened;
  const [own, markers] = [familyOf(time.type), familyOf(marker.type)];
  if (own === markers || markers === 'other') return widened;
  if (dialect === 'postgres')
    throw new RunFailure(
      `PostgreSQL cannot put an updated_at of type ${time.type} and a dbt_valid_to_current of type ${marker.type} in one column. Cast one to the other's type.`,
    );
  // Snowflake's COALESCE converts text to the type of its other argument.
  if (dialect === 'snowflake' && own === 'text') return marker.sql;
  return dialect === 'snowflake' && markers === 'text' ? `${marker.sql}::${time.type}` : widened;
}

function writtenNames({ warehouse, source }: Planning, roles: MetaRole[], names: MetaNames): MetaNames {
  const written = { ...names };
  const taken = source.map(({ name }) => name.toLowerCase());
  for (const role of roles) {
    if (taken.includes(names[role].toLowerCase()) && warehouse.dialect !== 'duckdb')
      throw new RunFailure(`The column ${names[role]} would be in the table twice. Rename it in the query.`);
    for (let suffix = 1; taken.includes(written[role].toLowerCase()); suffix++)
      written[role] = `${names[role]}_${suffix}`;
    taken.push(written[role].toLowerCase());
  }
  return written;
}

async function comparedColumns(planning: Planning, { checkCols }: Rules, stored: TableColumn[]) {
  const { source, warehouse, workspace } = planning;
  const names = checkCols === 'all' ? source.map(({ name }) => name) : [];
  for (const sql of checkCols === 'all' ? [] : checkCols) {
    if (sameName(sql, 'all')) {
      const message = 'In a list, all is taken for SQL. Write check_cols: all, without the brackets.';
      throw new RunFailure(message, 'fails-after-first-run');
    }
    assertNamesMatch(planning, 'check_cols', sql);
    const translated = await translateExpression(workspace.sandbox, sql, warehouse);
    // dbt looks for each by its name in a query's result, so it finds neither an expression nor a repeat.
    for (const { name } of await probe(planning, 'check_cols', [translated])) {
      if (names.includes(name)) names.push(`${name} (listed again)`);
      else if (name !== '__row') names.push(findColumn(source, name) ? name : sql);
    }
  }
  const isStored = (name: string) => stored.some((column) => column.name === name);
  return {
    checked: source.filter(({ name }) => names.includes(name) && isStored(name)),
    unstored: names.filter((name) => !isStored(name)),
  };
}

/** Throws a `RunFailure` where dbt would fail whatever the rows. `stored` is undefined on the first run. */
export async function planRun(
  planning: Planning,
  config: SnapshotConfig,
  stored: TableColumn[] | undefined,
): Promise<Plan> {
  const problem = configProblem(config);
  if (problem) throw new RunFailure(`dbt rejects the config. ${problem}`);
  const { warehouse, source, workspace } = planning;
  const rules = rulesOn(warehouse, config);
  const slip = slipIn(rules, warehouse.dialect);
  if (slip) throw new RunFailure(slip);
  const ours = (sql: string) => translateExpression(workspace.sandbox, sql, warehouse);

  for (const part of rules.key) await assertWarehouseReads(planning, 'unique_key', part);
  if (rules.updatedAt) await assertWarehouseReads(planning, 'updated_at', rules.updatedAt);

  const key: Typed[] = [];
  for (const part of rules.key) key.push(await typed(planning, 'unique_key', await ours(part)));
  const time = await typed(
    planning,
    'updated_at',
    rules.updatedAt ? await ours(rules.updatedAt) : `${CLOCK}::${warehouse.clockType}`,
  );
  const marker = rules.marker && (await ours(rules.marker));
  const typedMarker = marker ? await typed(planning, 'dbt_valid_to_current', marker) : undefined;
  const openEnd = await typed(
    planning,
    'dbt_valid_to_current',
    openEndOf(warehouse, rules, time, typedMarker),
  );

  const roles = META_ROLES.filter((role) => role !== 'dbt_is_deleted' || rules.hardDeletes === 'new_record');
  const written = writtenNames(planning, roles, rules.names);
  // A time column that is added later also has to hold the clock, if deletions are dated.
  const mixesClock = stored && rules.hardDeletes !== 'ignore' && time.type === 'DATE';
  const timeType = mixesClock ? 'TIMESTAMP' : time.type;
  const start = {
    type: timeType,
    precision: findColumn(source, plainColumn(rules.updatedAt ?? '') ?? '')?.precision,
  };
  const types: Partial<Record<MetaRole, Omit<TableColumn, 'name'>>> = {
    dbt_updated_at: start,
    dbt_valid_from: start,
    dbt_valid_to: { type: openEnd.type, precision: marker ? undefined : start.precision },
    dbt_is_deleted: { type: warehouse.flagType },
  };
  const staged = [
    ...source.map(({ textIn: _, ...column }) => column),
    ...roles.map((role) => ({ name: written[role], type: 'VARCHAR', ...types[role] })),
  ];
  const plan = {
    warehouse,
    rules,
    written,
    key,
    time,
    openEnd,
    marker,
    markerType: typedMarker?.type,
    checked: [],
    unstored: [],
    columns: staged,
  };
  if (!stored) return plan;

  const added = staged.filter(({ name }) => !findColumn(stored, name));
  const later: Plan = {
    ...plan,
    ...(await comparedColumns(planning, rules, stored)),
    columns: [
      ...(warehouse.isStrict ? lengthenText(stored, source, rules) : stored),
      ...added.map((column) => ({ ...column, addedLate: true })),
    ],
  };
  assertRunsOnTable(later, config, source, stored);
  return later;
}
