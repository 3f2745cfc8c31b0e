// Finds the row and the value that a column's type cannot hold.

import type { DuckDBConnection } from '@duckdb/node-api';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import { whyNotCast } from './column-types.ts';
import { inexactQuery, resolvedType, whyInexact } from './exactness.ts';
import { columnOf, firstRow, type Stage } from './stage.ts';

export interface Reading {
  stage: Stage;
  name: string;
  stored: string;
  /** The value, ready for a cast to `type`; without a type it needs none. */
  value: string;
  type?: string;
}

export async function explainFailure(connection: DuckDBConnection, readings: Reading[], error: unknown) {
  for (const { stage, name, stored, value, type } of readings) {
    if (!type) continue;
    const [row, text] =
      (await firstRow(
        connection,
        `SELECT place, stored FROM (SELECT row_number() OVER () AS place, (${stored})::VARCHAR AS stored, ${value} AS value FROM ${stage.relation})
         WHERE value IS NOT NULL AND TRY_CAST(value AS ${type}) IS NULL LIMIT 1`,
      ).catch(() => undefined)) ?? [];
    if (row === undefined) continue;
    const why = whyNotCast(String(text).trim(), type);
    return new Refusal(`${stage.file.name}, data row ${row}, column ${name}: "${text}" ${why}.`);
  }
  const files = [...new Set(readings.map(({ stage }) => stage.file.name))].join(', ');
  return new Refusal(
    `${files} cannot be loaded (${messageOf(error).split('\n')[0]}). Check the file and its column types.`,
  );
}

export async function refuseInexact(connection: DuckDBConnection, readings: Reading[]) {
  for (const { stage, name, stored, value, type } of readings) {
    if (!type) continue;
    const resolved = await resolvedType(connection, type);
    if (resolved === columnOf(stage, name)?.type) continue;
    const query = inexactQuery(stage.relation, value, resolved, stored);
    const [row, text] = (query && (await firstRow(connection, query))) || [];
    if (row)
      throw new Refusal(
        `${stage.file.name}, data row ${row}, column ${name}: "${text}" ${whyInexact(resolved)}.`,
      );
  }
}
