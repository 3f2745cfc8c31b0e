import { columnsFrom } from '../../../../shared/columns.ts';
import type { RealSnapshot } from '../../../../shared/contract/replay.ts';
import { essentialConfig, type Rules, rulesOf } from '../../../../shared/snapshots/config.ts';
import type { Cell, Row, Scenario } from '../../../../shared/snapshots/scenario.ts';
import { warehouseOf } from '../run/warehouse.ts';
import { respelled } from '../translate/respell.ts';
import { type ExampleColumn, exampleColumns } from './columns.ts';
import { jsonWith } from './json-paths.ts';

/** One entity in one frame, by how often its checked and its unchecked columns have changed. */
interface State {
  entity: number;
  checked: number;
  unchecked: number;
  /** The frame before which its `updated_at` last moved. */
  movedBefore: number;
}

const day = (number: number) => new Date(Date.UTC(2026, 0, number)).toISOString().slice(0, 10);
const runDay = (frame: number) => 5 + frame * 7;

function cellOf(column: ExampleColumn, state: State): Cell {
  const { name, kind, role, fields } = column;
  if (fields) return jsonWith(fields.map((field) => [field.path, cellOf(field, state)]));
  if (role === 'time') {
    const date = day(runDay(state.movedBefore) - 2);
    if (kind === 'whole' || kind === 'decimal') return state.movedBefore + 1;
    return kind === 'date' ? date : `${date} 09:30:00`;
  }
  const { entity } = state;
  const changes = role === 'key' ? 0 : state[role];
  const word =
    name
      .toLowerCase()
      .replace(/_?(id|key|code)$/, '')
      .split('_')
      .at(-1) || 'key';
  return {
    text: role === 'key' ? `${word}-${entity}` : `${word} ${entity}${'abcdef'[changes]}`,
    whole: role === 'key' ? entity : entity * 10 + changes,
    decimal: (entity * 10 + changes * 2.5).toFixed(2),
    boolean: (entity + changes) % 2 === 0,
    date: day(entity + changes * 10 - 90),
    timestamp: `${day(entity + changes * 10 - 90)} 12:00:00`,
    uuid: `00000000-0000-4000-8000-00000000${String(entity * 100 + changes).padStart(4, '0')}`,
  }[kind];
}

function story({ strategy, checkCols, hardDeletes }: Rules) {
  const state = (entity: number, checked = 0, unchecked = 0, movedBefore = 0): State => ({
    entity,
    checked,
    unchecked,
    movedBefore,
  });
  const changed = state(2, 1, 0, 1);
  const added = state(5, 0, 0, 1);
  const canMiss = strategy === 'timestamp' || checkCols !== 'all';
  const slipped = strategy === 'timestamp' ? state(3, 1) : state(3, canMiss ? 0 : 1, 1, 2);
  const caught = state(3, 2, 1, 4);
  const missing = strategy === 'timestamp' ? 'without a newer updated_at' : 'in an unchecked column';
  return [
    { note: 'The first run stores every row', states: [state(1), state(2), state(3), state(4)] },
    { note: 'One row changes and one is new', states: [state(1), changed, state(3), state(4), added] },
    {
      note: `One row is deleted and one changes${canMiss ? ` ${missing}` : ''}`,
      states: [state(1), changed, slipped, added],
    },
    {
      note: hardDeletes === 'ignore' ? 'The deleted row is still open' : 'The deleted row stays away',
      states: [state(1), changed, slipped, added],
    },
    { note: 'The deleted row returns', states: [state(1), changed, caught, state(4, 1, 0, 4), added] },
  ];
}

/** Made-up frames under a real snapshot's config, with its key and columns. */
export function exampleScenario({ name, adapter, config: whole, columns: known }: RealSnapshot): Scenario {
  const config = essentialConfig(whole);
  const rules = rulesOf(config);
  const warehouse = warehouseOf(adapter ?? 'duckdb');
  const key = rules.key.map((sql) => respelled(sql, warehouse.dialect));
  const columns = exampleColumns(known, { ...rules, key }, warehouse);
  const checksOnlyKey = !columns.some(({ role }) => role === 'checked' || role === 'time');
  const rowOf = (state: State): Row => {
    // The story's changes must show somewhere.
    const shown = checksOnlyKey ? { ...state, unchecked: state.checked + state.unchecked } : state;
    return Object.fromEntries(columns.map((column) => [column.name, cellOf(column, shown)]));
  };
  const named = (pick: (column: ExampleColumn) => boolean) =>
    columns
      .filter(pick)
      .map((column) => column.name)
      .join(', ');
  const guessed = named(({ isTypeGuessed, isInvented }) => isTypeGuessed && !isInvented);
  const invented = named(({ isInvented }) => isInvented);
  return {
    name,
    about: [
      'Made-up rows under the real config.',
      guessed && `The types of ${guessed} are guessed.`,
      invented && `${invented} stands for the columns that the archive does not name.`,
      checksOnlyKey && 'Only columns of the key are checked, so dbt misses the changes.',
      !adapter && 'The adapter is unknown, so DuckDB is assumed.',
    ]
      .filter(Boolean)
      .join(' '),
    adapter: adapter ?? 'duckdb',
    origin: 'example',
    config,
    columns: columnsFrom(columns.map((column) => [column.name, column.type])),
    frames: story(rules).map(({ note, states }, frame) => ({
      at: `${day(runDay(frame))} 06:00:00`,
      note,
      rows: states.map(rowOf),
    })),
  };
}
