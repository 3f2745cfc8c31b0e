import type { SideBySideInput } from '../../../../shared/contract/replay.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { META_ROLES } from '../../../../shared/snapshots/config.ts';
import type { Difference, Differences, Text } from '../../../../shared/snapshots/report.ts';
import { underConfig } from '../../../../shared/snapshots/scenario.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { textCells } from '../frame-table.ts';
import type { Replayer } from '../replayer.ts';
import { rulesOn } from '../run/plan.ts';
import type { Step } from '../run/step.ts';
import { familyOf, findColumn, type TableColumn } from '../run/types.ts';
import type { Relation, Workspace } from '../run/workspace.ts';
import { byKey, pageAt, totalOf, valuesOf, where } from './paging.ts';

interface Side {
  table: Relation | undefined;
  step: Step;
  isExport?: boolean;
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
  const meta = leftColumns.filter((column) =>
    Object.values(leftNames ?? {}).some((name) => findColumn([column], name)),
  );
  return { pairs, meta, unshared: unshared.map(({ name }) => name) };
}

/** An export may hold the same number or time in another type, and is then spelled as the replay's. */
function exportedText([own, { name, type }]: [TableColumn, TableColumn]): string {
  const [value, family] = [quoteName(name), familyOf(type)];
  const asText = `CAST(${value} AS VARCHAR)`;
  if (type === own.type || family === 'other' || family !== familyOf(own.type)) return asText;
  const asOwn = `TRY_CAST(${value} AS ${own.type})`;
  return `if(TRY_CAST(${asOwn} AS ${type}) = ${value}, CAST(${asOwn} AS VARCHAR), ${asText})`;
}

/** Pairs the rows of `a{pass}` and `b{pass}` that agree in `on`, in the order of time, and passes the rest on. */
function pairing(pass: number, on: string): string {
  const numbered = (side: string) =>
    `(SELECT *, ${on} AS likeness, row_number() OVER (PARTITION BY ${on} ORDER BY __row) AS nth FROM ${side}${pass})`;
  const rest = (side: string) =>
    `${side}${pass + 1} AS MATERIALIZED (FROM ${side}${pass} ANTI JOIN pairs${pass} ON __row = ${side}_row)`;
  return `pairs${pass} AS MATERIALIZED (
      SELECT a.__row AS a_row, b.__row AS b_row FROM ${numbered('a')} a JOIN ${numbered('b')} b USING (likeness, nth)),
    ${rest('a')}, ${rest('b')}`;
}

/** Equal rows pair up first, then those with equal data, and then what is left of each key. */
async function align(workspace: Workspace, owned: string[], left: Side, right: Side): Promise<Aligned> {
  const { pairs, unshared, meta } = pairColumns(left, right);
  const rowsOf = ({ table, isExport }: Side, side: 0 | 1) => {
    const texts = (some: typeof pairs) =>
      `${isExport ? `[${some.map(exportedText)}]` : textCells(some.map((pair) => pair[side]))}::VARCHAR[]`;
    const data = pairs.filter(([column]) => !meta.includes(column));
    return table
      ? `SELECT __key, __row, __lane, __from, ${texts(pairs)} AS cells, hash(${texts(data)}) AS data FROM ${table.sql}`
      : "SELECT '' AS __key, 0 AS __row, 0 AS __lane, NULL::TIMESTAMP AS __from, []::VARCHAR[] AS cells, 0 AS data WHERE false";
  };
  const { table, rowCount } = await workspace.createTable(
    owned,
    `WITH a0 AS MATERIALIZED (${rowsOf(left, 0)}), b0 AS MATERIALIZED (${rowsOf(right, 1)}),
       ${['hash(cells)', 'data', '__key'].map((on, pass) => pairing(pass, on)).join(',')}
     SELECT coalesce(a.__key, b.__key) AS __key, a.cells AS left_cells,
       CASE WHEN a.__row IS NULL THEN 'rightOnly' WHEN b.__row IS NULL THEN 'leftOnly'
         WHEN a.cells IS NOT DISTINCT FROM b.cells THEN 'same' ELSE 'different' END AS kind,
       CASE WHEN kind <> 'same' THEN b.cells END AS right_cells
     FROM a0 a LEFT JOIN (FROM pairs0 UNION ALL FROM pairs1 UNION ALL FROM pairs2) ON a.__row = a_row
       FULL JOIN b0 b ON b.__row = b_row
     ORDER BY min(a.__lane) OVER (PARTITION BY coalesce(a.__key, b.__key)) NULLS LAST,
       CASE WHEN a.__row IS NULL THEN b.__from ELSE a.__from END NULLS FIRST, a.__row, b.__row`,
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
      ? {
          step,
          isExport: true,
          table: await replayer.exportedTable(other, step, left.table?.columns ?? step.source.columns),
        }
      : { step: other, table: await other.after?.relation() };
  const aligned = await align(replayer.workspace, step.owned, left, right);
  known.set(other, aligned);
  return aligned;
}

/** The replay's table beside another config's, or beside the real one. */
export async function differencePage(replayer: Replayer, input: SideBySideInput): Promise<Differences> {
  const { table, rowCount, ...about } = await alignment(replayer, input);
  const { offset } = input;
  const filter = where(...byKey(input.filter), ["kind <> 'same'", input.onlyDifferent]);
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
