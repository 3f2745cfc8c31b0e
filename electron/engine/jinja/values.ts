// Python's values. An int is a bigint and a float is a number, so the two never mix by accident.

import { fail, refuse } from './errors.ts';

export type Value = null | boolean | bigint | number | string | Value[] | Dict | Undefined | Thing | Callable;
export type Named = Map<string, Value>;
export type Callable = (given: Value[], named: Named) => Value | Promise<Value>;

const LONGEST_TEXT = 5_000_000;
const LONGEST_LIST = 200_000;

export class Tuple extends Array<Value> {
  static override get [Symbol.species]() {
    return Array;
  }
}

export const tuple = (items: Iterable<Value>): Value[] => Tuple.from(items);

export class Undefined {
  constructor(
    readonly name: string,
    /** While dbt parses a model, what is undefined can be called and looked into. */
    readonly isLenient = false,
    readonly message = `'${name}' is undefined`,
  ) {}

  fail(): never {
    return fail(this.message);
  }
}

interface Traits {
  members?: Record<string, Value>;
  /** For members that are not in `members`. Without it, asking for one is refused. */
  lookUp?(name: string): Value | undefined;
  /** Work that must be done before a member is read. */
  prepare?(name: string): Promise<void>;
  text?: string;
  repr?: string;
  items?(): Value[];
  /** Only a generator has this. It has no length, is always true, and gives its items once. */
  next?(): Value | undefined;
  item?(key: Value): Value | undefined;
  /** The dictionary whose keys, values or items it shows. */
  viewOf?: Dict;
  /** A slice of it is a tuple. */
  isSequence?: boolean;
  call?: Callable;
  /** `this + other` and the like, where that is known. */
  calculate?(operator: string, other: Value): Value | undefined;
  /** What it is compared by. */
  key?: Value;
}

/** Any other Python object. What its traits do not cover is refused, never guessed. */
export class Thing {
  constructor(
    readonly type: string,
    readonly traits: Traits,
  ) {}
}

export function generator(items: Value[]): Thing {
  const rest = items.values();
  return new Thing('generator', { items: () => [...rest], next: () => rest.next().value });
}

export function hashOf(key: Value): string {
  if (typeof key === 'string') return `s${key}`;
  if (key === null) return 'None';
  if (key instanceof Undefined) return 'Undefined';
  if (isNumber(key)) return String(Number.isInteger(Number(key)) ? BigInt(key) : key);
  if (key instanceof Tuple) return JSON.stringify(key.map(hashOf));
  if (key instanceof Thing && key.traits.key !== undefined)
    return (isNumber(key.traits.key) ? '' : key.type) + hashOf(key.traits.key);
  return key instanceof Thing ? refuse(`a ${key.type} as a key`) : fail(`unhashable type: '${typeOf(key)}'`);
}

export class Dict {
  readonly #pairs = new Map<string, [Value, Value]>();

  constructor(pairs: Iterable<readonly [Value, Value]> = []) {
    for (const [key, value] of pairs) this.set(key, value);
  }

  get size(): number {
    return this.#pairs.size;
  }

  get(key: Value): Value | undefined {
    return this.#pairs.get(hashOf(key))?.[1];
  }

  set(key: Value, value: Value): void {
    const hash = hashOf(key);
    this.#pairs.set(hash, [this.#pairs.get(hash)?.[0] ?? key, value]);
  }

  delete(key: Value): void {
    this.#pairs.delete(hashOf(key));
  }

  pairs(): [Value, Value][] {
    return [...this.#pairs.values()];
  }
}

export const dictOf = (members: Record<string, Value>): Dict => new Dict(Object.entries(members));

/** Unlike `??`, this keeps None. */
export const orElse = (value: Value | undefined, otherwise: Value): Value =>
  value === undefined ? otherwise : value;

export const own = <Item>(table: Record<string, Item>, name: string): Item | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export const isNumber = (value: Value): value is bigint | number | boolean =>
  typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';

const TYPES: Record<string, string> = { boolean: 'bool', bigint: 'int', number: 'float', string: 'str' };

export function typeOf(value: Value): string {
  if (value instanceof Thing) return value.type;
  if (Array.isArray(value)) return value instanceof Tuple ? 'tuple' : 'list';
  if (value instanceof Dict) return 'dict';
  if (value instanceof Undefined) return 'Undefined';
  return value === null ? 'NoneType' : (TYPES[typeof value] ?? 'function');
}

/** Python's own error, unless one of the values is of a kind whose abilities are not all known here. */
export function wrongType(message: string, ...values: Value[]): never {
  const thing = values.find((value) => value instanceof Thing && !value.traits.next);
  return thing ? refuse(`this use of a ${typeOf(thing)}`) : fail(message);
}

export function isTrue(value: Value): boolean {
  if (value instanceof Thing) {
    const { items, next, key = null } = value.traits;
    return isNumber(key) ? isTrue(key) : !items || Boolean(next) || items().length > 0;
  }
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Dict) return value.size > 0;
  return !(value instanceof Undefined) && (Boolean(value) || Number.isNaN(value));
}

export function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return [...value];
  if (value instanceof Dict) return value.pairs().map(([key]) => key);
  if (value instanceof Undefined) return [];
  if (value instanceof Thing && value.traits.items) return value.traits.items();
  return wrongType(`'${typeOf(value)}' object is not iterable`, value);
}

export function lengthOf(value: Value): number {
  if (value instanceof Dict) return value.size;
  const hasNone = value === null || isNumber(value) || (value instanceof Thing && value.traits.next);
  return hasNone ? fail(`object of type '${typeOf(value)}' has no len()`) : itemsOf(value).length;
}

export const asText = (value: Value): string =>
  typeof value === 'string' ? value : wrongType(`must be str, not ${typeOf(value)}`, value);

export const asInteger = (value: Value): number =>
  typeof value === 'bigint' || typeof value === 'boolean'
    ? Number(value)
    : wrongType(`'${typeOf(value)}' object cannot be interpreted as an integer`, value);

export function checkLength(length: number, isText: boolean): void {
  const most = isText ? LONGEST_TEXT : LONGEST_LIST;
  if (length > most) refuse(`a ${isText ? 'text' : 'list'} longer than ${most.toLocaleString('en-US')}`);
}

/**
 * A function with Python's ways of passing arguments. In a signature such as `find sub start? end! /`, `?` marks
 * an optional argument, `!` one that is refused, and `/` a function that takes no argument by name.
 */
export function define(signature: string, run: (...values: Value[]) => Value | Promise<Value>): Callable {
  const [name, ...parameters] = signature.replace(' /', '').split(' ');
  return (given, named) => {
    if (named.size > 0 && signature.endsWith('/')) fail(`${name}() takes no keyword arguments`);
    if (given.length > parameters.length)
      fail(`${name}() takes at most ${parameters.length} arguments (${given.length} given)`);
    const rest = new Map(named);
    const values = parameters.map((parameter, at) => {
      const key = parameter.replace(/[?!]/, '');
      if (parameter.endsWith('!') && (at < given.length || named.has(key)))
        refuse(`${name}() with the argument ${key}`);
      if (at < given.length) return given[at];
      if (!rest.delete(key) && key === parameter) fail(`${name}() missing a required argument: '${key}'`);
      return named.get(key);
    });
    for (const key of rest.keys()) fail(`${name}() got an unexpected keyword argument '${key}'`);
    // An argument that was left out is `undefined`, which `run` replaces with its default.
    return run(...(values as Value[]));
  };
}

/** Functions by name, from their signatures. */
export const defineAll = (table: Record<string, Parameters<typeof define>[1]>): Record<string, Callable> =>
  Object.fromEntries(
    Object.entries(table).map(([signature, run]) => [signature.split(' ')[0], define(signature, run)]),
  );
