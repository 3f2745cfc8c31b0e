import * as z from 'zod';

const typesByName = z.record(z.string().min(1), z.string().min(1));

/**
 * Name to SQL type, in the table's order. An object moves a name such as 2024 to the front, so where there is
 * one, the columns are a list of objects with one name each.
 */
export const declaredColumns = z.union([typesByName, z.array(typesByName)], {
  error: 'Give each column as a name and a type, such as id: integer',
});
export type Columns = z.infer<typeof declaredColumns>;

export type ColumnEntry = [name: string, type: string];

export const losesItsPlace = (name: string): boolean => /^\d+$/.test(name);

export const columnEntries = (columns: Columns = {}): ColumnEntry[] =>
  [columns].flat().flatMap((part) => Object.entries(part));

export const columnNames = (columns: Columns = {}): string[] => columnEntries(columns).map(([name]) => name);

export const columnsFrom = (entries: ColumnEntry[]): Columns =>
  entries.some(([name]) => losesItsPlace(name))
    ? entries.map(([name, type]) => ({ [name]: type }))
    : Object.fromEntries(entries);
