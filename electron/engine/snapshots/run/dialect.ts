import { Refusal } from '../../../../shared/errors.ts';
import { tokensOf } from '../../../../shared/snapshots/expression.ts';
import type { Warehouse } from './warehouse.ts';

type Dialect = Warehouse['dialect'];

/** The time of the replayed run, which `Workspace.setClock` binds. */
export const CLOCK = "getvariable('clock')::TIMESTAMP";

type Respelling = [RegExp, string];

const FOREIGN_TYPES: Respelling[] = [
  [/^(timestamp_?ntz|datetime|timestamp)(\(\d\))?( without time zone)?$/, 'TIMESTAMP'],
  [/^(timestamp_?l?tz(\(\d\))?|timestamp(\(\d\))? with (local )?time zone)$/, 'TIMESTAMPTZ'],
  [/^(float|float64)$/, 'DOUBLE'],
  [/^number(\(.*\))$/, 'DECIMAL$1'],
  [/^(variant|object|array|jsonb?|super|citext|geography|geometry)$/, 'VARCHAR'],
];

const OWN_TYPES: Partial<Record<Dialect, Respelling[]>> = {
  snowflake: [
    [/^(number|numeric|decimal|int|integer|bigint|smallint|tinyint|byteint)$/, 'DECIMAL(38,0)'],
    [/^(real|float4)$/, 'DOUBLE'],
  ],
  postgres: [[/^(numeric|decimal)$/, 'DECIMAL(38,12)']],
};

/** A warehouse's column type as the DuckDB type that holds the same values. */
export function duckdbType(declared: string, dialect: Dialect): string {
  if (dialect === 'duckdb') return declared;
  const type = declared.trim().toLowerCase();
  const found = [...(OWN_TYPES[dialect] ?? []), ...FOREIGN_TYPES].find(([pattern]) => pattern.test(type));
  return found ? type.replace(...found) : declared;
}

export const declaredLength = (declared: string): number | undefined =>
  Number(/^(?:varchar|character varying) *\((\d+)\)$/i.exec(declared.trim())?.[1]) || undefined;

type Call = (args: string[]) => string | undefined;

const FORMAT_PARTS = { YYYY: '%Y', MM: '%m', DD: '%d', HH24: '%H', MI: '%M', SS: '%S' };

const parseAs =
  (type: string): Call =>
  ([value, format]) => {
    const pattern = format?.replace(
      /YYYY|MM|DD|HH24|MI|SS/gi,
      (part) => FORMAT_PARTS[part.toUpperCase() as keyof typeof FORMAT_PARTS],
    );
    return `CAST(${pattern ? `strptime(${value}, ${pattern})` : value} AS ${type})`;
  };

const text: Call = ([value, format]) => (format ? undefined : `CAST(${value} AS VARCHAR)`);
const joined = (parts: string[], separator: string) =>
  `(${parts.map((part) => text([part])).join(separator)})`;

/** Only functions that DuckDB lacks or understands otherwise. Each has a test. */
const CALLS: Partial<Record<Dialect, Record<string, Call>>> = {
  postgres: { to_date: parseAs('DATE'), to_timestamp: (args) => args[1] && parseAs('TIMESTAMPTZ')(args) },
  snowflake: {
    to_date: parseAs('DATE'),
    to_timestamp: parseAs('TIMESTAMP'),
    to_timestamp_ntz: parseAs('TIMESTAMP'),
    to_varchar: text,
    to_char: text,
    nvl: (args) => `coalesce(${args})`,
    iff: (args) => `if(${args})`,
    // Unlike DuckDB's, these give NULL when any part is NULL.
    concat: (args) => joined(args, ' || '),
    concat_ws: ([separator, ...args]) => joined(args, ` || ${separator} || `),
  },
};

const NOW: Record<string, string> = {
  current_timestamp: `CAST(${CLOCK} AS TIMESTAMPTZ)`,
  now: `CAST(${CLOCK} AS TIMESTAMPTZ)`,
  sysdate: CLOCK,
  current_date: `CAST(${CLOCK} AS DATE)`,
};

/** A config's expression in DuckDB's SQL, with "now" as the replayed clock. */
export function translate(sql: string, dialect: Dialect): string {
  const tokens = tokensOf(sql);
  if (tokens.includes(';')) throw new Refusal(`${sql} is more than one statement. Give one SQL expression.`);
  const own = <Value>(table: Record<string, Value> | undefined, name: string) =>
    table && Object.hasOwn(table, name) ? table[name] : undefined;

  function readArguments(): string[] | undefined {
    if (tokens.find((token) => token.trim()) !== '(') return undefined;
    tokens.splice(0, tokens.indexOf('(') + 1);
    const args = [readUntil(',', ')')];
    while (tokens.shift() === ',') args.push(readUntil(',', ')'));
    return args;
  }

  function readWord(word: string, isType: boolean): string {
    const name = word.toLowerCase();
    const args = readArguments();
    const written = args ? `${word}(${args})` : word;
    if (isType) return duckdbType(written, dialect);
    const now = args || name.startsWith('current_') ? own(NOW, name) : undefined;
    return now || (args && own(CALLS[dialect], name)?.(args)) || written;
  }

  function readUntil(...ends: string[]): string {
    let result = '';
    while (tokens[0] !== undefined && !ends.includes(tokens[0])) {
      const group = tokens[0] === '(' && readArguments();
      const token = group ? `(${group})` : (tokens.shift() ?? '');
      result += /^\w+$/.test(token) ? readWord(token, /(::|\bas)\s*$/i.test(result)) : token;
    }
    return result;
  }

  // Unbalanced text is left for DuckDB to refuse.
  const count = (sign: string) => tokens.filter((token) => token === sign).length;
  return count('(') === count(')') ? readUntil() : tokens.join('');
}
