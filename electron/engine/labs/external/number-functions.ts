// The functions that `arithmetic.ts` writes into a query. Each takes a DuckDB type or a scale first.

import { failing } from '../../scratch/failing.ts';
import type { Translation } from '../../snapshots/translate/constructs.ts';
import type { SyntaxNode } from '../../snapshots/translate/syntax-tree.ts';
import { callOf, constant } from './nodes.ts';

export type Division = 'divide' | 'div0' | 'div0null' | 'window_avg';

export const AS_TYPE = 'lab_as';

export const asType = (type: string, value: SyntaxNode): SyntaxNode =>
  callOf(AS_TYPE, constant('STRING', type), value);

/** Any value of a type. It is no constant, of which DuckDB would make a NULL without a type. */
export const standIn = (type: string): SyntaxNode => callOf('lab_any', constant('STRING', type));

/**
 * With a `scale`, the operands are fixed-point, and the numerator has that scale plus the denominator's. Their
 * digits then divide as whole numbers, which is exact.
 */
export const quotientOf = (kind: Division, scale: number | undefined, operands: SyntaxNode[]): SyntaxNode =>
  callOf(`lab_${kind}`, constant('STRING', String(scale ?? 'float')), ...operands);

const [N, D] = ['"lab pair"[1]', '"lab pair"[2]'];
const digits = (value: string) => `replace(${value}::VARCHAR, '.', '')::HUGEINT`;
const unsettled = (what: string, type: string) =>
  failing(`'Snowflake''s documentation does not settle ${what}'`, type);

function division(kind: Division): Translation {
  return ({ word = '' }) => {
    const isFloat = word === 'float';
    if (!isFloat && !/^[1-9]\d?$/.test(word)) return undefined;
    const type = isFloat ? 'DOUBLE' : 'HUGEINT';
    const cases = {
      divide: `WHEN ${N} IS NULL THEN NULL WHEN ${D} = 0 THEN ${failing("'Division by zero'", type)}`,
      div0: `WHEN ${D} = 0 AND ${N} IS NULL THEN ${unsettled('DIV0 of NULL by zero', type)} WHEN ${D} = 0 THEN 0`,
      div0null: `WHEN coalesce(${D}, 0) = 0 AND ${N} IS NULL THEN ${unsettled('DIV0NULL of NULL by zero or NULL', type)}
        WHEN coalesce(${D}, 0) = 0 THEN 0`,
      window_avg: `WHEN ${N} IS NULL THEN NULL WHEN ${N} < 0 AND ${N} % ${D} <> 0
        THEN ${unsettled('the last digit of a negative AVG over a window. Write SUM(…) OVER (…) / COUNT(…) OVER (…)', type)}`,
    }[kind];
    const rounded = `(abs(${N}) + abs(${D}) // 2) // abs(${D}) * sign(${N}) * sign(${D})`;
    const quotient = isFloat ? `${N} / ${D}` : kind === 'window_avg' ? `${N} // ${D}` : rounded;
    const operands = ['$2', '$3'].map((value) => (isFloat ? `${value}::DOUBLE` : digits(value)));
    // The lambda names each operand, so that nested divisions do not multiply the SQL.
    const result = `list_transform([[${operands}]], lambda "lab pair": CASE ${cases} ELSE ${quotient} END)[1]`;
    return isFloat ? result : `${result}::DECIMAL(38,0) * 0.${'1'.padStart(Number(word), '0')}`;
  };
}

const ofType =
  (write: (type: string) => string): Translation =>
  ({ word = '' }) =>
    /^([a-z_ ]+(\(\d+,\d+\))?|"null")$/.test(word) ? write(word) : undefined;

export const NUMBER_FUNCTIONS: Record<string, Translation> = {
  [AS_TYPE]: ofType((type) => `$2::${type}`),
  lab_any: ofType((type) => (type === '"null"' ? 'NULL' : `(SELECT NULL::${type})`)),
  lab_divide: division('divide'),
  lab_div0: division('div0'),
  lab_div0null: division('div0null'),
  lab_window_avg: division('window_avg'),
};
