import writeExcelFile, { type Cell } from 'write-excel-file/node';
import { wallClock } from '../../../../shared/audit/time.ts';
import type { Sheet, Value } from './sheet.ts';

/** Excel's limit. */
const LONGEST_TEXT = 32_767;
const CUT = '… (cut here: a cell holds no more)';

const HEAD = { fontWeight: 'bold', backgroundColor: '#e8ebf2', wrap: true, alignVertical: 'bottom' } as const;
const TOP = { alignVertical: 'top' } as const;

const LINE_POINTS = 13;
const TALLEST_LINES = 30;

/** LibreOffice does not fit rows to wrapped text when it opens a file, so the cell says how tall it is. */
function wrapped(text: string, width: number) {
  const lines = text
    .split('\n')
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / (width - 1))), 0);
  return lines > 1 ? { wrap: true, height: Math.min(lines, TALLEST_LINES) * LINE_POINTS } : {};
}

/**
 * Excel reads `_x2024_` as a character's code. The writer looks texts up in a plain object, where
 * `constructor` is taken, and drops control characters afterwards.
 */
const verbatim = (text: string) =>
  text in Object.prototype ? `${text}\0` : text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');

function cellOf(value: Value, width: number, timeZone: string): Cell {
  if (value === null || value === undefined || value === '') return null;
  if (typeof value === 'number') return { value, align: 'left', ...TOP };
  if (typeof value === 'object') {
    // A spreadsheet's dates have no zone, so it gets the clock of the audit's.
    const clock = new Date(`${wallClock(value.instant, timeZone).replace(' ', 'T')}Z`);
    return { value: clock, type: Date, format: 'yyyy-mm-dd hh:mm:ss', align: 'left', ...TOP };
  }
  if (value.length === 1) return value;
  const text = value.length > LONGEST_TEXT ? value.slice(0, LONGEST_TEXT - CUT.length) + CUT : value;
  return { value: verbatim(text), type: String, ...wrapped(text, width), ...TOP };
}

export async function writeWorkbook(path: string, sheets: Sheet[], timeZone: string): Promise<void> {
  const workbook = sheets.map(({ name, columns, rows }) => {
    const isTime = (at: number) => rows.some((row) => typeof row[at] === 'object' && row[at] !== null);
    const head = columns.map(({ title, width }, at) =>
      width <= 3
        ? { ...HEAD, value: title, wrap: false, textRotation: 90, height: 64 }
        : { ...HEAD, value: isTime(at) ? `${title}\n(${timeZone})` : title, height: 3 * LINE_POINTS },
    );
    return {
      sheet: name,
      data: [
        head,
        ...rows.map((row) => row.map((value, at) => cellOf(value, columns[at]?.width ?? 0, timeZone))),
      ],
      columns: columns.map(({ width }) => ({ width })),
      orientation: 'landscape' as const,
      stickyRowsCount: 1,
      stickyColumnsCount: 1,
    };
  });
  await writeExcelFile(workbook, { fontFamily: 'Calibri', fontSize: 10 }).toFile(path);
}
