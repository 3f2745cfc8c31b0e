import type { SqlValue } from './contract/sql.ts';

/** As JSON.stringify, but an integer of any size stays a number. */
export function jsonText(value: SqlValue): string {
  if (typeof value === 'bigint') return String(value);
  if (Array.isArray(value)) return `[${value.map(jsonText).join(',')}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, member]) => `${JSON.stringify(name)}:${jsonText(member)}`)
    .join(',')}}`;
}

export const cellText = (value: SqlValue): string =>
  value === null ? '' : typeof value === 'object' ? jsonText(value) : String(value);

/** The start of text that a spreadsheet would run: anything with a formula's first character but a plain number. */
export const FORMULA_START = String.raw`^(\s*(?:[=@]|[-+].*[^\d.]|[-+]$))`;
const FORMULA = new RegExp(FORMULA_START, 's');

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvLine(values: SqlValue[]): string {
  const fields = values.map((value) => {
    const text = typeof value === 'string' && FORMULA.test(value) ? `'${value}` : cellText(value);
    return value === '' || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  return fields.join(',');
}
