const COMMENT_OR_QUOTED = /--[^\n]*|\/\*.*?\*\/|'(?:[^']|'')*'|"[^"]*"|`[^`]*`/gs;
const ESCAPING_STRING = /'(?:\\.|''|[^'\\])*'/;
const ESCAPING_DOUBLE_QUOTES = /"(?:\\.|[^"\\])*"/;

const besides = (...own: RegExp[]) =>
  new RegExp([...own, COMMENT_OR_QUOTED].map(({ source }) => source).join('|'), 'gs');

/** An apostrophe in one of these would pass for the start of a string. Elsewhere `//` and `#` are operators. */
const BY_ADAPTER = new Map([
  ['snowflake', besides(/\/\/[^\n]*/, /\$\$.*?\$\$/, ESCAPING_STRING)],
  ['bigquery', besides(/#[^\n]*/, ESCAPING_STRING, ESCAPING_DOUBLE_QUOTES)],
  ['databricks', besides(ESCAPING_STRING, ESCAPING_DOUBLE_QUOTES)],
  ['spark', besides(ESCAPING_STRING, ESCAPING_DOUBLE_QUOTES)],
  ['redshift', besides(ESCAPING_STRING)],
]);

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

/** The same length of text with comments and the insides of strings blanked, so that code can be searched. */
export const codeOnly = (sql: string, adapter?: string | null): string =>
  sql.replace(BY_ADAPTER.get(adapter ?? '') ?? COMMENT_OR_QUOTED, (found) => {
    if (found.startsWith("'")) return `'${blank(found.slice(1, -1))}'`;
    return /^["`]/.test(found) ? found.replace(/[^\w"`]/g, '_') : blank(found);
  });

export const stringsIn = (sql: string, adapter: string | null): string[] =>
  sql.match(BY_ADAPTER.get(adapter ?? '') ?? COMMENT_OR_QUOTED)?.filter((found) => found.startsWith("'")) ??
  [];

/** The offset just past the bracket that closes the one at `open`, in text from `codeOnly`. */
export function pastBracket(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if (code[at] === '(') depth++;
    if (code[at] === ')' && --depth === 0) return at + 1;
  }
  return code.length;
}

const linesOf = (sql: string) => sql.split(/\r*\n/).map((line) => line.trimEnd());

/** dbt's templates leave many blank lines. */
export const withoutBlankLines = (sql: string): string => linesOf(sql).filter(Boolean).join('\n');

const CLAUSE =
  /^(select|from|where|left|inner|join|union|when|then|update|set|insert|values|\w+ as \()(?!\w)|^\)/i;
const LONE_WORD = /^(on|where|and|or)$/i;

/** Evens out the ragged margins of dbt's templates. Only white space changes. */
export function indentByBrackets(sql: string): string {
  const codeLines = linesOf(codeOnly(sql));
  let [text, depth, continues] = ['', 0, false];
  for (const [index, line] of linesOf(sql).entries()) {
    if (!line) continue;
    const code = codeLines[index]?.trim() ?? '';
    const level = depth - Number(code.startsWith(')')) + Number(depth > 1 || !CLAUSE.test(code));
    text += `${continues ? ' ' : `\n${'  '.repeat(Math.max(0, level))}`}${line.trim()}`;
    depth += code.split('(').length - code.split(')').length;
    continues = LONE_WORD.test(line.trim());
  }
  return text.trim();
}
