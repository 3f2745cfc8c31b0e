import { z } from 'zod';

export const PageRange = z.object({
  offset: z.int().nonnegative().default(0),
  limit: z.int().positive().max(10_000).default(200),
});

export interface Page<Row> {
  total: number;
  rows: Row[];
}
