import { fail, refuse } from './errors.ts';
import { percentFormat, str } from './text.ts';
import {
  asInteger,
  checkLength,
  Dict,
  isNumber,
  itemsOf,
  Thing,
  Tuple,
  tuple,
  typeOf,
  Undefined,
  type Value,
  wrongType,
} from './values.ts';

const WIDEST_INTEGER = 10n ** 1000n;

/** A Decimal compares with numbers, and a date only with its own kind. */
function comparable(value: Value, other: Value): Value {
  if (!(value instanceof Thing) || value.traits.key === undefined) return value;
  const { key } = value.traits;
  // Python tells Decimal('0.1') from the float 0.1.
  if (typeof other === 'number' && key === other && (other * 1024) % 1)
    refuse('comparing a Decimal with a float that is so near it');
  return isNumber(key) || typeOf(other) === value.type ? key : value;
}

export function equal(left: Value, right: Value): boolean {
  const [a, b] = [comparable(left, right), comparable(right, left)];
  if (isNumber(a) && isNumber(b)) return a <= b && a >= b;
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return (
      typeOf(a) === typeOf(b) && a.length === b.length && a.every((item, at) => equal(item, b[at] ?? null))
    );
  if (a instanceof Dict && b instanceof Dict)
    return (
      a.size === b.size &&
      a.pairs().every(([key, item]) => b.get(key) !== undefined && equal(item, b.get(key) ?? null))
    );
  for (const side of [a, b])
    if (side instanceof Thing && side.traits.key === undefined && a !== null && b !== null)
      refuse(`comparing a ${side.type}`);
  return a instanceof Undefined && b instanceof Undefined;
}

export function order(left: Value, right: Value, operator = '<'): number {
  const [a, b] = [comparable(left, right), comparable(right, left)];
  if (isNumber(a) && isNumber(b)) return a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN;
  // UTF-8 sorts by code point, as Python does.
  if (typeof a === 'string' && typeof b === 'string') return Buffer.compare(Buffer.from(a), Buffer.from(b));
  if (Array.isArray(a) && Array.isArray(b) && typeOf(a) === typeOf(b)) {
    const at = a.findIndex((item, index) => index < b.length && !equal(item, b[index] ?? null));
    return at < 0 ? a.length - b.length : order(a[at] ?? null, b[at] ?? null, operator);
  }
  for (const side of [a, b]) if (side instanceof Undefined) side.fail();
  return wrongType(
    `'${operator}' not supported between instances of '${typeOf(a)}' and '${typeOf(b)}'`,
    a,
    b,
  );
}

function contains(whole: Value, part: Value): boolean {
  if (whole instanceof Dict) return whole.get(part) !== undefined;
  if (whole === null || isNumber(whole)) fail(`argument of type '${typeOf(whole)}' is not iterable`);
  if (whole instanceof Thing && whole.traits.next) {
    // A generator keeps what comes after the match.
    for (let item = whole.traits.next(); item !== undefined; item = whole.traits.next())
      if (equal(item, part)) return true;
    return false;
  }
  if (typeof whole !== 'string') return itemsOf(whole).some((item) => equal(item, part));
  if (typeof part === 'string') return whole.includes(part);
  return wrongType(`'in <string>' requires string as left operand, not ${typeOf(part)}`, part);
}

export function compare(operator: string, a: Value, b: Value): boolean {
  if (operator === '==' || operator === '!=') return equal(a, b) === (operator === '==');
  if (operator.endsWith('in')) return contains(b, a) === (operator === 'in');
  const sign = order(a, b, operator);
  return (operator.endsWith('=') && sign === 0) || (operator.startsWith('<') ? sign < 0 : sign > 0);
}

function withIntegers(operator: string, a: bigint, b: bigint): bigint {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '**') return b > 4000n ? refuse('so high a power') : a ** b;
  const remainder = ((a % b) + b) % b;
  return operator === '%' ? remainder : (a - remainder) / b;
}

function withFloats(operator: string, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '/') return a / b;
  if (operator === '**')
    return Number.isFinite(a ** b) ? a ** b : refuse('a power that is not a real number');
  const remainder = a % b && a % b < 0 !== b < 0 ? (a % b) + b : a % b || Math.sign(b) * 0;
  return operator === '%' ? remainder : Math.round((a - remainder) / b);
}

function repeated(items: string | Value[], count: number): Value {
  const times = items.length > 0 ? Math.max(0, count) : 0;
  checkLength(items.length * times, typeof items === 'string');
  if (typeof items === 'string') return items.repeat(times);
  return likeOf(
    items,
    Array.from({ length: times * items.length }, (_, at) => items[at % items.length] ?? null),
  );
}

const likeOf = (model: Value[], items: Value[]) => (model instanceof Tuple ? tuple(items) : items);
const isSequence = (value: Value) => typeof value === 'string' || Array.isArray(value);

export function calculate(operator: string, a: Value, b: Value): Value {
  if (operator === '~') return str(a) + str(b);
  if (operator === '%' && typeof a === 'string') return percentFormat(a, b);
  if (isNumber(a) && isNumber(b)) {
    if (/[/%]/.test(operator) && !Number(b)) fail('division by zero');
    if (
      typeof a === 'number' ||
      typeof b === 'number' ||
      operator === '/' ||
      (operator === '**' && Number(b) < 0)
    )
      return withFloats(operator, Number(a), Number(b));
    const result = withIntegers(operator, BigInt(a), BigInt(b));
    return result > WIDEST_INTEGER || -result > WIDEST_INTEGER
      ? refuse('a number of over 1,000 digits')
      : result;
  }
  for (const side of [a, b]) if (side instanceof Undefined) side.fail();
  const own = a instanceof Thing ? a.traits.calculate?.(operator, b) : undefined;
  if (own !== undefined) return own;
  if (operator === '*' && isSequence(a)) return repeated(a, asInteger(b));
  if (operator === '*' && isSequence(b)) return repeated(b, asInteger(a));
  if (operator === '+' && isSequence(a)) {
    if (typeOf(a) !== typeOf(b))
      wrongType(`can only concatenate ${typeOf(a)} (not "${typeOf(b)}") to ${typeOf(a)}`, b);
    return typeof a === 'string' ? a + b : likeOf(a, [...a, ...itemsOf(b)]);
  }
  return wrongType(`unsupported operand type(s) for ${operator}: '${typeOf(a)}' and '${typeOf(b)}'`, a, b);
}

export function sliced(value: Value, [from = null, to = null, by = null]: Value[]): Value {
  if (value instanceof Undefined) return value.isLenient ? value : value.fail();
  if (value instanceof Thing && value.traits.isSequence) return sliced(tuple(itemsOf(value)), [from, to, by]);
  if (!isSequence(value)) return refuse(`a slice of a ${typeOf(value)}`);
  const items = itemsOf(value);
  const step = by === null ? 1 : asInteger(by) || fail('slice step cannot be zero');
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const bound = (given: Value, otherwise: number) => {
    if (given === null) return otherwise;
    const at = asInteger(given);
    return Math.min(highest, Math.max(lowest, at < 0 ? at + items.length : at));
  };
  const end = bound(to, step > 0 ? highest : lowest);
  const taken = [];
  for (let at = bound(from, step > 0 ? lowest : highest); (end - at) * step > 0; at += step)
    taken.push(items[at] ?? null);
  return typeof value === 'string' ? taken.join('') : likeOf(value, taken);
}
