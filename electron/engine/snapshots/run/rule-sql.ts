import type { MetaRole } from '../../../../shared/snapshots/config.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Plan, Typed } from './plan.ts';
import { findColumn, type TableColumn } from './types.ts';
import type { Relation } from './workspace.ts';
import { CLOCK } from './workspace.ts';

// Each of dbt's rules as a piece of SQL. The write and its explanation are both put together from these,
// so they cannot disagree. `s` is a source row and `o` an open version; either is all NULL where the
// other has no partner.

export const stored = ({ rules }: Plan, role: MetaRole): string => `o.${quoteName(rules.names[role])}`;

export const keyNames = ({ key }: Plan, alias: string): string[] =>
  key.map((_, part) => `${alias}__key${part}`);

export const withKey = ({ key }: Plan): string =>
  key.map(({ sql }, part) => `${sql} AS __key${part}`).join(', ');

export const sourceRows = (plan: Plan, source: Relation): string =>
  `(SELECT *, ${withKey(plan)}, ${plan.time.sql} AS __time, ${plan.openEnd.sql} AS __open_end FROM ${source.sql})`;

export function isOpen({ rules, marker }: Pick<Plan, 'rules' | 'marker'>, alias = ''): string {
  const validTo = alias + quoteName(rules.names.dbt_valid_to);
  return marker ? `(${validTo} IS NULL OR ${validTo} = (${marker}))` : `${validTo} IS NULL`;
}

export const openVersions = (plan: Plan, table: Relation): string =>
  `(SELECT *, ${withKey(plan)} FROM ${table.sql} WHERE ${isOpen(plan)})`;

/** By `=`, so a key with a NULL in any part matches nothing. */
export const sameKey = (plan: Plan, other = 'o'): string =>
  keyNames(plan, '')
    .map((part) => `s.${part} = ${other}.${part}`)
    .join(' AND ');

const WORTH_NARROWING = 100;

/** Cuts a relation's rows down to those `wanted`, before a join. On a few rows that costs more than it saves. */
export const narrowed = (rows: string, { rowCount }: Relation, wanted: string): string =>
  rowCount < WORTH_NARROWING ? rows : `(FROM ${rows} WHERE __row IN (${wanted}))`;

/** Passes a row on to an outer query, where it goes by the same alias. */
export function wholeRow(alias: string, { columns }: Relation, ...extra: string[]): string {
  const texts = columns.flatMap(({ textIn }) => textIn ?? []);
  const fields = ['__row', ...extra, ...texts, ...columns.map(({ name }) => quoteName(name))];
  return `struct_pack(${fields.map((field) => `${field} := ${alias}.${field}`)}) AS ${alias}`;
}

export const IS_NEW = 'o.__row IS NULL';
export const IS_GONE = 's.__row IS NULL';

/** Beside another type of number PostgreSQL widens a `real`, where DuckDB narrows the other. */
export function checkSeesChange({ warehouse, columns }: Plan, { name, type }: TableColumn): string {
  const storedType = findColumn(columns, name)?.type;
  const widening = warehouse.isStrict && (type === 'FLOAT') !== (storedType === 'FLOAT') ? '::DOUBLE' : '';
  return `o.${quoteName(name)}${widening} IS DISTINCT FROM s.${quoteName(name)}${widening}`;
}

function strategySaysChanged(plan: Plan): string {
  if (plan.rules.strategy === 'timestamp') return `${stored(plan, 'dbt_valid_from')} < s.__time`;
  if (plan.unstored.length > 0) return 'true';
  return plan.checked.map((column) => checkSeesChange(plan, column)).join(' OR ') || 'false';
}

export function hasChanged(plan: Plan): string {
  const returns =
    plan.rules.hardDeletes === 'new_record' ? ` OR ${stored(plan, 'dbt_is_deleted')} = 'True'` : '';
  return `CASE WHEN ${IS_NEW} OR ${IS_GONE} THEN false ELSE (${strategySaysChanged(plan)}${returns}) IS TRUE END`;
}

/** A NULL flag is not different from 'True', so such a row is never deleted. */
export function isDeleted(plan: Plan): string {
  if (plan.rules.hardDeletes === 'ignore') return 'false';
  if (plan.rules.hardDeletes === 'invalidate') return IS_GONE;
  return `(${IS_GONE} AND ${stored(plan, 'dbt_is_deleted')} <> 'True') IS TRUE`;
}

/** The text whose MD5 is a new version's id. */
export function hashedText({ warehouse, key, time }: Plan): string {
  const text = (sql: string, { type, textIn }: Typed) =>
    textIn ? `s.${textIn}` : warehouse.hashText(sql, type);
  const parts = [...key.map((typed, part) => text(`s.__key${part}`, typed)), text('s.__time', time)];
  // concat takes NULL for empty text, as dbt does.
  return `concat(${parts.join(", '|', ")})`;
}

export const hashedTextOfDeletion = (plan: Plan): string =>
  `concat(${stored(plan, 'dbt_scd_id')}, '|', ${plan.warehouse.hashText(CLOCK, plan.warehouse.clockType)})`;

export const isStoredId = (plan: Plan, id: string, table: Relation): string =>
  `EXISTS (SELECT 1 FROM ${table.sql} known WHERE known.${quoteName(plan.rules.names.dbt_scd_id)} = ${id})`;
