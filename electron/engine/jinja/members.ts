import { refuse } from './errors.ts';
import { dictMethods, listMethods, textMethods } from './methods.ts';
import { repr, str } from './text.ts';
import { Dict, isNumber, itemsOf, orElse, own, Thing, typeOf, Undefined, type Value } from './values.ts';

/** Python has these too. Any other name is really undefined. */
const NOT_RUN: Record<string, RegExp> = {
  str: /^(casefold|encode|expandtabs|format_map|is(ascii|decimal|identifier|printable|title)|maketrans|rindex|swapcase|translate)$/,
  dict: /^(fromkeys|popitem)$/,
};

/** Python's `getattr`. */
export function attributeOf(value: Value, name: string): Value | undefined {
  if (value instanceof Thing) {
    const { members = {}, lookUp, next } = value.traits;
    if (Object.hasOwn(members, name)) return members[name];
    return lookUp ? lookUp(name) : next ? undefined : refuse(`${value.type}.${name}`);
  }
  const isOfNumbers =
    isNumber(value) && /^(real|imag|numerator|denominator|is_integer|bit_\w+|hex|to_bytes)$/.test(name);
  if (
    isOfNumbers ||
    NOT_RUN[typeOf(value)]?.test(name) ||
    /^__\w+__$/.test(name) ||
    typeof value === 'function'
  )
    refuse(`${typeOf(value)}.${name}`);
  if (typeof value === 'string') return own(textMethods(value), name);
  if (Array.isArray(value)) return own(listMethods(value), name);
  return value instanceof Dict ? own(dictMethods(value), name) : undefined;
}

/** Python's `value[key]`. */
export function entryOf(value: Value, key: Value): Value | undefined {
  if (value instanceof Dict)
    return typeOf(key) === 'list' || key instanceof Dict ? undefined : value.get(key);
  if (value instanceof Thing) {
    const { item, next } = value.traits;
    return item || next || typeof key === 'string' ? item?.(key) : refuse(`an item of a ${value.type}`);
  }
  const isIndex = typeof key === 'bigint' || typeof key === 'boolean';
  return isIndex && (typeof value === 'string' || Array.isArray(value))
    ? itemsOf(value).at(Number(key))
    : undefined;
}

function missing(value: Value, key: Value, isLenient: boolean): Undefined {
  if (isLenient) return new Undefined(str(key), true);
  const kind = value === null ? 'None' : `${typeOf(value)} object`;
  const message =
    typeof key === 'string'
      ? `'${kind}' has no attribute ${repr(key)}`
      : `${kind} has no element ${repr(key)}`;
  return new Undefined(str(key), false, message);
}

/** `value.name` tries the attribute first. */
export function memberOf(value: Value, name: string, isLenient = false): Value {
  if (value instanceof Undefined)
    return !value.isLenient ? value.fail() : name === 'name' ? value.name : new Undefined(name, true);
  const found = attributeOf(value, name);
  return found === undefined ? orElse(entryOf(value, name), missing(value, name, isLenient)) : found;
}

/** `value[key]` tries the item first. */
export function itemOf(value: Value, key: Value, isLenient = false): Value {
  if (value instanceof Undefined) return value.isLenient ? value : value.fail();
  const found = entryOf(value, key);
  if (found !== undefined) return found;
  return orElse(
    typeof key === 'string' ? attributeOf(value, key) : undefined,
    missing(value, key, isLenient),
  );
}
