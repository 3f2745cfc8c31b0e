import type { Page } from '../../../../shared/contract/paging.ts';
import type { RowFilter } from '../../../../shared/contract/replay.ts';
import type { Decision, Fate, Text } from '../../../../shared/snapshots/report.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { textCells } from '../frame-table.ts';
import type { Plan } from '../run/plan.ts';
import { IS_GONE, narrowed, sourceRows, stored } from '../run/rule-sql.ts';
import type { Step } from '../run/step.ts';
import { findColumn } from '../run/types.ts';
import type { Relation, Workspace } from '../run/workspace.ts';
import { CLOCK } from '../run/workspace.ts';
import { cellDifferences } from './cell-differences.ts';
import { decide, hashedTextOfDecision } from './decide.ts';
import { byKey, pageAt, totalOf, valuesOf, where } from './paging.ts';
import { pitfallBit, pitfallsIn } from './pitfall-signs.ts';

interface Found {
  fate: Fate | null;
  key: string;
  sourceRow: number | null;
  hasStored: boolean;
  closes: boolean;
  opens: boolean;
  dropped: boolean;
  pitfalls: bigint;
  incoming: Text[];
  kept?: Text[];
  differs?: boolean[];
  facts?: [
    storedId: Text,
    validFrom: Text,
    flag: Text,
    rowTime: Text,
    closesAt: Text,
    opensAt: Text,
    hashed: string,
    id: string,
  ];
}

function comparisonColumns(step: Step, plan: Plan, before: Relation): string {
  const { names } = plan.rules;
  const cells = cellDifferences(plan, step.source.columns, before.columns);
  const text = (sql: string) => `CAST(${sql} AS VARCHAR)`;
  const writtenAs = (name: string) => {
    const type = findColumn(plan.columns, name)?.type;
    return `CASE WHEN ${IS_GONE} THEN ${text(`TRY_CAST(${CLOCK} AS ${type})`)} ELSE ${text(`TRY_CAST(s.__time AS ${type})`)} END`;
  };
  const facts = [
    stored(plan, 'dbt_scd_id'),
    stored(plan, 'dbt_valid_from'),
    findColumn(before.columns, names.dbt_is_deleted) ? stored(plan, 'dbt_is_deleted') : 'NULL',
    's.__time',
    writtenAs(names.dbt_valid_to),
    writtenAs(names.dbt_valid_from),
    hashedTextOfDecision(plan),
    `md5(${hashedTextOfDecision(plan)})`,
  ];
  return `, [${cells.map((cell) => text(cell.stored ? `o.${quoteName(cell.column.name)}` : 'NULL'))}] AS kept,
    [${cells.map(({ differs }) => differs)}] AS differs, [${facts.map(text)}] AS facts`;
}

function toDecision({ fate, key, sourceRow, kept = [], differs = [], facts, ...found }: Found): Decision {
  const [
    id = null,
    validFrom = null,
    deletedFlag = null,
    rowTime = null,
    closesAt = null,
    opensAt = null,
    hashed = '',
    newId = '',
  ] = facts ?? [];
  const isPair = sourceRow !== null && found.hasStored;
  return {
    fate,
    key,
    sourceRow,
    incoming: sourceRow === null ? null : found.incoming,
    stored: found.hasStored ? { cells: kept, id, validFrom, deletedFlag } : null,
    differing: isPair ? differs.flatMap((isDifferent, place) => (isDifferent ? place : [])) : [],
    rowTime,
    closes: found.closes ? { at: closesAt } : null,
    opens: found.opens ? { at: opensAt, hashed, id: newId, dropped: found.dropped } : null,
    pitfalls: pitfallsIn(found.pitfalls),
  };
}

export async function decisionPage(
  workspace: Workspace,
  step: Step,
  { fate, pitfall, ...keys }: RowFilter,
  offset: number,
): Promise<Page<Decision>> {
  const { plan, source } = step;
  const { table, rowCount, before } = await decide(workspace, step);
  const filter = where(
    ...byKey(keys),
    ['__fate = ?', fate],
    ['pitfalls & ?::BIGINT > 0', pitfall && pitfallBit(pitfall)],
  );
  const incoming = narrowed(
    plan ? sourceRows(plan, source) : source.sql,
    source,
    'SELECT source_row FROM page',
  );
  const found = await workspace.sandbox.rows<Found>(
    `WITH page AS MATERIALIZED (SELECT *, rowid AS place FROM ${table} ${filter.sql} ${pageAt(offset)})
     SELECT page.__fate AS fate, page.__key AS key, page.source_row::INTEGER AS "sourceRow",
       page.stored_row IS NOT NULL AS "hasStored", page.__closes AS closes, page.__opens AS opens,
       page.__dropped AS dropped, page.pitfalls, ${textCells(source.columns, 's.')} AS incoming
       ${plan ? comparisonColumns(step, plan, before) : ''}
     FROM page LEFT JOIN ${incoming} s ON s.__row = page.source_row
       LEFT JOIN ${narrowed(before.sql, before, 'SELECT stored_row FROM page')} o ON o.__row = page.stored_row
     ORDER BY page.place`,
    valuesOf(filter),
  );
  const counting = {
    count: `count(*) FROM ${table}`,
    filter,
    unfiltered: rowCount,
    offset,
    rowsOnPage: found.length,
  };
  return { total: await totalOf(workspace, counting), rows: found.map(toDecision) };
}
