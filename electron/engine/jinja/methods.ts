// The methods of Python's str, list and dict.

import { fail, refuse } from './errors.ts';
import { equal, order, sliced } from './operators.ts';
import { braceFormat, joinAll, padded, repr } from './text.ts';
import {
  asInteger,
  asText,
  type Callable,
  checkLength,
  Dict,
  defineAll,
  isTrue,
  itemsOf,
  type Named,
  orElse,
  Thing,
  Tuple,
  tuple,
  type Value,
} from './values.ts';

const SPACE =
  '\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';
const WORD = new RegExp(`[^${SPACE}]+`, 'g');
const LINE_END = new RegExp(`\r\n|[${'\n\v\f\r\x1c-\x1e\x85\u2028\u2029'}]`);

export function stripped(text: string, characters: Value = null, sides = 'lr'): string {
  const unwanted = new Set(characters === null ? SPACE : asText(characters));
  const letters = [...text];
  const isKept = (letter: string) => !unwanted.has(letter);
  if (!letters.some(isKept)) return '';
  const end = sides.includes('r') ? letters.findLastIndex(isKept) + 1 : undefined;
  return letters.slice(sides.includes('l') ? letters.findIndex(isKept) : 0, end).join('');
}

export const capitalized = (text: string): string =>
  text.toLowerCase().replace(/^./su, (first) => first.toUpperCase());

export function linesOf(text: string): string[] {
  const lines = text.split(LINE_END);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

function split(text: string, separator: Value, most: number): string[] {
  if (separator === null) {
    const words = [...text.matchAll(WORD)];
    const kept = most < 0 ? words : words.slice(0, most + 1);
    return kept.map((word, at) => (at === most ? text.slice(word.index) : word[0]));
  }
  const between = asText(separator) || fail('empty separator');
  const parts = text.split(between);
  return most < 0 || most >= parts.length
    ? parts
    : [...parts.slice(0, most), parts.slice(most).join(between)];
}

export function replaced(text: string, old: string, fresh: string, most: number): string {
  const parts = old ? text.split(old) : ['', ...text, ''];
  const count = most < 0 ? parts.length : most;
  return joinAll(
    [...parts.entries()],
    ([at, part]) => (at === 0 ? '' : at <= count ? fresh : old) + part,
    '',
  );
}

// Python puts the odd space on the left when the width is odd.
export const centered = (text: string, width: number, fill = ' '): string =>
  padded(
    width % 2 && [...text].length % 2 === 0 && [...text].length < width ? fill + text : text,
    width,
    '^',
    fill,
  );

export function textMethods(text: string): Record<string, Callable> {
  const backwards = (value: Value) => (value === null ? null : [...asText(value)].reverse().join(''));
  const any = (ends: Value, test: (end: string) => boolean) =>
    (ends instanceof Tuple ? ends : [ends]).map(asText).some(test);
  const find = (part: Value, start: Value, method: 'indexOf' | 'lastIndexOf') => {
    const rest = asText(sliced(text, [start]));
    const at = rest[method](asText(part));
    return BigInt(at < 0 ? at : [...text].length - [...rest.slice(at)].length);
  };
  const around = (part: Value, at: number, otherwise: string[]) =>
    tuple(at < 0 ? otherwise : [text.slice(0, at), part, text.slice(at + asText(part).length)]);
  return {
    format: (given, named) => braceFormat(text, given, named),
    ...defineAll({
      lower: () => text.toLowerCase(),
      upper: () => text.toUpperCase(),
      capitalize: () => capitalized(text),
      title: () => text.replace(/\p{Cased}+/gu, capitalized),
      'strip chars? /': (characters) => stripped(text, characters),
      'lstrip chars? /': (characters) => stripped(text, characters, 'l'),
      'rstrip chars? /': (characters) => stripped(text, characters, 'r'),
      'split sep? maxsplit?': (separator = null, most = -1n) => split(text, separator, asInteger(most)),
      'rsplit sep? maxsplit?': (separator = null, most = -1n) =>
        split(backwards(text) ?? '', backwards(separator), asInteger(most))
          .map(backwards)
          .reverse(),
      'splitlines keepends!': () => linesOf(text),
      'partition sep': (part) => around(part, text.indexOf(asText(part)), [text, '', '']),
      'rpartition sep': (part) => around(part, text.lastIndexOf(asText(part)), ['', '', text]),
      'join iterable': (items) => joinAll(itemsOf(items), asText, text),
      'replace old new count?': (old, fresh, most = -1n) =>
        replaced(text, asText(old), asText(fresh), asInteger(most)),
      'startswith prefix start! end! /': (ends) => any(ends, (end) => text.startsWith(end)),
      'endswith suffix start! end! /': (ends) => any(ends, (end) => text.endsWith(end)),
      'removeprefix prefix': (end) => (text.startsWith(asText(end)) ? text.slice(asText(end).length) : text),
      'removesuffix suffix': (end) =>
        text.endsWith(asText(end)) ? text.slice(0, text.length - asText(end).length) : text,
      'find sub start? end! /': (part, start = null) => find(part, start, 'indexOf'),
      'rfind sub start? end! /': (part, start = null) => find(part, start, 'lastIndexOf'),
      'index sub start? end! /': (part, start = null) => {
        const at = find(part, start, 'indexOf');
        return at < 0 ? fail('substring not found') : at;
      },
      'count sub start! end! /': (part) =>
        BigInt(part === '' ? [...text].length + 1 : text.split(asText(part)).length - 1),
      'zfill width': (width) => padded(text, asInteger(width), '=', '0'),
      'ljust width fillchar?': (width, fill = ' ') => padded(text, asInteger(width), '<', asText(fill)),
      'rjust width fillchar?': (width, fill = ' ') => padded(text, asInteger(width), '>', asText(fill)),
      'center width fillchar?': (width, fill = ' ') => centered(text, asInteger(width), asText(fill)),
      isdigit: () => (/\p{No}/u.test(text) ? refuse('isdigit() on such digits') : /^\p{Nd}+$/u.test(text)),
      isnumeric: () => /^\p{N}+$/u.test(text),
      isalpha: () => /^\p{L}+$/u.test(text),
      isalnum: () => /^[\p{L}\p{N}]+$/u.test(text),
      isspace: () => text !== '' && stripped(text) === '',
      islower: () => text === text.toLowerCase() && text !== text.toUpperCase(),
      isupper: () => text === text.toUpperCase() && text !== text.toLowerCase(),
    }),
  };
}

/** In Python these give None, which is why `{{ list.append(x) }}` prints it. */
const changing =
  (change: (...values: Value[]) => unknown) =>
  (...values: Value[]) => {
    change(...values);
    return null;
  };

export function listMethods(list: Value[]): Record<string, Callable> {
  const placeOf = (value: Value) => {
    const at = list.findIndex((item) => equal(item, value));
    return at < 0 ? fail(`${repr(value)} is not in list`) : at;
  };
  const reading = defineAll({
    'index value start! stop! /': (value) => BigInt(placeOf(value)),
    'count value': (value) => BigInt(list.filter((item) => equal(item, value)).length),
  });
  if (list instanceof Tuple) return reading;
  return {
    ...reading,
    ...defineAll({
      'append object': changing((item) => list.push(item)),
      'extend iterable': changing((more) => {
        for (const item of [...itemsOf(more)]) checkLength(list.push(item), false);
      }),
      'insert index object': changing((at, item) => list.splice(asInteger(at), 0, item)),
      'remove value': changing((value) => list.splice(placeOf(value), 1)),
      reverse: changing(() => list.reverse()),
      'sort reverse? key!': changing((isReversed = false) =>
        list.sort((a, b) => (isTrue(isReversed) ? order(b, a) : order(a, b))),
      ),
      clear: changing(() => list.splice(0)),
      copy: () => [...list],
      'pop index? /': (index = -1n) =>
        list.at(asInteger(index)) === undefined
          ? fail(list.length > 0 ? 'pop index out of range' : 'pop from empty list')
          : (list.splice(asInteger(index), 1)[0] ?? null),
    }),
  };
}

export function update(dict: Dict, [from = []]: Value[], named: Named): Dict {
  for (const pair of [...(from instanceof Dict ? from.pairs() : itemsOf(from).map(itemsOf)), ...named]) {
    const [key = null, value = null] =
      pair.length === 2 ? pair : fail('each item of a dictionary update must be a pair');
    dict.set(key, value);
  }
  return dict;
}

export function dictMethods(dict: Dict): Record<string, Callable> {
  const view = (name: string, pick: (pair: [Value, Value]) => Value) => () => {
    const items = () => dict.pairs().map(pick);
    return new Thing(`dict_${name}`, {
      items,
      item: () => undefined,
      viewOf: dict,
      get repr() {
        return `dict_${name}(${repr(items())})`;
      },
    });
  };
  return {
    update: (given, named) => update(dict, given, named) && null,
    ...defineAll({
      keys: view('keys', ([key]) => key),
      values: view('values', ([, value]) => value),
      items: view('items', tuple),
      'get key default? /': (key, otherwise = null) => orElse(dict.get(key), otherwise),
      'setdefault key default? /': (key, otherwise = null) => {
        const value = orElse(dict.get(key), otherwise);
        dict.set(key, value);
        return value;
      },
      'pop key default? /': (key, otherwise) => {
        const value = orElse(dict.get(key), otherwise);
        dict.delete(key);
        return value === undefined ? fail(repr(key)) : value;
      },
      copy: () => new Dict(dict.pairs()),
      clear: changing(() => itemsOf(dict).map((key) => dict.delete(key))),
    }),
  };
}
