import * as z from 'zod';

/** For a column that holds JSON text. */
export const jsonOf = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? JSON.parse(value) : value), schema);
