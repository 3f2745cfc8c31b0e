// Snowflake's SQL as tokens, and a script as statements.

export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'stage' | 'symbol' | 'action' | 'unclosed';
  /** A word in upper case; a string or a quoted name without its quotes and escapes. */
  value: string;
  /** As it was typed. */
  text: string;
  start: number;
}

export interface Statement {
  line: number;
  sql: string;
  tokens: Token[];
}

const PATTERNS = {
  action: /--[ \t]*(?:upload|delete)[ \t]*:[^\r\n]*/i,
  space: /\s+|(?:--|\/\/)[^\r\n]*|\/\*.*?\*\//s,
  string: /'(?:[^'\\]|\\.|'')*'|\$\$.*?\$\$/s,
  quoted: /"(?:[^"]|"")*"/,
  unclosed: /(?:['"]|\/\*|\$\$).*/s,
  stage: /@(?:"[^"]*"|[^\s;,()'"])+/,
  number: /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/,
  word: /[\p{L}_$][\p{L}\d_$]*/u,
  symbol: /::|=>|<=|>=|<>|!=|\|\||./,
};
const KINDS = Object.keys(PATTERNS);
const TOKEN = new RegExp(
  Object.values(PATTERNS)
    .map(({ source }) => `(${source})`)
    .join('|'),
  'gisu',
);

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };

function unescaped(text: string): string {
  if (text.startsWith('$$')) return text.slice(2, -2);
  return text
    .slice(1, -1)
    .replace(/''|\\(?:([0-7]{3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))/gs, (_, octal, hex, wide, letter) => {
      if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
      if (hex || wide) return String.fromCharCode(Number.parseInt(hex ?? wide, 16));
      return letter === undefined ? "'" : (ESCAPES[letter] ?? letter);
    });
}

function meaningOf(kind: string, text: string): string {
  if (kind === 'word') return text.toUpperCase();
  if (kind === 'quoted') return text.slice(1, -1).replaceAll('""', '"');
  return kind === 'string' ? unescaped(text) : text;
}

export function tokensOf(sql: string): Token[] {
  const tokens: Token[] = [];
  for (const match of sql.matchAll(TOKEN)) {
    const kind = KINDS[match.slice(1).findIndex(Boolean)] as Token['kind'] | 'space';
    if (kind !== 'space')
      tokens.push({ kind, value: meaningOf(kind, match[0]), text: match[0], start: match.index });
  }
  return tokens;
}

/** Whether a token is this keyword or symbol, and not a string or a quoted name that reads the same. */
export const is = (token: Token | undefined, value: string): boolean =>
  token?.value === value && (token.kind === 'word' || token.kind === 'symbol');

export const endOf = (token: Token | undefined) => (token ? token.start + token.text.length : 0);

/** As typed, with each stretch of space and comments as one space. */
export const spell = (tokens: Token[]): string =>
  tokens.map((token, at) => (at > 0 && token.start > endOf(tokens[at - 1]) ? ' ' : '') + token.text).join('');

export function actionOf({ text }: Token): { action: 'upload' | 'delete'; path: string } {
  const path = text
    .slice(text.indexOf(':') + 1)
    .trim()
    .replace(/;$/, '');
  return { action: /^--\s*upload/i.test(text) ? 'upload' : 'delete', path };
}

export const isAction = ({ kind }: Token): boolean => kind === 'action';

/** An `upload` or `delete` line is a statement of its own, but inside another it is only a comment. */
export function statementsOf(script: string): Statement[] {
  const all = tokensOf(script);
  const lastOfSql = all.findLastIndex((token) => !isAction(token));
  const groups: Token[][] = [[]];
  for (const [at, token] of all.entries()) {
    if (is(token, ';')) groups.push([]);
    else if (!isAction(token)) groups.at(-1)?.push(token);
    else if (groups.at(-1)?.length === 0 || at > lastOfSql) groups.push([token], []);
  }
  let [line, counted] = [1, 0];
  return groups.flatMap((tokens) => {
    const start = tokens[0]?.start;
    if (start === undefined) return [];
    line += script.slice(counted, start).split('\n').length - 1;
    counted = start;
    return { line, sql: script.slice(start, endOf(tokens.at(-1))), tokens };
  });
}
