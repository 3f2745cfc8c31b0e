import { PAGE_SIZE, type Page } from '../../../../shared/contract/paging.ts';
import type { RowFilter } from '../../../../shared/contract/replay.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { Version } from '../../../../shared/snapshots/report.ts';
import { textCells } from '../frame-table.ts';
import type { Step } from '../run/step.ts';
import type { Relation, Workspace } from '../run/workspace.ts';
import { byKey, pageAt, totalOf, valuesOf, where } from './paging.ts';
import { extentOf } from './summary.ts';

const NOTHING = { total: 0, rows: [] };

/** Duplicates can double a key's versions on every run; a lane draws only the latest. */
const VERSIONS_IN_A_LANE = 200;

/** A failed run shows the earlier table, whose marks are not its own. */
const versionColumns = ({ failure }: Step, table: Relation) =>
  `${textCells(table.columns)} AS cells, __key AS key, __lane::INTEGER AS lane, ${failure ? 'NULL' : '__mark'} AS mark,
   __open AS "isOpen", __deletion AS "isDeletion", epoch_ms(__from)::DOUBLE AS "from", epoch_ms(__to)::DOUBLE AS "to"`;

const versionFilter = ({ failure }: Step, table: Relation, { touched, asOf, ...keys }: RowFilter) =>
  where(
    ...byKey(keys),
    [failure ? 'false' : `__lane IN (SELECT __lane FROM ${table.sql} WHERE __mark IS NOT NULL)`, touched],
    ['__from <= ?::TIMESTAMP AND (__open OR ?::TIMESTAMP < __to)', asOf],
  );

export async function versionPage(
  workspace: Workspace,
  step: Step,
  rowFilter: RowFilter,
  offset: number,
): Promise<Page<Version>> {
  const table = await step.after?.relation();
  if (!table) return NOTHING;
  const filter = versionFilter(step, table, rowFilter);
  const rows = await workspace.sandbox.rows<Version>(
    `SELECT ${versionColumns(step, table)}
     FROM (FROM ${table.sql} ${filter.sql} ${rowFilter.touched ? 'ORDER BY __row' : ''} ${pageAt(offset)})`,
    valuesOf(filter),
  );
  const counting = {
    count: `count(*) FROM ${table.sql}`,
    filter,
    unfiltered: table.rowCount,
    offset,
    rowsOnPage: rows.length,
  };
  return { total: await totalOf(workspace, counting), rows };
}

export const inLanes = (versions: Version[]): Version[][] => [
  ...groupBy(versions, ({ lane }) => lane).values(),
];

/** Each key's whole history, whatever moment the table is shown for. */
export async function lanePage(
  workspace: Workspace,
  step: Step,
  rowFilter: RowFilter,
  offset: number,
): Promise<Page<Version[]>> {
  const table = await step.after?.relation();
  if (!table) return NOTHING;
  const filter = versionFilter(step, table, { ...rowFilter, asOf: undefined });
  const lanes = filter.sql
    ? `SELECT DISTINCT __lane FROM ${table.sql} ${filter.sql} ORDER BY __lane ${pageAt(offset)}`
    : `FROM range(${offset}, ${offset} + ${PAGE_SIZE})`;
  const versions = await workspace.sandbox.rows<Version>(
    `SELECT ${versionColumns(step, table)} FROM ${table.sql} WHERE __lane IN (${lanes})
     QUALIFY row_number() OVER (PARTITION BY __lane ORDER BY __row DESC) <= ${VERSIONS_IN_A_LANE} ORDER BY __row`,
    valuesOf(filter),
  );
  const rows = inLanes(versions);
  const unfiltered = (await extentOf(workspace, step)).lanes;
  const counting = {
    count: `count(DISTINCT __lane) FROM ${table.sql}`,
    filter,
    unfiltered,
    offset,
    rowsOnPage: rows.length,
  };
  return { total: await totalOf(workspace, counting), rows };
}
