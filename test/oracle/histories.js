// Seeded random histories. They favour what goes wrong: NULLs, duplicates, stale times, returning rows,
// and columns and config that change under a living table.

import { randomFrom } from './random.js';

const VALUES = {
  name: ['Ada', 'ada', 'Bo ', '', "O'Neil", '{{ 1 }}', 'Żółć 😀', null],
  amount: ['1', '2', '2.5', '2.555', '-0.1', '0.125', '3.5', '1234.56789', null],
  active: [true, false, null],
  extra: ['1', '2', null],
};
const AMOUNT_TYPES = [
  'integer',
  'bigint',
  'decimal(8,2)',
  'decimal(12,4)',
  'numeric',
  'double precision',
  'real',
  'float',
];
const NAME_TYPES = ['varchar', 'text', 'varchar(20)', 'varchar(40)', 'varchar(300)', 'char(10)'];
const TIME_TYPES = ['timestamp', 'timestamp', 'date', 'timestamptz', 'timestamp(0)', 'timestamp(3)'];
const ID_TYPES = ['integer', 'bigint', 'varchar', 'decimal(6,2)', 'numeric', 'double precision'];
const KEYS = [
  'id',
  'id',
  ['id'],
  ['region', 'id'],
  "region || '-' || id",
  'concat(region, id)',
  ['lower(region)', 'id'],
];
const MARKERS = ["cast('9999-12-31' as timestamp)", "cast('2999-01-01' as date)", "'9999-12-31'"];
const RENAMED = {
  dbt_scd_id: 'version_id',
  dbt_updated_at: 'changed_at',
  dbt_valid_from: 'valid_from',
  dbt_valid_to: 'valid_to',
  dbt_is_deleted: 'is_deleted',
};

function randomStrategy({ pick, chance }) {
  if (chance(0.5))
    return { strategy: 'timestamp', updated_at: chance(0.9) ? 'updated_at' : 'updated_at::date' };
  const check_cols = pick([
    'all',
    'all',
    ['name'],
    ['name', 'amount'],
    ['amount', 'active'],
    ['lower(name)'],
  ]);
  return { strategy: 'check', check_cols, ...(chance(0.3) && { updated_at: 'updated_at' }) };
}

const randomDeletes = ({ pick }) =>
  pick([
    {},
    { hard_deletes: 'invalidate' },
    { invalidate_hard_deletes: true },
    { hard_deletes: 'new_record' },
    { hard_deletes: 'new_record' },
  ]);

const randomMarker = ({ pick, chance }) => (chance(0.35) ? { dbt_valid_to_current: pick(MARKERS) } : {});

const randomNames = ({ chance }) =>
  chance(0.25)
    ? { snapshot_meta_column_names: Object.fromEntries(Object.entries(RENAMED).filter(() => chance(0.5))) }
    : {};

const randomKey = ({ pick }) => ({ unique_key: pick(KEYS) });

const CONFIG_PARTS = [randomStrategy, randomDeletes, randomMarker, randomKey, randomNames];

const timeOn = (day, { pick }) =>
  `2026-03-${String(day).padStart(2, '0')} ${pick(['00:00:00', '09:30:00', '23:59:59.5', '12:00:00.123456'])}`;

function changeColumns(columns, random) {
  const { extra, ...without } = columns;
  return random.pick([
    extra
      ? without
      : { ...columns, extra: random.pick(['integer', 'varchar', 'decimal(6,2)', 'varchar(5)']) },
    { ...columns, name: random.pick(NAME_TYPES) },
    { ...columns, id: random.pick(ID_TYPES) },
    { ...columns, amount: random.pick(AMOUNT_TYPES) },
    { ...columns, updated_at: random.pick(TIME_TYPES) },
    Object.fromEntries(Object.entries(columns).reverse()),
  ]);
}

/** PostgreSQL reads no fraction as an integer. */
const fitted = (value, type) =>
  value && /^(integer|bigint)$/.test(type) ? String(Math.trunc(value)) : value;

function evolve(entity, day, random) {
  const { pick, chance } = random;
  if (chance(0.2)) entity.isPresent = !entity.isPresent;
  if (!chance(0.45)) return;
  const column = pick(Object.keys(VALUES));
  entity.row[column] = pick(VALUES[column]);
  if (chance(0.8))
    entity.row.updated_at = chance(0.1) ? null : timeOn(chance(0.85) ? day - 1 : pick([1, 28]), random);
}

function randomHistory(name, adapter, frameCount, random) {
  const { pick, chance } = random;
  const parts = CONFIG_PARTS.map((part) => part(random));
  const config = () => Object.assign({}, ...parts);
  let columns = {
    region: 'varchar',
    id: pick(ID_TYPES),
    name: pick(NAME_TYPES),
    amount: pick(AMOUNT_TYPES),
    active: 'boolean',
    updated_at: pick(TIME_TYPES),
  };
  const history = { name, adapter, config: config(), columns, frames: [] };
  const entities = [1, 2, 3, 4, 5].map((id) => ({
    isPresent: chance(0.8),
    row: {
      region: chance(0.05) ? null : pick(['EU', 'us']),
      id: chance(0.04) ? null : id,
      name: 'Ada',
      amount: '1',
      updated_at: timeOn(1, random),
    },
  }));
  const hasCopies = chance(0.15);

  for (let index = 0; index < frameCount; index++) {
    const day = 3 + index * 3;
    const frame = { at: timeOn(day, random) };
    if (index > 0 && chance(0.15)) {
      const changed = pick([...parts.keys()]);
      parts[changed] = CONFIG_PARTS[changed](random);
      frame.config = config();
    }
    if (index > 0 && chance(0.35)) frame.columns = columns = changeColumns(columns, random);
    for (const entity of entities) evolve(entity, day, random);
    const present = chance(0.05) ? [] : entities.filter(({ isPresent }) => isPresent);
    frame.rows = present
      .flatMap(({ row }) => (hasCopies && chance(0.15) ? [row, row] : [row]))
      .map((row) =>
        Object.fromEntries(
          Object.entries(columns).map(([column, type]) => [column, fitted(row[column] ?? null, type)]),
        ),
      );
    history.frames.push(frame);
  }
  return history;
}

export function randomHistories({ seed, count, frames, adapter = 'duckdb' }) {
  const random = randomFrom(seed);
  return Array.from({ length: count }, (_, index) =>
    randomHistory(`random-${seed}-${index + 1}`, adapter, frames, random),
  );
}
