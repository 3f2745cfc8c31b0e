import type { TableAnswers } from '../../../shared/table-files.ts';
import { quoteText } from '../duckdb/quote.ts';

// The ways in which dates and numbers are written, and the SQL that turns each into DuckDB's own.

const CLOCK = String.raw`(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?`;
const ZONE = String.raw`Z|UTC|[+-]\d\d(?::?\d\d)?`;
const TIME = `(?:[ T,]+${CLOCK} ?([AP]M)? ?(${ZONE})?)?`;
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const YEAR_FIRST = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`;
const YEAR_LAST = String.raw`\d\d?[-/.]\d\d?[-/.]\d{4}`;
const MONTH_NAMED = String.raw`\d\d?[- ]${MONTH}[- ,]+\d{4}|${MONTH} \d\d?,? \d{4}`;
const grouped = (mark: string) => String.raw`[1-9]\d{0,2}(?:[${mark} '\x{a0}\x{202f}]\d{3})+`;
const WHOLE = String.raw`(?:0|[1-9]\d*)`;

/** Tried in this order; a value has the first spelling that fits. A leading zero makes a code, not a number. */
export const SPELLINGS = {
  whole: String.raw`0|-?[1-9]\d*`,
  isoDate: String.raw`\d{4}-\d\d-\d\d`,
  isoTime: String.raw`\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?`,
  pointOrThousands: String.raw`-?[1-9]\d{0,2}\.\d{3}`,
  commaOrThousands: String.raw`-?[1-9]\d{0,2},\d{3}`,
  point: String.raw`-?${WHOLE}\.\d+`,
  comma: String.raw`-?${WHOLE},\d+`,
  float: String.raw`(?i)-?${WHOLE}(?:\.\d+)?e[+-]\d{1,3}|-?\d\.\d+e\d{1,3}|nan|-?inf(?:inity)?`,
  groupedPoint: String.raw`-?${grouped(',')}\.\d+|-?[1-9]\d{0,2}(?:,\d{3}){2,}`,
  groupedComma: String.raw`-?${grouped('.')},\d+`,
  boolean: '(?i)true|false',
  yearFirst: `(?i)(?:${YEAR_FIRST}|${MONTH_NAMED})${TIME}`,
  yearLast: `(?i)(?:${YEAR_LAST})${TIME}`,
} as const;

export type Spelling = keyof typeof SPELLINGS | 'text';

export const HAS_ZONE = String.raw`(?i):\d\d(?:[.,]\d+)? ?(?:[AP]M)? ?(?:${ZONE})$`;

/** Outside text columns, blanks and the word that result grids show both mean NULL. Trimming is slow, so plain digits skip it. */
export const bareValue = (
  sql: string,
) => `CASE WHEN ascii(${sql}) BETWEEN 45 AND 57 AND NOT suffix(${sql}, ' ') THEN ${sql}
     WHEN trim(${sql}) NOT IN ('', 'null', 'NULL') THEN trim(${sql}) END`;

/** SQL for the ISO text of a date or time in any known spelling; other values pass unchanged. */
export function isoText(value: string, order: TableAnswers['dateOrder']): string {
  const pattern = quoteText(`(?i)^(${YEAR_FIRST}|${YEAR_LAST}|${MONTH_NAMED})${TIME}$`);
  const parts = `regexp_extract(${value}, ${pattern}, ['day', 'hour', 'minute', 'second', 'half', 'zone'])`;
  const words = String.raw`regexp_replace(regexp_replace(p.day, '([a-zA-Z]{3})[a-zA-Z]+', '\1'), '[-/., ]+', ' ', 'g')`;
  const yearLast = order === 'month-first' ? '%m %d %Y' : '%d %m %Y';
  const day = `CASE WHEN regexp_matches(p.day, '^\\d{4}') THEN try_strptime(${words}, '%Y %m %d')
    ELSE try_strptime(${words}, ['${yearLast}', '%d %b %Y', '%b %d %Y']) END::DATE`;
  const hour = `CASE upper(p.half) WHEN '' THEN p.hour::INT WHEN 'AM' THEN p.hour::INT % 12 ELSE p.hour::INT % 12 + 12 END`;
  const clock = `' ' || ${hour} || ':' || p.minute || ':' || coalesce(nullif(replace(p.second, ',', '.'), ''), '00')
    || regexp_replace(p.zone, '(?i)Z|UTC', '+00')`;
  return `coalesce(list_transform([${parts}], lambda p: ${day} || CASE p.hour WHEN '' THEN '' ELSE ${clock} END)[1], ${value})`;
}

/** SQL for a number's text without grouping and with a decimal point; other values pass unchanged. */
export function plainNumber(value: string, mark: TableAnswers['decimalMark']): string {
  const [decimal, group] = mark === 'comma' ? [',', '.'] : ['.', ','];
  const fits = quoteText(String.raw`-?(?:${grouped(group)}|\d+)(?:[${decimal}]\d+)?`);
  const digits = `regexp_replace(${value}, '[^-0-9${decimal}]', '', 'g')`;
  return `CASE WHEN regexp_full_match(${value}, ${fits}) THEN replace(${digits}, ',', '.') ELSE ${value} END`;
}
