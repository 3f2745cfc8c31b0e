import type { CSSProperties, ReactNode } from 'react';
import type { Text } from '../../../shared/snapshots/report.ts';

export interface CellEdit {
  text: Text;
  commit(text: Text): void;
}

export interface GridColumn<Row> {
  id: string;
  title: ReactNode;
  hint?: string;
  /** In pixels. */
  width: number;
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
const SAMPLE = 60;

/** Wide enough for the title and for the first values, within reason. */
export function widthFor(title: string, values: (Text | undefined)[], most = 30): number {
  const longest = Math.max(4, ...values.slice(0, SAMPLE).map((value) => value?.length ?? 0));
  return (
    Math.ceil(Math.max(Math.min(longest, most), Math.min(title.length * 0.92, 30)) * CHARACTER) + PADDING
  );
}

export function Value({ text }: { text: Text | undefined }) {
  if (text) return <span title={text.length > 10 ? text : undefined}>{text}</span>;
  return <span className="wb-null">{text === '' ? 'empty' : 'NULL'}</span>;
}

/** At least this much stays free for the columns that scroll. */
const SCROLLING_ROOM = 190;

export function layOut<Row>(columns: GridColumn<Row>[], room: number) {
  const sum = (some: GridColumn<Row>[]) => some.reduce((total, { width }) => total + width, 0);
  const pinned = (side: 'left' | 'right') => columns.filter(({ pin }) => pin === side);
  const pinsRight = sum(pinned('left')) + sum(pinned('right')) + SCROLLING_ROOM <= room;
  const styles = columns.map(({ pin }, place): CSSProperties | undefined => {
    if (pin === 'left') return { left: sum(columns.slice(0, place)) };
    return pin && pinsRight ? { right: sum(columns.slice(place + 1)) } : undefined;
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
