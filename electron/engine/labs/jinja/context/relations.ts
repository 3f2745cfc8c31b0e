import { refuse } from '../../../jinja/errors.ts';
import { str } from '../../../jinja/text.ts';
import { Dict, defineAll, dictOf, isTrue, orElse, Thing, typeOf, type Value } from '../../../jinja/values.ts';

export interface Address {
  database: string | null;
  schema: string | null;
  identifier: string | null;
  quoting?: Quoting;
}

export const PARTS = ['database', 'schema', 'identifier'] as const;

/** A part that it leaves out has the adapter's default. */
export type Quoting = Partial<Record<(typeof PARTS)[number], boolean>>;

const BACKTICKS = /^(bigquery|databricks|spark)$/;
const UNQUOTED = /^(snowflake|spark)$/;

export const isQuotedByDefault = (adapter: string): boolean => !UNQUOTED.test(adapter);

export const quoted = (name: string, adapter: string): string =>
  BACKTICKS.test(adapter) ? `\`${name}\`` : `"${name}"`;

export const textOrNone = (value: Value): string | null => (value === null ? null : str(value));

/** What `this`, `ref` and `source` give. */
export class Relation extends Thing {
  constructor(
    readonly address: Address,
    adapter: string,
    type: Value = null,
    shown: Value[] = [true, true, true],
  ) {
    const { quoting, ...parts } = address;
    const text = PARTS.flatMap((part, at) => {
      const name = address[part];
      if (name === null || !isTrue(shown[at] ?? true)) return [];
      return type !== 'cte' && (quoting?.[part] ?? isQuotedByDefault(adapter)) ? quoted(name, adapter) : name;
    }).join('.');
    const { identifier } = address;
    super('Relation', {
      text,
      repr: adapter === 'duckdb' ? `<DuckDBRelation ${text}>` : undefined,
      key: `${text} ${str(type)}`,
      members: {
        ...parts,
        name: identifier,
        table: identifier,
        type,
        is_table: type === 'table',
        is_view: type === 'view',
        is_cte: type === 'cte',
        ...defineAll({
          render: () => text,
          'get key default?': (key) =>
            key === 'metadata' ? dictOf({ type: 'DuckDBRelation' }) : refuse(`Relation.get(${str(key)})`),
          'include database? schema? identifier?': (...wanted) =>
            new Relation(
              address,
              adapter,
              type,
              shown.map((was, at) => wanted[at] ?? was),
            ),
          without_identifier: () => new Relation({ ...address, identifier: null }, adapter, type, shown),
          'incorporate path? type? quote_policy! include_policy!': (path = new Dict(), kind = type) => {
            const changes = path instanceof Dict ? path : refuse('incorporate() without a dictionary');
            const [database = null, schema = null, identifier = null] = PARTS.map((part) =>
              textOrNone(orElse(changes.get(part), address[part])),
            );
            return new Relation({ database, schema, identifier, quoting }, adapter, kind, shown);
          },
        }),
      },
    });
  }
}

export const addressOf = (value: Value): Address =>
  value instanceof Relation ? value.address : refuse(`a ${typeOf(value)} in place of a relation`);

export function columnOf(name: string, dtype: string, adapter: string): Thing {
  const isText = dtype === 'VARCHAR';
  const isInteger = /^(HUGEINT|U?(INTEGER|(TINY|SMALL|BIG)INT))$/.test(dtype);
  const isFloat = /^(FLOAT|DOUBLE)$/.test(dtype);
  return new Thing('Column', {
    members: {
      name,
      column: name,
      dtype,
      quoted: quoted(name, adapter),
      data_type: isText ? 'character varying(256)' : dtype,
      is_string: () => isText,
      is_integer: () => isInteger,
      is_float: () => isFloat,
      // DuckDB's decimals always have a size, and dbt knows the type only without one.
      is_numeric: () => false,
      is_number: () => isInteger || isFloat,
    },
  });
}

/** The functions of `api.Column`, for the adapters that keep dbt's own. */
export function typeNames(adapter: string): Record<string, Value> {
  const known = (name: Value) =>
    /^(duckdb|postgres|redshift|snowflake)$/.test(adapter) ? name : refuse(`the type names of ${adapter}`);
  return defineAll({
    'translate_type dtype': (type) => known(str(type).toLowerCase() === 'string' ? 'TEXT' : type),
    'numeric_type dtype precision scale': (type, precision, scale) =>
      known(precision === null || scale === null ? type : `${str(type)}(${str(precision)},${str(scale)})`),
  });
}
