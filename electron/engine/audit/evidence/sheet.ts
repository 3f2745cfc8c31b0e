export type Value = string | number | { instant: string } | null | undefined;

/** The width is in characters. */
export type Column<Row> = [title: string, width: number, value: (row: Row) => Value];

/** Room for a run's or a query's id. */
export const ID_WIDTH = 38;

export interface Sheet {
  name: string;
  columns: { title: string; width: number }[];
  rows: Value[][];
}

export const sheetOf = <Row>(name: string, rows: Row[], columns: Column<NoInfer<Row>>[]): Sheet => ({
  name,
  columns: columns.map(([title, width]) => ({ title, width })),
  rows: rows.map((row) => columns.map(([, , value]) => value(row))),
});

/** A bare day stays as it is, since it belongs to no zone. */
export const time = (instant: string | null | undefined): Value =>
  instant && instant.length > 10 ? { instant } : instant;
