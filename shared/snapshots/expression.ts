// Just enough reading of a config's SQL to find its columns and calls. DuckDB does the real parsing.

const TOKEN =
  /'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|--[^\n]*|\/\*[\s\S]*?\*\/|[\p{L}_][\p{L}\d_$]*|\d[\d.]*|::|\s+|[\s\S]/gu;

/** Comments become spaces, so that the text can be spliced into a longer statement. */
export const tokensOf = (sql: string): string[] =>
  (sql.match(TOKEN) ?? []).map((token) => (/^(--|\/\*)/.test(token) ? ' ' : token));

export const isPlainName = (text: string): boolean => /^[\p{L}_][\p{L}\d_$]*$/u.test(text);

/** A column's name as a config has to write it. Without quotes PostgreSQL lowers capitals, and `user` is the session's. */
export const asExpression = (name: string, adapter?: string): string =>
  isPlainName(name) && !(adapter === 'postgres' && /[A-Z]|^user$/.test(name))
    ? name
    : `"${name.replaceAll('"', '""')}"`;

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function nameIn(token: string): string | undefined {
  if (/^".+"$/s.test(token)) return token.slice(1, -1).replaceAll('""', '"');
  if (/^`.+`$/s.test(token)) return token.slice(1, -1);
  return isPlainName(token) ? token : undefined;
}

const wordsOf = (sql: string) => tokensOf(sql).filter((token) => token.trim() !== '');

const KEYWORDS = new Set(
  `and as at between case current_date current_timestamp else end false from ilike in interval is like not
   null or then true when`.split(/\s+/),
);

/** The column, if the expression is nothing else. */
export function plainColumn(sql: string): string | undefined {
  const [only, ...rest] = wordsOf(sql);
  return only && rest.length === 0 && !KEYWORDS.has(only.toLowerCase()) ? nameIn(only) : undefined;
}

const ZONE_CLAUSE = /\b(with|without|at)( local)? time zone\b/gi;
const DATE_PART = /^(year|quarter|month|week|day|hour|minute|second|epoch)s?$/i;
const TAKES_DATE_PART = /^(extract|(date|datetime|time|timestamp)_?(add|diff|part|trunc))$/i;

export interface Mention {
  name: string;
  isQuoted: boolean;
  /** The function whose brackets are the nearest around it, in lower case; empty if there is none. */
  within: string;
  /** The rest of the expression on either side, with a space between any two words. */
  before: string;
  after: string;
}

/** Each mention of a column, in order: names that are no keyword, function, type or unit. */
export function mentionsIn(sql: string): Mention[] {
  const words = wordsOf(wordsOf(sql).join(' ').replace(ZONE_CLAUSE, ''));
  const calls: string[] = [];
  return words.flatMap((word, place) => {
    const [before = '', after = ''] = [words[place - 1], words[place + 1]];
    if (word === '(') calls.push(isPlainName(before) ? before.toLowerCase() : '');
    if (word === ')') calls.pop();
    const within = calls.at(-1) ?? '';
    const isSyntax =
      KEYWORDS.has(word.toLowerCase()) ||
      after === '(' ||
      (after.startsWith("'") && /^(date|datetime|time|timestamp\w*|e)$/i.test(word)) ||
      /^(::|as|double|character|['\d].*)$/is.test(before) ||
      (DATE_PART.test(word) && TAKES_DATE_PART.test(within));
    const name = !isSyntax && nameIn(word);
    return name
      ? {
          name,
          isQuoted: name !== word,
          within,
          before: words.slice(0, place).join(' '),
          after: words.slice(place + 1).join(' '),
        }
      : [];
  });
}

export const columnMentions = (sql: string): string[] => mentionsIn(sql).map(({ name }) => name);

/**
 * Whether the expression still works with a table's alias pasted in front, as dbt does in its joins:
 * `updated_at::date` does, `coalesce(updated_at, created_at)` does not.
 */
export function takesTablePrefix(sql: string): boolean {
  const mentions = columnMentions(sql);
  return mentions.length === 1 && nameIn(wordsOf(sql)[0] ?? '') === mentions[0];
}
