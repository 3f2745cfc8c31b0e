const COMMENT_OR_QUOTED = /--[^\n]*|\/\*.*?\*\/|'(?:[^']|'')*'|"[^"]*"|`[^`]*`/gs;

/** The same length of text with comments and the insides of strings blanked, so that code can be searched. */
export const codeOnly = (sql: string): string =>
  sql.replace(COMMENT_OR_QUOTED, (found) => {
    if (found.startsWith("'")) return `'${' '.repeat(found.length - 2)}'`;
    return /^["`]/.test(found) ? found.replace(/[^\w"`]/g, '_') : ' '.repeat(found.length);
  });

/** The offset just past the bracket that closes the one at `open`, in text from `codeOnly`. */
export function pastBracket(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if (code[at] === '(') depth++;
    if (code[at] === ')' && --depth === 0) return at + 1;
  }
  return code.length;
}
