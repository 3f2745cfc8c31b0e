// What the lab adds to the Snowflake constructs of seed replays. An entry belongs here only with a test.

import { failing } from '../../scratch/failing.ts';
import {
  type Call,
  type Dialect,
  each,
  snowflake,
  type Translation,
  withCount,
} from '../../snapshots/translate/constructs.ts';
import { CONVERSION_FUNCTIONS } from './conversions.ts';
import { FIELD } from './nodes.ts';
import { NUMBER_FUNCTIONS } from './number-functions.ts';
import { castTo, type LabType, TYPES } from './types.ts';

const typed = (name: string) => TYPES[name]?.('') as LabType;

const DATE_FORMATS = {
  'YYYY-MM-DD': '%Y-%m-%d',
  'YYYY/MM/DD': '%Y/%m/%d',
  YYYYMMDD: '%Y%m%d',
  'DD/MM/YYYY': '%d/%m/%Y',
  'MM/DD/YYYY': '%m/%d/%Y',
  'DD.MM.YYYY': '%d.%m.%Y',
};

const FORMATTED_DATE: LabType = {
  ...typed('date'),
  attempt: (value) => `CASE upper($2)
    ${Object.entries(DATE_FORMATS)
      .map(([name, format]) => `WHEN '${name}' THEN try_strptime(${value}, '${format}')::DATE`)
      .join(' ')}
    ELSE ${failing("'The lab does not simulate the date format ' || $2", 'DATE')} END`,
};

function conversions(names: string, type: LabType, formatted?: LabType): Record<string, Translation> {
  const forms = (write: (type: LabType) => string) =>
    withCount([1, write(type)], ...(formatted ? [[2, write(formatted)] as [number, string]] : []));
  return Object.fromEntries(
    names.split(' ').flatMap((name) => [
      [`to_${name}`, forms((one) => castTo(one, '$1'))],
      [`try_to_${name}`, forms((one) => one.attempt('$1'))],
    ]),
  );
}

/** Position 0 counts as 1, and a negative length gives nothing. */
const START = 'CASE $2 WHEN 0 THEN 1 ELSE $2::BIGINT END';
const substring = withCount(
  [2, `substring(text($1), ${START})`],
  [3, `substring(text($1), ${START}, ($3 * ($3 > 0)::INT)::BIGINT)`],
);

const remainder = withCount([
  2,
  `$1 % CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN ${failing("'Division by zero'", 'INTEGER')} ELSE nullif($2, 0) END`,
]);

/** DuckDB rounds a text to the type of the number beside it, and would find '1.4' equal to 1. */
const notByRounding = (other: string) => `coalesce((typeof($1) = 'VARCHAR') = (typeof(${other}) = 'VARCHAR')
  OR TRY_CAST($1 AS DOUBLE) = TRY_CAST(${other} AS DOUBLE), true)`;
const isAmong = ({ count }: Call) =>
  each(count, (other) => `($1 = ${other} AND ${notByRounding(other)})`, 2).join(' OR ');
const isNotAmong = (call: Call) => `NOT (${isAmong(call)})`;
const SAME = `($1 IS NOT DISTINCT FROM $2 AND ${notByRounding('$2')})`;

/** By the type of DuckDB's node, whose name each takes as a function. */
export const EQUALITIES: Record<string, Translation> = {
  compare_equal: isAmong,
  compare_in: isAmong,
  compare_notequal: isNotAmong,
  compare_not_in: isNotAmong,
  compare_not_distinct_from: () => SAME,
  compare_distinct_from: () => `NOT ${SAME}`,
};

export const LAB_DIALECT: Dialect = {
  text: snowflake.text,
  functions: {
    ...snowflake.functions,
    ...CONVERSION_FUNCTIONS,
    ...conversions('date', typed('date'), FORMATTED_DATE),
    ...conversions('timestamp timestamp_ntz', typed('timestamp')),
    ...conversions('boolean', typed('boolean')),
    ...conversions('double', typed('double')),
    ...EQUALITIES,
    ...NUMBER_FUNCTIONS,
    '%': remainder,
    mod: remainder,
    nullif: withCount([2, `CASE WHEN $1 = $2 AND ${notByRounding('$2')} THEN NULL ELSE $1 END`]),
    substr: substring,
    substring,
    contains: withCount([2, 'contains(text($1), $2)']),
    startswith: withCount([2, 'starts_with(text($1), $2)']),
    endswith: withCount([2, 'ends_with(text($1), $2)']),
    // A CSV field is a string or absent, and never JSON's null.
    is_null_value: withCount([1, 'CASE WHEN $1 IS NOT NULL THEN false END']),
    [FIELD]: withCount([2, 'json_extract_string($1, $2)']),
  },
  casts: Object.fromEntries(
    Object.entries(TYPES).map(([name, typeOf]) => [
      name,
      (size: string) => {
        const type = typeOf(size);
        if (type?.duck !== 'VARCHAR') return type && castTo(type, '$1');
        return size ? castTo(type, 'text($1)') : 'text($1)';
      },
    ]),
  ),
};
