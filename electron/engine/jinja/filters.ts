// Jinja's filters, and those that dbt adds.

import { fail, refuse } from './errors.ts';
import { attributeOf, entryOf, itemOf } from './members.ts';
import { capitalized, centered, linesOf, replaced, stripped } from './methods.ts';
import { calculate, equal, order, sliced } from './operators.ts';
import { testNamed } from './tests.ts';
import { fixed, joinAll, percentFormat, str, toJson } from './text.ts';
import {
  asInteger,
  asText,
  type Callable,
  Dict,
  defineAll,
  generator,
  hashOf,
  isNumber,
  isTrue,
  itemsOf,
  lengthOf,
  orElse,
  own,
  Thing,
  tuple,
  typeOf,
  Undefined,
  type Value,
} from './values.ts';

const NOT_RUN =
  /^(e|escape|filesizeformat|forceescape|pprint|random|safe|slice|striptags|urlencode|urlize|wordwrap|xmlattr)$/;

/** Follows an attribute such as `config.tags.0`. */
function reach(item: Value, path: Value, otherwise: Value = null): Value {
  if (path === null) return item;
  const keys =
    typeof path === 'string' ? path.split('.').map((key) => (/^\d+$/.test(key) ? BigInt(key) : key)) : [path];
  return keys.reduce((value: Value, key) => {
    const found = itemOf(value, key);
    return found instanceof Undefined && otherwise !== null ? otherwise : found;
  }, item);
}

const keyBy = (path: Value, keepsCase: Value) => (item: Value) => {
  const key = reach(item, path);
  return typeof key === 'string' && !isTrue(keepsCase) ? key.toLowerCase() : key;
};

const sortedBy = (items: Value[], key: (item: Value) => Value, isReversed: Value = false) =>
  items.toSorted((a, b) => (isTrue(isReversed) ? order(key(b), key(a)) : order(key(a), key(b))));

const nothing = (message: string) => new Undefined('', false, `${message}, sequence was empty.`);

const extreme =
  (sign: number) =>
  (value: Value, keepsCase: Value = false, path: Value = null) =>
    orElse(sortedBy(itemsOf(value), keyBy(path, keepsCase), sign > 0)[0], nothing('No aggregated item'));

function floatOf(value: Value): number | undefined {
  if (value instanceof Undefined) value.fail();
  const plain = /^(Decimal|Markup)$/.test(typeOf(value)) ? str(value) : value;
  if (isNumber(plain)) return Number(plain);
  const text = typeof plain === 'string' ? stripped(plain).replace(/(?<=\d)_(?=\d)/g, '') : '';
  if (/^[-+]?(inf|infinity|nan)$/i.test(text)) refuse(`the number ${text}`);
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

function integerOf(value: Value, otherwise: Value = 0n, base: Value = 10n): Value {
  if (base !== 10n) refuse('the int filter with a base');
  if (typeof value === 'bigint' || (typeof value === 'string' && /^[-+]?\d+$/.test(value.trim())))
    return BigInt(value);
  const float = floatOf(value);
  return float === undefined ? otherwise : BigInt(Math.trunc(float));
}

function rounded(value: Value, precision: Value = 0n, method: Value = 'common'): Value {
  const digits = asInteger(precision);
  if (!isNumber(value) || digits < 0) return refuse(`rounding a ${typeOf(value)} to ${digits} digits`);
  if (method === 'common') return typeof value === 'number' ? Number(fixed(value, digits)) : BigInt(value);
  if (method !== 'ceil' && method !== 'floor') return fail('method must be common, ceil or floor');
  return Math[method](Number(value) * 10 ** digits) / 10 ** digits + 0;
}

const indentation = (width: Value) => asText(typeof width === 'string' ? width : calculate('*', ' ', width));

const selecting =
  (wanted: boolean, byAttribute: boolean): Callable =>
  async ([value = null, ...given], named) => {
    const path = byAttribute ? (given.shift() ?? fail('Missing parameter for attribute name')) : null;
    const [name, ...rest] = given;
    const kept = [];
    for (const item of isTrue(value) ? itemsOf(value) : []) {
      const tested = reach(item, path);
      if (
        isTrue(name === undefined ? tested : await testNamed(str(name))([tested, ...rest], named)) === wanted
      )
        kept.push(item);
    }
    return generator(kept);
  };

const mapping: Callable = async ([value = null, name, ...rest], named) => {
  const [path, otherwise = null] = [named.get('attribute'), named.get('default')];
  const mapped = [];
  for (const item of isTrue(value) ? itemsOf(value) : []) {
    if (name === undefined)
      mapped.push(reach(item, path ?? fail('map requires a filter argument'), otherwise));
    else mapped.push(await filterNamed(str(name))([item, ...rest], named));
  }
  return generator(mapped);
};

const pairsOf = (value: Value) =>
  value instanceof Dict ? value.pairs().map(tuple) : fail('Can only get item pairs from a mapping.');
const byDefault = (value: Value, otherwise: Value = '', ifFalse: Value = false) =>
  value instanceof Undefined || (isTrue(ifFalse) && !isTrue(value)) ? otherwise : value;
const same = (value: Value) => value;

/** What `tojson` gives is marked as safe HTML. It would escape whatever is added to it, and these filters keep the mark. */
const onText =
  (change: (text: string, ...more: Value[]) => string) =>
  (value: Value, ...more: Value[]) => {
    const text = change(str(value), ...more);
    return typeOf(value) === 'Markup' ? new Thing('Markup', { text }) : text;
  };

const FILTERS: Record<string, Callable> = {
  map: mapping,
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
  format: ([template = null, ...given], named) =>
    percentFormat(str(template), named.size > 0 ? new Dict(named) : tuple(given)),
  ...defineAll({
    'as_text value': same,
    'as_bool value': same,
    'as_number value': same,
    'as_native value': same,
    'is_list value': (value) => typeOf(value) === 'list',
    'default value default_value? boolean?': byDefault,
    'd value default_value? boolean?': byDefault,
    'attr obj name': (value, name) => orElse(attributeOf(value, str(name)), new Undefined(str(name))),

    'string value': onText((text) => text),
    'lower s': onText((text) => text.toLowerCase()),
    'upper s': onText((text) => text.toUpperCase()),
    'capitalize s': onText(capitalized),
    'title s': (text) => str(text).replace(/[^-\s({[<]+/gu, capitalized),
    'trim value chars?': onText((text, characters) => stripped(text, characters)),
    'center value width?': onText((text, width = 80n) => centered(text, asInteger(width))),
    'wordcount s': (text) => BigInt(str(text).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
    'replace s old new count?': (text, old, fresh, most = null) =>
      replaced(str(text), str(old), str(fresh), asInteger(most ?? -1n)),
    'indent s width? first? blank?': (text, width = 4n, first = false, blank = false) => {
      const margin = indentation(width);
      const lines = [...linesOf(asText(calculate('+', text, '\n'))).entries()];
      return joinAll(
        lines,
        ([at, line]) => (isTrue(at === 0 ? first : line || blank) ? margin : '') + line,
        '\n',
      );
    },
    'truncate s length? killwords? end? leeway?': (
      text,
      length = 255n,
      cutsWords = false,
      end = '...',
      leeway = null,
    ) => {
      if (asInteger(length) < lengthOf(end)) fail(`expected length >= ${lengthOf(end)}, got ${length}`);
      if (lengthOf(text) <= asInteger(length) + asInteger(leeway ?? 5n)) return text;
      const kept = asText(sliced(text, [0n, BigInt(asInteger(length) - lengthOf(end))]));
      return (isTrue(cutsWords) ? kept : kept.replace(/ [^ ]*$/, '')) + asText(end);
    },
    'tojson value indent?': (value, indent = null) => {
      const json = toJson(value, true, indent === null ? null : indentation(indent));
      return new Thing('Markup', {
        text: json.replace(/[<>&']/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`),
      });
    },

    'int value default? base?': integerOf,
    'float value default?': (value, otherwise = 0) => floatOf(value) ?? otherwise,
    'round value precision? method?': rounded,
    'abs x': (value) => calculate('*', value, order(value, 0n) < 0 ? -1n : 1n),

    'length obj': (value) => BigInt(lengthOf(value)),
    'count obj': (value) => BigInt(lengthOf(value)),
    'list value': (value) => [...itemsOf(value)],
    'first seq': (value) => {
      if (value instanceof Thing && value.traits.next)
        return orElse(value.traits.next(), nothing('No first item'));
      return orElse(itemsOf(value)[0], nothing('No first item'));
    },
    'last seq': (value) =>
      typeOf(value) === 'generator'
        ? fail("'generator' object is not reversible")
        : orElse(itemsOf(value).at(-1), nothing('No last item')),
    'reverse value': (value) => {
      const items = itemsOf(value).toReversed();
      return typeof value === 'string'
        ? items.join('')
        : typeOf(value) === 'generator'
          ? items
          : generator(items);
    },
    'join value d? attribute?': (value, separator = '', path = null) =>
      joinAll(itemsOf(value), (item) => str(reach(item, path)), str(separator)),
    'sum iterable attribute? start?': (value, path = null, start = 0n) =>
      itemsOf(value).reduce((sum: Value, item) => calculate('+', sum, reach(item, path)), start),
    'min value case_sensitive? attribute?': extreme(-1),
    'max value case_sensitive? attribute?': extreme(1),
    'items value': (value) => generator(value instanceof Undefined ? [] : pairsOf(value)),
    'sort value reverse? case_sensitive? attribute?': (
      value,
      isReversed,
      keepsCase = false,
      paths = null,
    ) => {
      const keys = (typeof paths === 'string' ? paths.split(',') : [paths]).map((path) =>
        keyBy(path, keepsCase),
      );
      return sortedBy(itemsOf(value), (item) => keys.map((key) => key(item)), isReversed);
    },
    'dictsort value case_sensitive? by? reverse?': (
      value,
      keepsCase = false,
      by = 'key',
      isReversed = false,
    ) => sortedBy(pairsOf(value), keyBy(by === 'value' ? 1n : 0n, keepsCase), isReversed),
    'unique value case_sensitive? attribute?': (value, keepsCase = false, path = null) => {
      const seen = new Set<string>();
      return generator(
        itemsOf(value).filter((item) => seen.size < seen.add(hashOf(keyBy(path, keepsCase)(item))).size),
      );
    },
    'batch value linecount fill_with?': (value, count, fill = null) => {
      const [items, size] = [itemsOf(value), asInteger(count)];
      if (size < 1) refuse('batches of no items');
      const batches = Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
        items.slice(at * size, (at + 1) * size),
      );
      return generator(
        batches.map((batch) =>
          fill === null ? batch : [...batch, ...itemsOf(calculate('*', [fill], BigInt(size - batch.length)))],
        ),
      );
    },
    'groupby value attribute default? case_sensitive?': (
      value,
      path,
      otherwise = null,
      keepsCase = false,
    ) => {
      if (otherwise !== null) refuse('the groupby filter with a default');
      const key = keyBy(path, keepsCase);
      const groups: Value[][] = [];
      for (const item of sortedBy(itemsOf(value), key)) {
        const last = groups.at(-1);
        if (last && equal(key(last[0] ?? null), key(item))) last.push(item);
        else groups.push([item]);
      }
      return groups.map((list) => {
        const grouper = reach(list[0] ?? null, path);
        const pair = tuple([grouper, list]);
        return new Thing('group', {
          members: { grouper, list },
          items: () => pair,
          item: (at) => entryOf(pair, at),
        });
      });
    },
  }),
};

export const filterNamed = (name: string): Callable =>
  own(FILTERS, name) ??
  (NOT_RUN.test(name) ? () => refuse(`the filter ${name}`) : fail(`No filter named '${name}'.`));
