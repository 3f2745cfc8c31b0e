import type { SideBySideInput } from '../../../../shared/contract/replay.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { META_ROLES } from '../../../../shared/snapshots/config.ts';
import type { Difference, Differences, Text } from '../../../../shared/snapshots/report.ts';
import { underConfig } from '../../../../shared/snapshots/scenario.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Replayer } from '../replayer.ts';
import { rulesOn } from '../run/plan.ts';
import type { Step } from '../run/step.ts';
import { findColumn, type TableColumn } from '../run/types.ts';
import type { Relation, Workspace } from '../run/workspace.ts';
import { KEY_CONTAINS, pageAt, totalOf, valuesOf, where } from './paging.ts';

interface Side {
  table: Relation | undefined;
  step: Step;
}

type Aligned = Pick<Differences, 'columns' | 'counts' | 'unshared' | 'latestTime'> & {
  table: string;
  rowCount: number;
};

/** Columns pair up by name, and meta columns by their role, since a config may rename them. */
function pairColumns(left: Side, right: Side) {
  const [leftNames, rightNames] = [left, right].map(({ step }) => rulesOn(step.warehouse, step.config).names);
  const [leftColumns = [], rightColumns = []] = [left.table ?? right.table, right.table ?? left.table].map(
    (table) => table?.columns,
  );
  const pairs = leftColumns.flatMap((column): [TableColumn, TableColumn][] => {
    const role = META_ROLES.find((role) => findColumn([column], leftNames?.[role] ?? role));
    const twin =
      findColumn(rightColumns, (role && rightNames?.[role]) ?? column.name) ??
      findColumn(rightColumns, column.name);
    return twin ? [[column, twin]] : [];
  });
  const unshared = [...leftColumns, ...rightColumns].filter((column) => !pairs.flat().includes(column));
  return { pairs, unshared: unshared.map(({ name }) => name) };
}

/** Equal rows pair up first. What is left of a key pairs up in the order of time. */
async function align(workspace: Workspace, owned: string[], left: Side, right: Side): Promise<Aligned> {
  const { pairs, unshared } = pairColumns(left, right);
  const rowsOf = ({ table }: Side, side: 0 | 1) => {
    if (!table)
      return "SELECT '' AS __key, 0 AS __row, 0 AS __lane, []::VARCHAR[] AS cells, 1 AS nth WHERE false";
    const cells = pairs.map((pair) => `CAST(${quoteName(pair[side].name)} AS VARCHAR)`);
    return `SELECT __key, __row, __lane, [${cells}]::VARCHAR[] AS cells,
      row_number() OVER (PARTITION BY to_json(cells)::VARCHAR ORDER BY __row) AS nth FROM ${table.sql}`;
  };
  const rest = (side: string, other: string) =>
    `(SELECT ${side}.*, row_number() OVER (PARTITION BY ${side}.__key ORDER BY ${side}.__row) AS place FROM matched WHERE ${other} IS NULL)`;
  const { table, rowCount } = await workspace.createTable(
    owned,
    `WITH matched AS MATERIALIZED (
       SELECT if(a.__row IS NULL, NULL, a) AS a, if(b.__row IS NULL, NULL, b) AS b
       FROM (${rowsOf(left, 0)}) a FULL JOIN (${rowsOf(right, 1)}) b ON to_json(a.cells)::VARCHAR = to_json(b.cells)::VARCHAR AND a.nth = b.nth),
     paired AS (
       SELECT a.__key, a.__lane AS lane, a.__row AS left_row, b.__row AS right_row, a.cells AS left_cells,
         NULL::VARCHAR[] AS right_cells, 'same' AS kind FROM matched WHERE a IS NOT NULL AND b IS NOT NULL
       UNION ALL
       SELECT coalesce(l.__key, r.__key), l.__lane, l.__row, r.__row, l.cells, r.cells,
         CASE WHEN l.__row IS NULL THEN 'rightOnly' WHEN r.__row IS NULL THEN 'leftOnly' ELSE 'different' END
       FROM ${rest('a', 'b')} l FULL JOIN ${rest('b', 'a')} r ON l.__key = r.__key AND l.place = r.place)
     SELECT __key, left_cells, right_cells, kind FROM paired
     ORDER BY min(lane) OVER (PARTITION BY __key) NULLS LAST, left_row NULLS LAST, right_row`,
  );
  const counts = { same: 0, different: 0, leftOnly: 0, rightOnly: 0 };
  const groups = await workspace.sandbox.rows<{ kind: keyof typeof counts; rows: number }>(
    `SELECT kind, count(*)::INTEGER AS rows FROM ${table} GROUP BY kind`,
  );
  for (const { kind, rows } of groups) counts[kind] = rows;
  const [latest] = right.table
    ? await workspace.sandbox.rows<{ time: Text }>(
        `SELECT max(greatest(__from, if(__open, NULL, __to)))::VARCHAR AS time FROM ${right.table.sql}`,
      )
    : [];
  return {
    table,
    rowCount,
    columns: pairs.map(([{ name }]) => name),
    counts,
    unshared,
    latestTime: latest?.time ?? null,
  };
}

const alignments = new WeakMap<Step, Map<Step | string, Aligned>>();

async function alignment(
  replayer: Replayer,
  { scenario, frame, against }: SideBySideInput,
): Promise<Aligned> {
  const other =
    against === 'actual'
      ? scenario.frames[frame]?.actual
      : await replayer.stepAt(underConfig(scenario, against.config), frame);
  if (!other) throw new Refusal(`Frame ${frame + 1} has no export of the real table. Choose one first.`);
  const step = await replayer.stepAt(scenario, frame);
  const known = alignments.get(step) ?? new Map<Step | string, Aligned>();
  alignments.set(step, known);
  const found = known.get(other);
  if (found) return found;

  const left = { step, table: await step.after?.relation() };
  const right =
    typeof other === 'string'
      ? { step, table: await replayer.exportedTable(other, step, left.table?.columns ?? step.source.columns) }
      : { step: other, table: await other.after?.relation() };
  const aligned = await align(replayer.workspace, step.owned, left, right);
  known.set(other, aligned);
  return aligned;
}

/** The replay's table beside another config's, or beside the real one. */
export async function differencePage(replayer: Replayer, input: SideBySideInput): Promise<Differences> {
  const { table, rowCount, ...about } = await alignment(replayer, input);
  const { offset } = input;
  const filter = where([KEY_CONTAINS, input.filter.search], ["kind <> 'same'", input.onlyDifferent]);
  const found = await replayer.workspace.sandbox.rows<Omit<Difference, 'differing'>>(
    `SELECT __key AS key, left_cells AS "left", if(kind = 'same', left_cells, right_cells) AS "right"
     FROM ${table} ${filter.sql} ${pageAt(offset)}`,
    valuesOf(filter),
  );
  const counting = {
    count: `count(*) FROM ${table}`,
    filter,
    unfiltered: rowCount,
    offset,
    rowsOnPage: found.length,
  };
  return {
    ...about,
    total: await totalOf(replayer.workspace, counting),
    rows: found.map(({ key, left, right }) => ({
      key,
      left,
      right,
      differing: left && right ? left.flatMap((cell, place) => (cell === right[place] ? [] : place)) : [],
    })),
  };
}
