import type { MetaRole } from '../../../../shared/snapshots/config.ts';
import type { Fate } from '../../../../shared/snapshots/report.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Plan } from '../run/plan.ts';
import {
  hasChanged,
  hashedText,
  hashedTextOfDeletion,
  IS_GONE,
  IS_NEW,
  isDeleted,
  isOpen,
  keyNames,
  openVersions,
  sameKey,
  sourceRows,
  stored,
  wholeRow,
  withKey,
} from '../run/rule-sql.ts';
import type { PlannedStep } from '../run/step.ts';
import { asMoment, findColumn } from '../run/types.ts';
import { CLOCK, emptyRelation, type Relation, type Workspace } from '../run/workspace.ts';
import { keyText } from './browsable.ts';
import { anyOf, cellDifferences } from './cell-differences.ts';
import { pitfallBits } from './pitfall-signs.ts';

/** A step's decisions: one narrow row for each pair, in the source's order, with the deleted last. */
export interface Decided {
  table: string;
  rowCount: number;
  /** What the run found. Before a first run that is an empty table. */
  before: Relation;
}

export const hashedTextOfDecision = (plan: Plan): string =>
  plan.rules.hardDeletes === 'new_record'
    ? `CASE WHEN ${IS_GONE} THEN ${hashedTextOfDeletion(plan)} ELSE ${hashedText(plan)} END`
    : hashedText(plan);

/**
 * Tests over all of a row's cells become columns, each once, so that the cells need not be passed on.
 * DuckDB's time to bind a struct's fields grows with the square of their number.
 */
function namedCellTests() {
  const names = new Map<string, string>();
  return {
    inAnyCell(conditions: string[]): string {
      const sql = anyOf(conditions);
      const name = names.get(sql) ?? `__cells${names.size}`;
      names.set(sql, name);
      return name;
    },
    cellTests: () => [...names].map(([sql, name]) => `${sql} AS ${name}`).join(', '),
  };
}

function decisionsQuery(step: PlannedStep, plan: Plan, before: Relation): string {
  const { hardDeletes, names } = plan.rules;
  const cells = step.before ? cellDifferences(plan, step.source.columns, before.columns) : [];
  const { inAnyCell, cellTests } = namedCellTests();
  const isMissed = inAnyCell(cells.filter(({ isRowTime }) => !isRowTime).map(({ differs }) => differs));
  const pitfalls = pitfallBits({ step, plan, table: before.columns, cells, inAnyCell });
  const hashed = step.source.columns.filter(({ textIn }) => textIn);
  const metaAndRowTime = [
    ...Object.values(names).flatMap((name) => findColumn(before.columns, name) ?? []),
    ...cells.flatMap(({ isRowTime, stored }) => (isRowTime && stored) || []),
  ];
  const key = keyNames(plan, '').join(', ');
  const counted = (rows: string) => `SELECT *, count(*) OVER (PARTITION BY ${key}) AS __copies FROM ${rows}`;
  const wasDeleted = (fate: Fate, otherwise: Fate) =>
    findColumn(before.columns, names.dbt_is_deleted)
      ? `CASE WHEN CAST(${stored(plan, 'dbt_is_deleted')} AS VARCHAR) IN ('True', 'true') THEN '${fate}' ELSE '${otherwise}' END`
      : `'${otherwise}'`;
  const moment = (role: MetaRole, alias = '') =>
    asMoment(alias + quoteName(names[role]), findColumn(before.columns, names[role])?.type);
  const { merges } = plan.warehouse;
  const knownIds = `LEFT JOIN (SELECT DISTINCT ${quoteName(names.dbt_scd_id)} AS __id FROM ${before.sql}) known
    ON known.__id = md5(${hashedTextOfDecision(plan)})`;
  return `WITH incoming AS (${counted(sourceRows(plan, step.source))}),
      open AS (${counted(openVersions(plan, before))}),
      past AS (SELECT ${withKey(plan)}, max(${moment('dbt_valid_to')}) AS __last_end FROM ${before.sql} WHERE NOT ${isOpen(plan)} GROUP BY ${key}),
      decided AS (SELECT
        ${wholeRow('s', { ...step.source, columns: hashed }, '__time', '__copies', ...keyNames(plan, ''))},
        ${wholeRow('o', { ...before, columns: [...new Set(metaAndRowTime)] }, '__copies', ...keyNames(plan, ''))},
        ${hasChanged(plan)} AS __changed, ${cellTests()},
        CASE WHEN ${IS_GONE} THEN ${wasDeleted('unchanged', 'deleted')}
          WHEN ${IS_NEW} THEN CASE WHEN past.__key0 IS NULL THEN 'new' ELSE 'returned' END
          WHEN __changed THEN ${wasDeleted('returned', 'changed')}
          WHEN ${isMissed} THEN 'missed'
          ELSE 'unchanged' END AS __fate,
        __changed OR ${isDeleted(plan)} AS __closes,
        ${IS_NEW} OR ${hardDeletes === 'new_record' ? '__closes' : '__changed'} AS __opens,
        ${merges ? '__opens AND known.__id IS NOT NULL' : 'false'} AS __dropped,
        ${asMoment('s.__time', plan.time.type)} AS __row_time, ${moment('dbt_valid_from', 'o.')} AS __start,
        past.__last_end, ${CLOCK} AS __clock
      FROM incoming s FULL JOIN open o ON ${sameKey(plan)} LEFT JOIN past ON ${sameKey(plan, 'past')}
        ${merges ? knownIds : ''})
    SELECT s.__row AS source_row, o.__row AS stored_row,
      CASE WHEN ${IS_GONE} THEN ${keyText(keyNames(plan, 'o.'))} ELSE ${keyText(keyNames(plan, 's.'))} END AS __key,
      __fate, __closes, __opens, __dropped, ${pitfalls} AS pitfalls
    FROM decided ORDER BY source_row NULLS LAST, stored_row`;
}

/** A run that failed before it compared anything still has its incoming rows to show. */
const undecidedQuery = ({ source }: PlannedStep) =>
  `SELECT __row AS source_row, NULL::BIGINT AS stored_row, '' AS __key, NULL::VARCHAR AS __fate,
     false AS __closes, false AS __opens, false AS __dropped, 0::BIGINT AS pitfalls FROM ${source.sql}`;

const decided = new WeakMap<Plan | PlannedStep, Decided>();

export async function decide(workspace: Workspace, step: PlannedStep): Promise<Decided> {
  const { plan } = step;
  await workspace.setClock(step.clock);
  const known = decided.get(plan ?? step);
  if (known) return known;
  const before = (await step.before?.relation()) ?? emptyRelation(plan?.columns ?? step.source.columns);
  const query = plan ? decisionsQuery(step, plan, before) : undecidedQuery(step);
  const result = { ...(await workspace.createTable(step.owned, query)), before };
  decided.set(plan ?? step, result);
  return result;
}
