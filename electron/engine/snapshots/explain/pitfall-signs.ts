import { columnMentions } from '../../../../shared/snapshots/expression.ts';
import { PITFALLS, type PitfallId } from '../../../../shared/snapshots/pitfalls.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Plan } from '../run/plan.ts';
import { hashedText, IS_GONE, IS_NEW, keyNames, stored } from '../run/rule-sql.ts';
import type { PlannedStep, Step } from '../run/step.ts';
import { asMoment, familyOf, findColumn, isFloat, type TableColumn } from '../run/types.ts';
import { anyOf, type CellDifference } from './cell-differences.ts';

// A sign is a condition on one decision: its row `s` and its open version `o`; the outcome `__fate`,
// `__opens`, `__closes` and `__dropped`; and the moments `__row_time`, `__start` (of the open version),
// `__last_end` (of the key's closed ones) and `__clock`. `incoming` and `open` are all rows and all open versions.

type Signs = Partial<Record<PitfallId, string | false | undefined>>;

export interface Scene {
  step: PlannedStep;
  plan: Plan;
  table: TableColumn[];
  cells: CellDifference[];
  /** Whether any of the conditions holds. Only these can read the data columns of `s` and `o`. */
  inAnyCell(conditions: string[]): string;
}

const IDS = Object.keys(PITFALLS) as PitfallId[];

/** A decision's pitfalls are kept as the bits of one number. */
export const pitfallBit = (id: PitfallId): bigint => 1n << BigInt(IDS.indexOf(id));
export const pitfallsIn = (bits: bigint): PitfallId[] => IDS.filter((id) => bits & pitfallBit(id));

export const HINTS: PitfallId[] = ['time-zones', 'volatile-column', 'empty-source'];

/** No two time zones are further from UTC. */
const WIDEST_ZONE = 'INTERVAL 14 HOUR';
const IS_MISSED = "__fate = 'missed'";
const IS_CHANGED = "__fate = 'changed'";

function earlierSteps({ previous }: PlannedStep): Step[] {
  const steps = [];
  for (let step = previous; step; step = step.previous) steps.push(step);
  return steps;
}

const hasNullKey = (plan: Plan, alias: string) =>
  anyOf(keyNames(plan, alias).map((part) => `${part} IS NULL`));

function keySigns({ plan, step, table }: Scene): Signs {
  const [first = '', ...others] = plan.rules.key;
  const hasNull = hasNullKey(plan, 's.');
  const parts = [...new Set(columnMentions(first))].filter(
    (name) => findColumn(step.source.columns, name) && findColumn(table, name),
  );
  const joinsParts = others.length === 0 && parts.length > 1 && /\|\||concat/i.test(first);
  const list = parts.map(quoteName).join(', ');
  const collides =
    joinsParts &&
    `CAST(s.__key0 AS VARCHAR) IN (
      SELECT key FROM (SELECT CAST(__key0 AS VARCHAR) AS key, ${list} FROM incoming UNION ALL SELECT CAST(__key0 AS VARCHAR), ${list} FROM open)
      GROUP BY key, concat(${list}) HAVING count(DISTINCT row(${list})) > 1)`;
  return {
    'null-key': `CASE WHEN ${IS_GONE} THEN ${hasNullKey(plan, 'o.')} ELSE ${hasNull} END`,
    'key-collision': collides,
    'duplicate-key': `s.__copies > 1 AND NOT ${hasNull} AND (${collides}) IS NOT TRUE`,
    'several-open': 's.__copies = 1 AND o.__copies > 1',
    'id-collision':
      others.length > 0 &&
      `__opens AND ${hashedText(plan)} IN (
        SELECT ${hashedText(plan)} FROM incoming s WHERE contains(concat(${keyNames(plan, 's.')}), '|')
        GROUP BY ALL HAVING count(DISTINCT row(${keyNames(plan, 's.')})) > 1)`,
    'insert-dropped': '__dropped',
  };
}

function timeSigns({ plan, step, table }: Scene): Signs {
  const { rules, time } = plan;
  const startType = findColumn(table, rules.names.dbt_valid_from)?.type;
  const hasOtherMarkers = earlierSteps(step).some(
    ({ plan: earlier, index, before }) =>
      (earlier?.marker && earlier.marker !== plan.marker) || (index === 0 && before),
  );
  const isStranded =
    (hasOtherMarkers || step.index === 0) && `${IS_NEW} AND __last_end > __clock + INTERVAL 1 YEAR`;
  const isAhead = (by: string) =>
    `(__opens AND __row_time > ${by} OR (${IS_MISSED} OR __closes) AND __start > ${by})`;
  const deletedAt = `coalesce(__start, __last_end)`;
  const signs: Signs = {
    'marker-changed': isStranded,
    'marker-added':
      plan.marker && `NOT ${IS_NEW} AND ${stored(plan, 'dbt_valid_to')} IS NULL AND NOT __closes`,
  };
  if (!rules.updatedAt) return signs;
  return {
    ...signs,
    'null-updated-at': `__opens AND NOT ${IS_GONE} AND s.__time IS NULL OR NOT ${IS_NEW} AND ${stored(plan, 'dbt_valid_from')} IS NULL`,
    'future-updated-at': isAhead(`__clock + ${WIDEST_ZONE}`),
    'time-zones': `${isAhead('__clock')} AND ${isAhead(`__clock + ${WIDEST_ZONE}`)} IS NOT TRUE
      OR __fate = 'returned' AND __row_time > ${deletedAt} - ${WIDEST_ZONE} AND __row_time < ${deletedAt}`,
    'returned-with-old-time': `__fate = 'returned' AND __row_time < ${deletedAt} AND (${isStranded}) IS NOT TRUE`,
    'check-with-updated-at': rules.strategy === 'check' && `${IS_CHANGED} AND __row_time <= __start`,
    'date-fed-timestamps':
      startType === 'DATE' &&
      time.type.startsWith('TIMESTAMP') &&
      `__opens AND __row_time > __row_time::DATE`,
  };
}

function missedSigns({ plan, step, cells, inAnyCell }: Scene): Signs {
  const data = cells.filter(({ isRowTime }) => !isRowTime);
  const missedIn = (conditions: string[]) => `${IS_MISSED} AND ${inAnyCell(conditions)}`;
  const ifLate = ({ differs, stored, column }: CellDifference, test: string) =>
    stored?.addedLate ? `${differs} AND o.${quoteName(column.name)} ${test}` : differs;
  const isStale = missedIn(data.filter(({ stored }) => stored).map((cell) => ifLate(cell, 'IS NOT NULL')));
  const late = data.filter(({ stored }) => !stored || stored.addedLate);
  const signs = {
    'unfilled-column': late.length > 0 && missedIn(late.map((cell) => ifLate(cell, 'IS NULL'))),
  };
  if (plan.rules.strategy === 'check') return { ...signs, 'unchecked-column': isStale };

  const rowTime = cells.find(({ isRowTime, stored }) => isRowTime && stored);
  const wasDatedByClock = earlierSteps(step).some((earlier) => earlier.plan && !earlier.plan.rules.updatedAt);
  const isSwitched =
    wasDatedByClock &&
    rowTime &&
    `${IS_MISSED} AND __row_time > ${asMoment(`o.${quoteName(rowTime.column.name)}`, rowTime.stored?.type)}`;
  return {
    ...signs,
    'strategy-switched': isSwitched,
    'stale-updated-at': `${isStale} AND ${stored(plan, 'dbt_valid_from')} IS NOT NULL
      AND (__start > __clock) IS NOT TRUE AND (${isSwitched || 'false'}) IS NOT TRUE`,
  };
}

function needlessVersionSigns({ plan, step, cells, inAnyCell }: Scene): Signs {
  if (plan.rules.strategy === 'timestamp') {
    const data = cells.filter(({ isRowTime }) => !isRowTime).map(({ differs }) => differs);
    return {
      'volatile-column': `${IS_CHANGED} AND NOT ${inAnyCell(data)} AND ${inAnyCell(cells.map((cell) => cell.wouldStoreOther))}`,
    };
  }
  if (plan.unstored.some((name) => findColumn(step.source.columns, name)))
    return { 'checked-column-added': IS_CHANGED };
  const compared = plan.unstored.length > 0 ? cells : cells.filter(({ isChecked }) => isChecked);
  const isNoise = ({ column: { name, type }, stored }: CellDifference) => {
    const [incoming, kept] = [`s.${quoteName(name)}`, `o.${quoteName(name)}`];
    if (stored?.type !== type) return 'false';
    if (isFloat(type)) return `(abs(${incoming} - ${kept}) < abs(${kept}) * 1e-6) IS TRUE`;
    const isLoadTime = plan.rules.checkCols === 'all' && familyOf(type) === 'time' && type !== 'DATE';
    return isLoadTime ? `(${incoming} > ${kept}) IS TRUE` : 'false';
  };
  const storesOther = inAnyCell(compared.map(({ wouldStoreOther }) => wouldStoreOther));
  const matters = inAnyCell(compared.map((cell) => `${cell.wouldStoreOther} AND NOT ${isNoise(cell)}`));
  return {
    'phantom-change': `${IS_CHANGED} AND NOT ${storesOther}`,
    'volatile-column': `${IS_CHANGED} AND ${storesOther} AND NOT ${matters}`,
  };
}

/** Fewer deletions than this are not suspicious, whatever their share. */
const MASS_DELETION = 10;

function deletionSigns({ plan, step }: Scene): Signs {
  if (plan.rules.hardDeletes === 'ignore')
    return { 'delete-ignored': `__fate = 'deleted' AND NOT ${hasNullKey(plan, 'o.')}` };
  const rows = step.source.rowCount;
  return {
    'empty-source': `${IS_GONE} AND __closes${rows > 0 ? ` AND (SELECT count(*) FROM open) > ${Math.max(rows * 2, rows + MASS_DELETION)}` : ''}`,
    'null-deleted-flag':
      plan.rules.hardDeletes === 'new_record' &&
      `NOT ${IS_NEW} AND NOT __closes AND ${stored(plan, 'dbt_is_deleted')} IS NULL`,
  };
}

/** SQL for the bits of the pitfalls that a decision shows. */
export function pitfallBits(scene: Scene): string {
  const signs = [keySigns, timeSigns, missedSigns, needlessVersionSigns, deletionSigns].flatMap(
    (find) => Object.entries(find(scene)) as [PitfallId, string | false | undefined][],
  );
  // The first term makes the sum a BIGINT.
  return signs
    .flatMap(([id, sign]) => (sign ? `CASE WHEN ${sign} THEN ${pitfallBit(id)} ELSE 0 END` : []))
    .reduce((sum, bit) => `${sum} + ${bit}`, '0::BIGINT');
}
