import { spell } from '../../../../shared/external-lab/tokens.ts';
import { quoteText } from '../../duckdb/quote.ts';
import { failing } from '../../scratch/failing.ts';
import { type Cursor, unsupported } from './cursor.ts';

/** A Snowflake type in DuckDB's terms. Arguments and results are SQL. */
export interface LabType {
  duck: string;
  /** NULL where Snowflake's cast would fail. */
  attempt(value: string): string;
  complaint(value: string): string;
}

const saying = (before: string, after: string) => (value: string) =>
  `${quoteText(`${before} '`)} || (${value})::VARCHAR || ${quoteText(`' ${after}`)}`;
const unrecognized = (what: string) => saying(what, 'is not recognized');

const numeric = (duck: string): LabType => ({
  duck,
  // DuckDB would also read 1_000.
  attempt: (value) =>
    `CASE WHEN NOT contains((${value})::VARCHAR, '_') THEN TRY_CAST(${value} AS ${duck}) END`,
  complaint: (value) =>
    `CASE WHEN isfinite(TRY_CAST(${value} AS DOUBLE)) AND NOT contains((${value})::VARCHAR, '_')
    THEN ${saying('Numeric value', 'is out of range')(value)} ELSE ${unrecognized('Numeric value')(value)} END`,
});

/** Snowflake also reads whole numbers as epoch time, an hour without minutes, and forms that start with a weekday. */
const OTHER_MOMENTS = String.raw`^(-?\d+|\d{4}-\d\d-\d\d[ T]\d\d?([-+][\d:]+)?|(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*)$`;

/** The commonest of the spellings that Snowflake detects. Without a time zone, an offset is dropped. */
const moment = (duck: string, what: string): LabType => ({
  duck,
  attempt: (value) => `coalesce(
    TRY_CAST(regexp_extract(trim((${value})::VARCHAR),
      '^(\\d{4}-\\d\\d?-\\d\\d?([ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?)?) ?(Z|[-+]\\d\\d(:?\\d\\d)?)?$', 1) AS TIMESTAMP),
    CASE WHEN regexp_matches((${value})::VARCHAR, '[-/]\\d{4}\\b')
      THEN try_strptime(trim((${value})::VARCHAR), ['%m/%d/%Y', '%d-%b-%Y', '%m/%d/%Y %H:%M:%S']) END,
    CASE WHEN regexp_matches(trim((${value})::VARCHAR), ${quoteText(OTHER_MOMENTS)})
      THEN ${failing(saying('The lab does not simulate reading', 'as a date or time')(value), 'TIMESTAMP')} END)::${duck}`,
  complaint: unrecognized(what),
});

const BOOLEAN: LabType = {
  duck: 'BOOLEAN',
  attempt: (value) => `CASE WHEN typeof(${value}) <> 'VARCHAR' THEN TRY_CAST(${value} AS BOOLEAN)
    WHEN lower((${value})::VARCHAR) IN ('true', 't', 'yes', 'y', 'on', '1') THEN true
    WHEN lower((${value})::VARCHAR) IN ('false', 'f', 'no', 'n', 'off', '0') THEN false END`,
  complaint: unrecognized('Boolean value'),
};

const text = (size: string): LabType => ({
  duck: 'VARCHAR',
  attempt: (value) =>
    size
      ? `CASE WHEN length((${value})::VARCHAR) <= ${size} THEN (${value})::VARCHAR END`
      : `(${value})::VARCHAR`,
  complaint: saying('String', 'is too long and would be truncated'),
});

function refuseVariant(): never {
  throw unsupported(
    'adding rows to a VARIANT column. Cast it where the table is made, as in value:c1::varchar',
  );
}

/** Only CREATE TABLE AS makes such a column. */
export const VARIANT: LabType = { duck: 'VARCHAR', attempt: refuseVariant, complaint: refuseVariant };

/** By name; `size` is the bracket after it, or empty. */
export const TYPES: Record<string, (size: string) => LabType | undefined> = Object.fromEntries(
  Object.entries({
    'number decimal numeric': (size: string) => numeric(`DECIMAL${size || '(38,0)'}`),
    'int integer bigint smallint tinyint hugeint': () => numeric('DECIMAL(38,0)'),
    'float double real': () => numeric('DOUBLE'),
    'varchar string text': text,
    char: (size: string) => text(size || '(1)'),
    date: () => moment('DATE', 'Date'),
    'timestamp timestamp_ntz datetime': (size: string) =>
      /^(\([69]\))?$/.test(size) ? moment('TIMESTAMP', 'Timestamp') : undefined,
    boolean: () => BOOLEAN,
  }).flatMap(([names, type]) => names.split(' ').map((name) => [name, type])),
);

/** DuckDB's name for the type of a bare NULL. */
export const NO_TYPE = '"NULL"';

/** Of one of DuckDB's types, if it is a fixed-point number. */
export const scaleOf = (duck: string): number | undefined =>
  /^DECIMAL|INT(EGER)?$/.test(duck) ? Number(/,\s*(\d+)/.exec(duck)?.[1] ?? 0) : undefined;

export const familyOf = (duck: string): string => (scaleOf(duck) === undefined ? duck : 'NUMBER');

export function readType(cursor: Cursor): LabType {
  const name = cursor.take('a type', 'word').value;
  const size = cursor.sees('(') ? `(${spell(cursor.bracket().rest())})` : '';
  const isKnown = Object.hasOwn(TYPES, name.toLowerCase()) && /^(\( ?\d+ ?(, ?\d+ ?)?\))?$/.test(size);
  const type = isKnown && TYPES[name.toLowerCase()]?.(size);
  if (!type) throw unsupported(`the type ${name}${size}`);
  return type;
}

export const castTo = ({ duck, attempt, complaint }: LabType, value: string): string =>
  `CASE WHEN ${attempt(value)} IS NULL THEN ${failing(complaint(value), duck)} ELSE ${attempt(value)} END`;
