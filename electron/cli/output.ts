import { fstatSync, writeFileSync } from 'node:fs';

/** Text from an archive must not drive the terminal, so control characters are shown as symbols. */
export const inert = (text: string): string =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: ranges are much faster than a Unicode class
  text.replaceAll('\r\n', '\n').replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });

/** Waits for a slow reader, so that a large result never piles up in memory. */
export function write(text: string): Promise<unknown> {
  const { fd } = process.stdout;
  // On a full disk, the stream would cut a file short without a word.
  if (fstatSync(fd).isFile()) return Promise.resolve(writeFileSync(fd, text));
  return new Promise((written) => process.stdout.write(text, written));
}

export const printText = (text: string): void => void write(`${inert(text)}\n`);

export const printJson = (value: unknown): void => void write(`${JSON.stringify(value, null, 2)}\n`);

export const printMessage = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

/** A longer cell sticks out of its column, or every row would be padded to its length. */
const WIDEST_COLUMN = 200;

type Cell = string | number | boolean | null;

export function printTable(header: readonly string[], rows: readonly (readonly Cell[])[]): void {
  const lines = [header, ...rows].map((row) =>
    row.map((cell) => String(cell ?? '').replace(/\s+/g, (gap) => (gap.includes('\n') ? ' ' : gap))),
  );
  const widths = header.map((_, column) =>
    lines.reduce((widest, line) => {
      const width = line[column]?.length ?? 0;
      return width > WIDEST_COLUMN ? widest : Math.max(widest, width);
    }, 0),
  );
  const pad = (cell: string, column: number) => cell.padEnd(widths[column] ?? 0);
  printText(lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n'));
}
