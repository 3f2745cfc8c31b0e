import type { MetaNames } from '../../../shared/snapshots/config.ts';
import { sameName } from '../../../shared/snapshots/expression.ts';
import type { Text } from '../../../shared/snapshots/report.ts';
import { fitting, type GridColumn, Value } from '../grid/columns.tsx';

/** Enough of an id to tell it from its neighbours. */
const ID_CHARACTERS = 10;

interface TableColumns<Row> {
  columns: { name: string; type?: string }[];
  names: MetaNames;
  /** Where a row has more to make room for than `cellsOf`. */
  lengthOf?(row: Row, place: number): number;
  cellsOf(row: Row): Text[] | null;
  isMarked(row: Row, place: number): boolean;
}

/** A snapshot table's columns. A version's start and end say the most, so they stay in view at the right. */
export function tableColumns<Row>({
  columns,
  names,
  cellsOf,
  lengthOf = (row, place) => cellsOf(row)?.[place]?.length ?? 0,
  isMarked,
}: TableColumns<Row>): GridColumn<Row>[] {
  const all = columns.map(({ name, type }, place): GridColumn<Row> => {
    const most = sameName(name, names.dbt_scd_id) ? ID_CHARACTERS : undefined;
    return {
      id: name,
      title: name,
      hint: `${name} ${type?.toLowerCase() ?? ''}`,
      ...fitting<Row>(name, (row) => lengthOf(row, place), most),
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
