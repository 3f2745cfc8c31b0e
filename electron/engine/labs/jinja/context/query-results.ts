// What `run_query` gives: a table of dbt's table library, agate, with Python's values in it.

import {
  DuckDBDateValue,
  DuckDBDecimalValue,
  DuckDBTimestampValue,
  type DuckDBValue,
} from '@duckdb/node-api';
import { refuse } from '../../../jinja/errors.ts';
import { entryOf } from '../../../jinja/members.ts';
import { repr, str } from '../../../jinja/text.ts';
import { Dict, defineAll, orElse, Thing, tuple, type Value } from '../../../jinja/values.ts';
import type { Rows } from '../warehouse.ts';
import { dateOf } from './dates.ts';

const SHOWN_ITEMS = 5;

/** Python's Decimal keeps the digits that it was given, and writes very small and large numbers with `E`. */
function decimalOf(written: string): Thing {
  const [, sign = '', whole = '', fraction = '', power = '0'] =
    /^(-?)(\d*)\.?(\d*)(?:e(.+))?$/.exec(written) ?? refuse(`the number ${written}`);
  const digits = String(BigInt(whole + fraction));
  const exponent = Number(power) - fraction.length;
  const scale = exponent + digits.length - 1;
  const plain = digits.padStart(1 - exponent, '0');
  const text =
    exponent > 0 || scale < -6
      ? `${sign}${digits.replace(/^(.)(?=.)/, '$1.')}E${scale < 0 ? '' : '+'}${scale}`
      : sign + (exponent < 0 ? `${plain.slice(0, exponent)}.${plain.slice(exponent)}` : plain);
  return new Thing('Decimal', { text, repr: `Decimal('${text}')`, key: Number(written) });
}

function cellOf(cell: DuckDBValue, type: string): Value {
  if (cell === null || typeof cell === 'string' || typeof cell === 'boolean' || typeof cell === 'bigint')
    return cell;
  if (typeof cell === 'number') return /^(FLOAT|DOUBLE)$/.test(type) ? decimalOf(str(cell)) : BigInt(cell);
  if (cell instanceof DuckDBDecimalValue) return decimalOf(String(cell));
  if (cell instanceof DuckDBDateValue || cell instanceof DuckDBTimestampValue) return dateOf(String(cell));
  return refuse(`a query that returns a ${type} to Jinja; cast it to text`);
}

/** Its items can be had by position and, if it has `keys`, by name. */
function sequenceOf(
  type: string,
  values: Value[],
  keys: string[] | null,
  members: Record<string, Value> = {},
): Thing {
  const pairs = () =>
    (keys ?? refuse(`the keys of an ${type}`)).map((key, at) => [key, values[at] ?? null] as const);
  const item = (key: Value) =>
    typeof key === 'string' ? values[keys?.indexOf(key) ?? -1] : entryOf(values, key);
  return new Thing(type, {
    isSequence: true,
    items: () => values,
    item,
    lookUp(name) {
      const methods = defineAll({
        values: () => tuple(values),
        keys: () => keys && tuple(keys),
        items: () => tuple(pairs().map(tuple)),
        'get key default?': (key, otherwise = null) => orElse(item(key), otherwise),
      });
      if (Object.hasOwn(members, name)) return members[name];
      if (Object.hasOwn(methods, name)) return methods[name];
      return type === 'agate.Column' || /^(dict|index|count)$/.test(name)
        ? refuse(`${type}.${name}`)
        : undefined;
    },
    get repr() {
      return `<${type}: (${values.slice(0, SHOWN_ITEMS).map(repr).join(', ')}${values.length > SHOWN_ITEMS ? ', ...' : ''})>`;
    },
  });
}

export function tableOf({ names, types, rows }: Rows): Thing {
  if (new Set(names).size < names.length) refuse('a query that returns two columns of one name to Jinja');
  const cells = rows.map((row) => row.map((cell, at) => cellOf(cell, types[at] ?? '')));
  const records = cells.map((row) => sequenceOf('agate.Row', row, names));
  const columns = names.map((name, at) =>
    sequenceOf(
      'agate.Column',
      cells.map((row) => row[at] ?? null),
      null,
      { name },
    ),
  );
  return new Thing('agate.Table', {
    members: {
      rows: sequenceOf('agate.MappedSequence', records, null),
      columns: sequenceOf('agate.MappedSequence', columns, names),
      column_names: tuple(names),
    },
    items: () => records,
    item: (key) => entryOf(records, key),
    isSequence: true,
  });
}

/** What `load_result` gives. */
export function resultOf(rows: Rows): Dict {
  const table = tableOf(rows);
  const data = rows.rows.map((row) => tuple(row.map((cell, at) => cellOf(cell, rows.types[at] ?? ''))));
  return new Dict([
    ['response', new Thing('AdapterResponse', {})],
    ['data', data],
    ['table', table],
  ]);
}
