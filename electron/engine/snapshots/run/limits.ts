// What PostgreSQL does to a value because of its column's declared size or kind, which DuckDB's types do not carry.

import { familyOf, type Limits, type TableColumn } from './types.ts';
import type { Warehouse } from './warehouse.ts';

export function limitsOf(declared: string): Limits {
  const json = (['json', 'jsonb'] as const).find((name) => name === declared.trim().toLowerCase());
  if (json) return { json };
  const [, name = '', size] = /^([a-z ]+?) *\( *(\d+) *\)/.exec(declared.trim().toLowerCase()) ?? [];
  if (/^timestamp(tz)?$/.test(name)) return { precision: Number(size) };
  if (/^(varchar|character varying)$/.test(name)) return { length: Number(size) };
  return /^(char|character|bpchar)$/.test(name) ? { length: Number(size), isPadded: true } : {};
}

/** A value as the column holds it. The spaces that pad a `char` count in no comparison or id, so they are left off. */
export function heldAs(
  sql: string,
  { type, precision = 6, isPadded }: TableColumn,
  { isStrict }: Warehouse,
): string {
  const typed = `CAST(${sql} AS ${type})`;
  if (!isStrict) return typed;
  if (isPadded) return `rtrim(${typed}, ' ')`;
  if (precision >= 6 || familyOf(type) !== 'time') return typed;
  // PostgreSQL counts from the year 2000, and rounds halves away from then.
  const step = 10 ** (6 - precision);
  const half = `to_microseconds(${step / 2} - (${typed} < '2000-01-01')::INT)`;
  return `time_bucket(to_microseconds(${step}), ${typed} + ${half})`;
}
