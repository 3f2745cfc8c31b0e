// Words that the parser takes for columns, though they are none.

import type { Dialect } from './dialects.ts';
import { withJsonArrows } from './json-arrows.ts';
import { functionName, opened, type Syntax } from './syntax.ts';

const UNIT_FIRST = /^(date|time|timestamp)_?(add|diff)$/;
export const DATE_UNIT =
  /^(y{1,4}|yrs?|(year|quarter|month|week|day|dayof(year|month|week)|hour|minute|(milli|micro|nano)?second)s?|q|qtrs?|mm|mons?|w|wk|dd?|hh?|hrs?|mi|mins?|sec)$/i;

const wordOf = (node: Syntax | undefined): string => {
  const { name, table } = node?.column ?? {};
  return typeof name === 'object' && !name.quoted && !table ? name.name : '';
};

/** The parts of a node that may read columns. */
export function operandsOf(node: Syntax, { name: dialect }: Dialect): unknown {
  const [kind, fields] = opened(node);
  const name = functionName(node) ?? '';
  const args = fields?.args ?? [];
  // DuckDB's {key: value} is a struct, whose keys are names.
  if (kind === 'map_func' && dialect === 'duckdb' && !fields.with_map_keyword)
    return { ...fields, keys: null };
  if (kind === 'normalize') return fields.this;
  if (name === 'convert' && dialect === 'redshift') return args.slice(1);
  if (UNIT_FIRST.test(name) && args.length === 3 && dialect !== 'bigquery' && DATE_UNIT.test(wordOf(args[0])))
    return args.slice(1);
  if (name === 'trunc' && dialect === 'snowflake' && DATE_UNIT.test(wordOf(args[1]))) return args[0];
  return args.length > 0 ? { ...fields, args: withJsonArrows(args, name, dialect) } : fields;
}

export const isSessionUser = (node: Syntax, { name }: Dialect): boolean =>
  (name === 'postgresql' || name === 'redshift') && /^user$/i.test(wordOf(node));
