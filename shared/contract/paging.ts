import * as z from 'zod';

export const PAGE_SIZE = 200;

export const PageRange = z.object({
  offset: z.int().nonnegative().default(0),
  limit: z.int().positive().max(10_000).default(PAGE_SIZE),
});

export interface Page<Row> {
  total: number;
  rows: Row[];
}
