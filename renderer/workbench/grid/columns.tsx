import { type CSSProperties, type ReactNode, useRef } from 'react';
import type { Text } from '../../../shared/snapshots/report.ts';

export interface CellEdit {
  text: Text;
  commit(text: Text): void;
  /** Called as the text is typed. */
  anticipate(text: string): void;
}

export interface GridColumn<Row> {
  id: string;
  title: ReactNode;
  hint?: string;
  /** The least, in pixels. */
  width: number;
  widthFor?(row: Row): number;
  /** Takes the room that the other columns leave. */
  grows?: boolean;
  /** Stays in view while the others scroll sideways, if there is room. */
  pin?: 'left' | 'right' | undefined;
  cell(row: Row): ReactNode;
  className?(row: Row): string | false | undefined;
  edit?(row: Row): CellEdit | undefined;
}

const CHARACTER = 7.21;
const PADDING = 17;
const MOST_CHARACTERS = 30;

export const widthOf = (characters: number): number => Math.ceil(characters * CHARACTER) + PADDING;

/** Sizes a column by its title and its values. */
export const fitting = <Row,>(
  title: string,
  length: (row: Row) => number | undefined,
  most = MOST_CHARACTERS,
) => ({
  width: widthOf(Math.max(4, Math.min(title.length * 0.9 + 1.4, MOST_CHARACTERS))),
  widthFor: (row: Row) => widthOf(Math.min(length(row) ?? 0, most)),
});

/** A column widens for the rows that come into view, and never narrows again, so that scrolling stays calm. */
export function useWidened<Row>(columns: GridColumn<Row>[], rows: Row[]): GridColumn<Row>[] {
  const widest = useRef(new Map<string, number>()).current;
  return columns.map((column) => {
    const wanted = rows.map((row) => column.widthFor?.(row) ?? 0);
    const width = Math.max(column.width, widest.get(column.id) ?? 0, ...wanted);
    widest.set(column.id, width);
    return { ...column, width };
  });
}

export function Value({ text }: { text: Text | undefined }) {
  if (text) return <span title={text.length > 10 ? text : undefined}>{text}</span>;
  return <span className="wb-null">{text === '' ? 'empty' : 'NULL'}</span>;
}

/** At least this much stays free for the columns that scroll. */
const SCROLLING_ROOM = 190;

/** Columns this many pixels out of view are drawn too, so that scrolling finds them ready. */
const OVERSCAN = 400;

/** The places of the columns that are pinned or about in view. A table can have hundreds. */
export function placesInView<Row>(columns: GridColumn<Row>[], scrollLeft: number, room: number): number[] {
  let right = 0;
  return columns.flatMap(({ width, pin }, place) => {
    right += width;
    const isNear = right > scrollLeft - OVERSCAN && right - width < scrollLeft + room + OVERSCAN;
    return pin || isNear ? place : [];
  });
}

export function layOut<Row>(columns: GridColumn<Row>[], room: number) {
  const sum = (some: GridColumn<Row>[]) => some.reduce((total, { width }) => total + width, 0);
  const pinned = (side: 'left' | 'right') => columns.filter(({ pin }) => pin === side);
  const pinsRight = sum(pinned('left')) + sum(pinned('right')) + SCROLLING_ROOM <= room;
  const styles = columns.map(({ pin }, place): CSSProperties | undefined => {
    if (pin === 'left') return { left: sum(columns.slice(0, place)) };
    // A pixel further, or what scrolls below shows at the edge of a pane whose width is a fraction.
    return pin && pinsRight ? { right: sum(columns.slice(place + 1)) - 1 } : undefined;
  });
  const tracks = columns.map(({ width, grows }) => (grows ? `minmax(${width}px, 1fr)` : `${width}px`));
  return {
    styles,
    template: tracks.join(' '),
    width: sum(columns),
    padding: {
      scrollPaddingLeft: sum(pinned('left')),
      scrollPaddingRight: pinsRight ? sum(pinned('right')) : 0,
    },
  };
}
