import { Refusal } from '../../../../shared/errors.ts';
import { tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { Cursor, shortName, unsupported } from './cursor.ts';
import { Options } from './options.ts';

const KNOWN = `TYPE FORMAT_NAME COMPRESSION RECORD_DELIMITER FIELD_DELIMITER SKIP_HEADER SKIP_BLANK_LINES ESCAPE \
ESCAPE_UNENCLOSED_FIELD TRIM_SPACE FIELD_OPTIONALLY_ENCLOSED_BY NULL_IF EMPTY_FIELD_AS_NULL ENCODING \
ERROR_ON_COLUMN_COUNT_MISMATCH DATE_FORMAT TIMESTAMP_FORMAT COMMENT`;

/** An empty string stands for NONE. */
function characters(options: Options, name: string, usual: string, most: number): string {
  const text = options.text(name) ?? usual;
  if (text.toUpperCase() === 'NONE') return '';
  const meant = text.replace(/^0x([\da-f]{2})$/i, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (meant.length > most)
    throw new Refusal(`${name} can have at most ${most === 1 ? 'one character' : `${most} characters`}.`);
  return meant;
}

/** Each second argument is Snowflake's default. */
function csvFormatOf(options: Options) {
  options.choice('TYPE', 'CSV');
  for (const name of ['DATE_FORMAT', 'TIMESTAMP_FORMAT']) options.choice(name, 'AUTO');
  const skipHeader = options.text('SKIP_HEADER') ?? '0';
  if (!/^\d+$/.test(skipHeader)) throw new Refusal('SKIP_HEADER takes a number of lines, such as 1.');
  const encoding = options.choice('ENCODING', 'UTF8', 'UTF-8', 'ISO88591', 'ISO-8859-1') ?? 'UTF8';
  return {
    compression: options.choice('COMPRESSION', 'AUTO', 'GZIP', 'NONE') ?? 'AUTO',
    encoding: encoding.startsWith('UTF') ? ('utf8' as const) : ('latin1' as const),
    recordDelimiter: characters(options, 'RECORD_DELIMITER', '\n', 20),
    fieldDelimiter: characters(options, 'FIELD_DELIMITER', ',', 20),
    quote: characters(options, 'FIELD_OPTIONALLY_ENCLOSED_BY', '', 1),
    escapeEnclosed: characters(options, 'ESCAPE', '', 1),
    escapeUnenclosed: characters(options, 'ESCAPE_UNENCLOSED_FIELD', '\\', 1),
    skipHeader: Number(skipHeader),
    skipBlankLines: options.flag('SKIP_BLANK_LINES', false),
    trimSpace: options.flag('TRIM_SPACE', false),
    nullIf: options.texts('NULL_IF') ?? ['\\N'],
    emptyAsNull: options.flag('EMPTY_FIELD_AS_NULL', true),
    checksFieldCount: options.flag('ERROR_ON_COLUMN_COUNT_MISMATCH', true),
  };
}

export type CsvFormat = ReturnType<typeof csvFormatOf>;
type Formats = Map<string, CsvFormat>;

function named(cursor: Cursor, formats: Formats): CsvFormat {
  const first = cursor.peek();
  const name = (first?.kind === 'string' ? new Cursor(tokensOf(first.value)) : cursor).name();
  const format = formats.get(name);
  if (!format) throw new Refusal(`The file format ${shortName(name)} does not exist. Create it first.`);
  return format;
}

export function readFormat(cursor: Cursor, formats: Formats): CsvFormat {
  const options = new Options(cursor, 'a file format', KNOWN);
  const name = options.cursor('FORMAT_NAME');
  if (!name) return csvFormatOf(options);
  // Snowflake's documentation has the two forms exclude each other, and does not say what a mix gives.
  const other = options.names.find((option) => option !== 'FORMAT_NAME');
  if (other) throw unsupported(`${other} beside FORMAT_NAME. Set it in the file format itself`);
  return named(name, formats);
}

/** The value of FILE_FORMAT: options in brackets, or a format's name. */
export function formatIn(options: Options, formats: Formats): CsvFormat | undefined {
  const cursor = options.cursor('FILE_FORMAT');
  return cursor && (cursor.sees('(') ? readFormat(cursor.bracket(), formats) : named(cursor, formats));
}

export const DEFAULT_FORMAT = readFormat(new Cursor([]), new Map());
