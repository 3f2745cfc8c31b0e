import { oc, type } from '@orpc/contract';
import * as z from 'zod';

export type SqlValue = string | number | bigint | boolean | null | SqlValue[] | { [key: string]: SqlValue };

export interface SqlColumn {
  name: string;
  type: string;
}

export interface SqlBatch {
  columns: SqlColumn[];
  rows: SqlValue[][];
}

export interface View {
  name: string;
  about: string;
  columns: SqlColumn[];
}

export const sqlContract = {
  /** One SELECT over the views, in batches of rows; there is always at least one batch. */
  query: oc
    .input(z.object({ sql: z.string(), limit: z.int().positive().optional() }))
    .output(type<AsyncIterable<SqlBatch>>()),
  views: oc.output(type<View[]>()),
};
