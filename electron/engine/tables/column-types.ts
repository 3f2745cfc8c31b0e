import { Refusal } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { isTextType, OpenQuestion, type TableAnswers } from '../../../shared/table-files.ts';
import type { Sighting } from './profile.ts';
import { bareValue, isoText, plainNumber, type Spelling } from './spellings.ts';
import type { Stage } from './stage.ts';

const TIMES: Spelling[] = ['isoDate', 'isoTime', 'yearFirst', 'yearLast'];
const PLAIN_NUMBERS: Spelling[] = ['whole', 'point', 'pointOrThousands', 'float'];
const POINT_NUMBERS: Spelling[] = [...PLAIN_NUMBERS, 'groupedPoint', 'commaOrThousands'];
const COMMA_NUMBERS: Spelling[] = ['whole', 'comma', 'groupedComma', 'commaOrThousands', 'pointOrThousands'];

const allAre = (sightings: Sighting[], spellings: Spelling[]) =>
  sightings.every(({ spelling }) => spellings.includes(spelling));
const anyOf = (sightings: Sighting[], ...spellings: Spelling[]) =>
  sightings.find(({ spelling }) => spellings.includes(spelling));

export const isTimeType = (type: string) => /^(date|timestamp)[^[]*$/i.test(type);
const isNumberType = (type: string) =>
  /^(u?(tiny|small|big|huge)?int(eger|\d+)?|dec|decimal|numeric|real|float\d?|double)\b[^[]*$/i.test(type);

export const isPlainType = (type: string) =>
  /^[a-z][a-z0-9_ ]*(\( *\d+ *(, *\d+ *)?\))?( with(out)? time zone)?(\[\])*$/i.test(type);

/** Types are spliced into SQL before the scratch engine is locked, so nothing else may pass for one. */
export function checkedType(column: string, type: string): string {
  if (isPlainType(type)) return type;
  throw new Refusal(
    `Column ${column} has the type "${type}". Use a plain type, such as varchar or decimal(10,2).`,
  );
}

export const hasNanoseconds = (sightings: Sighting[]): boolean =>
  sightings.some((sighting) => sighting.hasNanoseconds);

export function timeType(sightings: Sighting[]): string {
  if (sightings.some(({ hasZone }) => hasZone)) return 'TIMESTAMPTZ';
  if (hasNanoseconds(sightings) && !sightings.some(({ hasFarYear }) => hasFarYear)) return 'TIMESTAMP_NS';
  return sightings.length > 0 && !sightings.some(({ hasClock }) => hasClock) ? 'DATE' : 'TIMESTAMP';
}

function numberType(sightings: Sighting[]): string {
  if (anyOf(sightings, 'float')) return 'DOUBLE';
  const length = Math.max(...sightings.map((sighting) => sighting.length));
  const scale = Math.max(...sightings.map((sighting) => sighting.scale));
  if (length + scale > 38) return 'VARCHAR';
  if (scale === 0 && length <= 18) return 'BIGINT';
  return `DECIMAL(${length + scale <= 18 ? 18 : 38},${scale})`;
}

/** A type that holds every value without loss; when in doubt, text as typed. */
export function inferType(sightings: Sighting[], answers: TableAnswers): string {
  if (sightings.length === 0) return 'VARCHAR';
  if (allAre(sightings, TIMES)) {
    const type = timeType(sightings);
    return hasNanoseconds(sightings) && type !== 'TIMESTAMP_NS' ? 'VARCHAR' : type;
  }
  if (allAre(sightings, ['boolean'])) return 'BOOLEAN';
  const commaIsLikely =
    answers.decimalMark === 'comma' || sightings.some(({ stage }) => stage.mayUseDecimalComma);
  // Without a decimal point anywhere, 101,102,103 may as well be a list.
  const pointIsLikely = answers.decimalMark === 'point' || sightings.some(({ hasPoint }) => hasPoint);
  const isNumber =
    allAre(sightings, PLAIN_NUMBERS) ||
    (allAre(sightings, POINT_NUMBERS) && pointIsLikely) ||
    (allAre(sightings, COMMA_NUMBERS) && commaIsLikely);
  return isNumber ? numberType(sightings) : 'VARCHAR';
}

/** The files that write a column with decimal commas, where others write it with points. */
export function filesWithDecimalCommas(sightings: Sighting[]): Stage[] {
  const files = [...groupBy(sightings, ({ stage }) => stage)];
  const withCommas = files.filter(
    ([, own]) => allAre(own, COMMA_NUMBERS) && anyOf(own, 'comma', 'groupedComma'),
  );
  const others = files.filter((file) => !withCommas.includes(file)).flatMap(([, own]) => own);
  const isMixed = allAre(others, POINT_NUMBERS) && anyOf(others, 'point', 'groupedPoint', 'float');
  return isMixed && withCommas.every(([stage]) => stage.mayUseDecimalComma)
    ? withCommas.map(([stage]) => stage)
    : [];
}

/** Says so when a few stray values kept a column of dates or numbers as text. */
export function strayValueNote(sightings: Sighting[]): string | undefined {
  const stray = anyOf(sightings, 'text');
  const rest = sightings.filter(({ spelling }) => spelling !== 'text');
  const total = (some: Sighting[]) => some.reduce((sum, { count }) => sum + count, 0);
  if (!stray || total(rest) * 2 <= total(sightings) || /^0\d+$/.test(stray.example)) return undefined;
  const kind = allAre(rest, TIMES) ? 'date' : 'number';
  return `${stray.stage.file.name}: column ${stray.column} was read as text, because "${stray.example}" is not a ${kind}.`;
}

const ask = (asks: 'dateOrder' | 'decimalMark', { stage, column }: Sighting, value: string) =>
  new OpenQuestion({ asks, file: stage.file.name, column, value });

/** One program wrote the whole export, so a date in any column settles the order for all. */
function settleDateOrder(sightings: Sighting[], answers: TableAnswers): TableAnswers['dateOrder'] {
  if (answers.dateOrder) return answers.dateOrder;
  const dayFirst = sightings.find((sighting) => sighting.dayFirst);
  const monthFirst = sightings.find((sighting) => sighting.monthFirst);
  if (dayFirst && monthFirst) {
    throw new Refusal(
      `${dayFirst.stage.file.name} has the day first in "${dayFirst.dayFirst}", but ${monthFirst.stage.file.name} has the month first in "${monthFirst.monthFirst}". Write the dates one way, best as 2026-01-31.`,
    );
  }
  if (dayFirst || monthFirst) return dayFirst ? 'day-first' : 'month-first';
  const open = sightings.find((sighting) => sighting.eitherWay);
  if (open?.eitherWay) throw ask('dateOrder', open, open.eitherWay);
  return undefined;
}

/** `all` are the sightings in every number column, which settle the mark when the column's own do not. */
function settleDecimalMark(own: Sighting[], all: Sighting[], answers: TableAnswers) {
  if (answers.decimalMark) return answers.decimalMark;
  for (const sightings of [own, all]) {
    if (anyOf(sightings, 'point', 'groupedPoint', 'float')) return 'point';
    if (anyOf(sightings, 'comma', 'groupedComma')) return 'comma';
  }
  const open = own.find(
    ({ spelling, stage }) =>
      spelling === 'commaOrThousands' || (spelling === 'pointOrThousands' && stage.mayUseDecimalComma),
  );
  if (open) throw ask('decimalMark', open, open.example);
  return 'point';
}

export interface TypedColumn {
  type: string;
  sightings: Sighting[];
  /** Numbers or times that are kept as text, among which the word NULL is still no value. */
  hasNullWords?: boolean;
}

/** Settles what the spellings leave open, and returns how to rewrite a column's text so that it casts. */
export function planRespelling(columns: TypedColumn[], answers: TableAnswers) {
  const sightingsIn = (isKind: (type: string) => boolean) =>
    columns.filter(({ type }) => isKind(type)).flatMap(({ sightings }) => sightings);
  const order = settleDateOrder(sightingsIn(isTimeType), answers);
  return ({ type, sightings, hasNullWords }: TypedColumn, sql: string): string => {
    const value = bareValue(sql);
    if (hasNullWords) return `CASE WHEN ${value} IS NOT NULL THEN ${sql} END`;
    if (isTextType(type)) return sql;
    if (isTimeType(type)) {
      if (allAre(sightings, ['isoDate', 'isoTime'])) return value;
      // DuckDB would take 01-02-03 for a day in the year 1.
      return String.raw`regexp_replace(${isoText(value, order)}, '^\d{1,3}[-/ ]', '?\0')`;
    }
    if (!isNumberType(type) || allAre(sightings, ['whole'])) return value;
    const mark = settleDecimalMark(sightings, sightingsIn(isNumberType), answers);
    return mark === 'point' && allAre(sightings, PLAIN_NUMBERS) ? value : plainNumber(value, mark);
  };
}

export function whyNotCast(value: string, type: string): string {
  if (!isTimeType(type))
    return `is not a value of type ${type}. Correct it, or leave the field empty for NULL`;
  const remedy = 'Format the column as yyyy-mm-dd hh:mm:ss and save it again';
  if (/^\d{5}([.,]\d+)?$/.test(value)) return `is a spreadsheet's day number, not a date. ${remedy}`;
  if (/^\d\d:\d\d\.\d$/.test(value)) return `is what a spreadsheet left of a timestamp. ${remedy}`;
  if (/^\d\d?[-/. ]\w+[-/. ]\d\d\b/.test(value)) return `has a two-digit year. ${remedy}`;
  return 'is not a date or time. Write it as 2026-01-31 or 2026-01-31 18:30:00';
}
