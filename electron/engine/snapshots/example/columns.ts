import type { RealSnapshot } from '../../../../shared/contract/replay.ts';
import type { Rules } from '../../../../shared/snapshots/config.ts';
import {
  columnMentions,
  type Mention,
  mentionsIn,
  plainColumn,
  sameName,
} from '../../../../shared/snapshots/expression.ts';
import type { Warehouse } from '../run/warehouse.ts';
import { jsonReadIn } from './json-paths.ts';
import { keyPartType } from './key-parts.ts';

export type Kind = 'text' | 'whole' | 'decimal' | 'boolean' | 'date' | 'timestamp' | 'uuid';

export interface ExampleColumn {
  name: string;
  type: string;
  kind: Kind;
  role: 'key' | 'time' | 'checked' | 'unchecked';
  /** The snapshot's own columns were not enough to show every branch. */
  isInvented: boolean;
  isTypeGuessed: boolean;
  /** Of a JSON column: the values that the config takes out of it. */
  fields?: (ExampleColumn & { path: string[] })[];
}

/** The first that matches a warehouse's type gives a portable type for values of that kind. */
const BY_TYPE: [RegExp, Kind, string][] = [
  [/^bool/, 'boolean', 'boolean'],
  [/^date$/, 'date', 'date'],
  [/^timestamp.*(l?tz|with (local )?time zone)/, 'timestamp', 'timestamptz'],
  // On BigQuery only this one has no zone.
  [/^datetime/, 'timestamp', 'datetime'],
  [/^timestamp/, 'timestamp', 'timestamp'],
  [
    /^(u?(tiny|small|big|huge|byte)?int(eger|\d+)?|number|(number|numeric|decimal) ?\(\d+(, ?0)?\))$/,
    'whole',
    'bigint',
  ],
  [/^(float|double|real)/, 'decimal', 'double precision'],
  [/^(number|numeric|decimal)/, 'decimal', 'decimal(18,2)'],
  [/^uuid$/, 'uuid', 'uuid'],
];

const BY_NAME: [RegExp, string][] = [
  [/(_at|_ts|_time|timestamp)$/, 'timestamp'],
  [/(^|_)(date|day|on)$/, 'date'],
  [/^(is|has)_/, 'boolean'],
  [/(^|_)(price|cost|amount|total|rate|balance|salary)$/, 'decimal(18,2)'],
  [/(^|_)(id|count|qty|quantity|number)$/, 'bigint'],
];

function typeColumn(
  name: string,
  given: string | null | undefined,
  role: ExampleColumn['role'],
  inKeyExpressions: Mention[],
) {
  const byName = BY_NAME.find(([pattern]) => pattern.test(name.toLowerCase()))?.[1] ?? 'varchar';
  const asData = inKeyExpressions.length > 0 ? keyPartType(inKeyExpressions, byName) : byName;
  const guess = role !== 'time' ? asData : byName === 'date' ? byName : 'timestamp';
  const [, kind = 'text', type = 'varchar'] =
    BY_TYPE.find(([pattern]) => pattern.test((given || guess).toLowerCase())) ?? [];
  return { kind, type, isTypeGuessed: !given };
}

function jsonFields(column: string, sql: string, role: ExampleColumn['role']): ExampleColumn['fields'] & {} {
  return mentionsIn(sql).flatMap((mention) => {
    const read = sameName(mention.name, column) && jsonReadIn(mention);
    if (!read) return [];
    const name = read.path.at(-1) ?? column;
    return { name, path: read.path, role, isInvented: false, ...typeColumn(name, read.castTo, role, []) };
  });
}

/** The snapshot's documented columns, with those that only its config names. */
export function exampleColumns(
  known: RealSnapshot['columns'],
  rules: Rules,
  warehouse: Warehouse,
): ExampleColumn[] {
  const among = (names: string[], name: string) => names.some((other) => sameName(other, name));
  const key = rules.key.flatMap(columnMentions);
  const inExpressions = rules.key.filter((sql) => !plainColumn(sql)).flatMap(mentionsIn);
  const times = columnMentions(rules.updatedAt ?? '');
  const checked = rules.checkCols === 'all' ? [] : rules.checkCols.flatMap(columnMentions);
  const comparesAll = rules.checkCols === 'all' || rules.strategy === 'timestamp';
  const roleOf = (name: string): ExampleColumn['role'] => {
    if (among(times, name)) return 'time';
    if (among(key, name)) return 'key';
    return comparesAll || among(checked, name) ? 'checked' : 'unchecked';
  };

  // A YAML file may document a column in any case, so the config's spelling is the surer one.
  const inConfig = [rules.key, rules.updatedAt ?? [], rules.checkCols === 'all' ? [] : rules.checkCols]
    .flat()
    .flatMap(mentionsIn);
  const spelled = (name: string) => {
    const mention = warehouse.heedsCase && inConfig.find((other) => sameName(other.name, name));
    if (!mention) return name;
    const sought = mention.isQuoted ? mention.name : warehouse.foldName(mention.name);
    return warehouse.sourceName(name) === sought ? name : sought;
  };

  const columns: ExampleColumn[] = [];
  const add = (name: string, role: ExampleColumn['role'], isInvented = false) => {
    if (columns.some((column) => sameName(column.name, name))) return;
    const given = known.find((column) => sameName(column.name, name))?.type;
    const mentions = inExpressions.filter((mention) => sameName(mention.name, name));
    const fields = [
      ...rules.key.flatMap((sql) => jsonFields(name, sql, 'key')),
      ...jsonFields(name, rules.updatedAt ?? '', 'time'),
    ];
    const asJson = fields.length > 0 && {
      fields,
      type: warehouse.dialect === 'postgres' ? 'jsonb' : 'varchar',
    };
    columns.push({
      name: spelled(name),
      role,
      isInvented,
      ...typeColumn(name, given, role, mentions),
      ...asJson,
    });
  };
  const documented = known.map(({ name }) => name).filter((name) => !among(Object.values(rules.names), name));
  const undocumentedKey = key.filter((name) => !among(documented, name));
  for (const name of [...undocumentedKey, ...documented, ...checked, ...times]) add(name, roleOf(name));
  const lacks = (role: ExampleColumn['role']) => !columns.some((column) => column.role === role);
  if (comparesAll && lacks('checked')) add('example_value', 'checked', true);
  if (!comparesAll && lacks('unchecked')) add('example_unchecked', 'unchecked', true);
  return columns;
}
