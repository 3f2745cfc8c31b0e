// TRY_CAST, TO_NUMBER with a precision and a scale, and the text that a comparison converts. Each cast becomes a
// function that takes its type as text.

import { Refusal } from '../../../../shared/errors.ts';
import { tokensOf } from '../../../../shared/external-lab/tokens.ts';
import type { Translation } from '../../snapshots/translate/constructs.ts';
import type { SyntaxNode } from '../../snapshots/translate/syntax-tree.ts';
import type { Rule } from './arithmetic.ts';
import { Cursor, unsupported } from './cursor.ts';
import { callOf, comparedIn, constant, operandsOf, quotedNumber, recalled, withCompared } from './nodes.ts';
import { castTo, familyOf, NO_TYPE, readType } from './types.ts';

const typeIn = (word = '') => readType(new Cursor(tokensOf(word)));

export const CONVERSION_FUNCTIONS: Record<string, Translation> = {
  lab_cast: ({ word }) => castTo(typeIn(word), '$2'),
  lab_try_cast: ({ word }) => typeIn(word).attempt('$2'),
};

const typeText = (name: string, size: SyntaxNode[]) =>
  constant('STRING', size.length > 0 ? `${name}(${size.map(({ literal }) => literal?.text)})` : name);

const YEAR_LAST = /^\d\d?[-/]\w+[-/]\d{4}/;

const isYearLast = ({ literal }: SyntaxNode) => literal?.kind === 'STRING' && YEAR_LAST.test(literal.text);
const isFraction = (node: SyntaxNode) => quotedNumber(node)?.literal?.kind === 'NUMERIC';

/** DuckDB would round '7.004' to the scale of the number beside it, and reads a date only in ISO form. */
const withComparedTexts: Rule = async (node, { typeOf }) => {
  const operands = node.arguments ? operandsOf(node) : comparedIn(node);
  const other = operands.find(({ literal }) => !literal);
  if (!other || !operands.some((one) => isFraction(one) || isYearLast(one))) return undefined;
  const type = familyOf(await typeOf(other));
  const read = (one: SyntaxNode) => {
    if (type === 'NUMBER') return quotedNumber(one) ?? one;
    const isMoment = ['DATE', 'TIMESTAMP'].includes(type) && isYearLast(one);
    return isMoment ? callOf('lab_cast', typeText(type, []), one) : one;
  };
  return node.function_name
    ? recalled(node, node.function_name, operands.map(read))
    : withCompared(node, read);
};

export const withConversions: Rule = async (node, typing) => {
  const { typeOf } = typing;
  if (/^compare_/i.test(node.function_name ?? node.type ?? '')) return withComparedTexts(node, typing);
  if (node.try_cast && node.child) {
    if (typing.isVariant(node.child))
      throw new Refusal(
        'TRY_CAST takes only text, and a field of VALUE is a VARIANT. Write value:c1::varchar.',
      );
    if (!['VARCHAR', NO_TYPE].includes(await typeOf(node.child)))
      throw new Refusal('TRY_CAST takes only text.');
    return callOf(
      'lab_try_cast',
      typeText(node.type_expr?.type_name ?? '', node.type_expr?.children ?? []),
      node.child,
    );
  }
  const [name, attempt = ''] =
    /^(try_)?to_(?:number|decimal|numeric)$/.exec(node.function_name?.toLowerCase() ?? '') ?? [];
  const [value, ...size] = operandsOf(node);
  if (!name || !value) return undefined;
  if (size.some(({ literal }) => literal?.kind !== 'INTEGER'))
    throw unsupported(`${name.toUpperCase()}() with a format`);
  return callOf(`lab_${attempt}cast`, typeText('number', size), value);
};
