import type { MetaNames } from '../../../shared/snapshots/config.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { Text } from '../../../shared/snapshots/report.ts';
import { type GridColumn, Value, widthFor } from '../grid/columns.tsx';

/** Enough of an id to tell it from its neighbours. */
const ID_CHARACTERS = 10;

interface TableColumns<Row> {
  columns: { name: string; type?: string }[];
  names: MetaNames;
  /** Rows to take the widths from. */
  sample: (Text[] | null)[];
  cellsOf(row: Row): Text[] | null;
  isMarked(row: Row, place: number): boolean;
}

/** A snapshot table's columns. A version's start and end say the most, so they stay in view at the right. */
export function tableColumns<Row>({
  columns,
  names,
  sample,
  cellsOf,
  isMarked,
}: TableColumns<Row>): GridColumn<Row>[] {
  const all = columns.map(({ name, type }, place): GridColumn<Row> => {
    const values = sample.map((cells) => cells?.[place]);
    return {
      id: name,
      title: name,
      hint: `${name} ${type?.toLowerCase() ?? ''}`,
      width: widthFor(name, values, sameName(name, names.dbt_scd_id) ? ID_CHARACTERS : undefined),
      pin: [names.dbt_valid_from, names.dbt_valid_to].some((other) => sameName(other, name))
        ? 'right'
        : undefined,
      className: (row) => isMarked(row, place) && 'wb-differs',
      cell: (row) => cellsOf(row) && <Value text={cellsOf(row)?.[place]} />,
    };
  });
  const scrolling = all.filter(({ pin }) => !pin);
  return [
    ...scrolling.map((column, place) => ({ ...column, grows: place === scrolling.length - 1 })),
    ...all.filter(({ pin }) => pin),
  ];
}
