import { columnEntries } from '../../../shared/columns.ts';
import { editRows, setCell } from '../../../shared/snapshots/edits.ts';
import type { Decision, Text } from '../../../shared/snapshots/report.ts';
import { columnsAt, type Row, type Scenario } from '../../../shared/snapshots/scenario.ts';
import { isTextType } from '../../../shared/table-files.ts';
import type { CellEdit } from '../grid/columns.tsx';
import type { Draft } from '../use-draft.ts';

/** The edits that a frame's written-out rows allow. Undefined for rows in a file. */
export function editableRows({ scenario, frame, edit, anticipate, button }: Draft) {
  const rows = scenario.frames[frame]?.rows;
  if (!rows) return undefined;
  const columns = columnEntries(columnsAt(scenario, frame));
  const textsOf = (row: Row | undefined): Text[] => columns.map(([name]) => row?.[name]?.toString() ?? null);
  const changeRows = (change: (rows: Row[]) => Row[], select: () => void) => {
    const handlers = button((edited) => editRows(edited, frame, change));
    return { ...handlers, onClick: () => [select(), handlers.onClick()] };
  };

  return {
    count: rows.length,
    columns: columns.map(([name, type]) => ({ name, type })),
    /** The rows as typed, for when the engine cannot read them. */
    asTyped: (): Decision[] =>
      rows.map((row, sourceRow) => ({
        fate: null,
        key: '',
        sourceRow,
        incoming: textsOf(row),
        stored: null,
        differing: [],
        rowTime: null,
        closes: null,
        opens: null,
        pitfalls: [],
      })),
    cell(sourceRow: number | null, place: number): CellEdit | undefined {
      const [name, type] = columns[place] ?? [];
      if (sourceRow === null || !rows[sourceRow] || name === undefined) return undefined;
      const withText = (edited: Scenario, text: Text) =>
        setCell(edited, frame, sourceRow, name, text === '' && !isTextType(type ?? '') ? null : text);
      return {
        text: rows[sourceRow][name]?.toString() ?? null,
        commit: (text) => edit((edited) => withText(edited, text)),
        anticipate: (text) => anticipate([(edited) => withText(edited, text)]),
      };
    },
    // The rest give a button's handlers. `select` moves the selection along with the edit.
    /** A copy of a row, to be edited into a new one. */
    add: (like: number | null | undefined, select: () => void) =>
      changeRows((all) => [...all, { ...(all[like ?? -1] ?? all.at(-1)) }], select),
    remove: (sourceRow: number, select: () => void) =>
      changeRows((all) => all.toSpliced(sourceRow, 1), select),
    putBack: (cells: Text[], select: () => void) =>
      changeRows(
        (all) => [...all, Object.fromEntries(columns.map(([name], place) => [name, cells[place] ?? null]))],
        select,
      ),
  };
}
