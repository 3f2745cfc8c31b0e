import { randomUUID } from 'node:crypto';
import type {
  CheckReport,
  CheckSettings,
  ExportGlance,
  Key,
  KeyPage,
  KeyVersions,
  TableExport,
} from '../../../../shared/contract/table-check.ts';
import { Sandbox } from '../../scratch/sandbox.ts';
import { isTimeType } from '../../tables/column-types.ts';
import { type LoadedTable, loadTableFiles } from '../../tables/load.ts';
import type { TableOptions } from '../../tables/table-options.ts';
import { findBrokenHistories } from './broken-histories.ts';
import { assignRoles, findColumn, metaName, type Roles } from './columns.ts';
import { type Examination, readFindings } from './evidence.ts';
import { buildHistory, nameOf, PLACE, ROWS, storeExportTime, storeRows } from './history.ts';
import { keyBehindIds } from './ids.ts';
import { findMarkers } from './marker.ts';
import { findPatterns } from './patterns.ts';
import { SYMPTOMS, type SymptomId } from './symptoms.ts';

const MOST_VERSIONS = 300;
const GLANCE_ROWS = 100;

async function openExport(paths: string[], options: TableOptions) {
  let table: LoadedTable | undefined;
  const sandbox = await Sandbox.open(async (connection) => {
    table = await loadTableFiles(connection, 'loaded', paths, { ...options, viewParquet: true });
    await connection.run(`CREATE TABLE exported AS SELECT row_number() OVER () AS ${PLACE}, * FROM loaded`);
    await connection.run(`DROP ${table.isView ? 'VIEW' : 'TABLE'} loaded`);
  });
  return { sandbox, ...(table as LoadedTable) };
}

export async function glanceAtExport({ paths, answers }: TableExport): Promise<ExportGlance> {
  // A wrong reading here only fails to find the key; the check itself asks.
  const unasked = { dateOrder: 'month-first', decimalMark: 'point' } as const;
  const { sandbox, columns } = await openExport(paths, { ...unasked, ...answers, rowLimit: GLANCE_ROWS });
  try {
    const [id, from] = [findColumn(columns, 'dbt_scd_id'), findColumn(columns, 'dbt_valid_from')];
    const keys =
      id && from && from.type !== 'VARCHAR' ? await keyBehindIds(sandbox, columns, id, from) : null;
    return { columns: columns.map(({ name }) => name), keys };
  } finally {
    sandbox.close();
  }
}

async function notesOnLimits({ sandbox, roles, settings }: Examination): Promise<string[]> {
  const notes: string[] = [];
  if (!roles.id) notes.push(`The table has no ${metaName(settings, 'dbt_scd_id')}, so ids were not checked.`);
  for (const role of ['dbt_updated_at', 'dbt_is_deleted'] as const) {
    const name = metaName(settings, role);
    if (name !== role && !findColumn(roles.all, name))
      notes.push(`The table has no ${name}, so it was checked as one without ${role}.`);
  }
  const { updatedAt } = settings;
  if (updatedAt && !isTimeType(findColumn(roles.all, updatedAt)?.type ?? ''))
    notes.push(`The table has no column of times called ${updatedAt}, so starts were not compared with it.`);
  if (roles.data.length === 0)
    notes.push('The table has no columns besides the key, so data was not compared.');
  const hashed = roles.id && (await keyBehindIds(sandbox, roles.all, roles.id, roles.from));
  const isGiven = (name: string) => roles.keyParts.some(({ label }) => label === name);
  const areColumns = roles.keyParts.every(({ label }) => findColumn(roles.all, label));
  if (hashed && areColumns && !(hashed.length === roles.keyParts.length && hashed.every(isGiven))) {
    notes.push(`Ids in the first rows were made from the key ${hashed.join(', ')}. Is the given key right?`);
  }
  return notes;
}

/** An exported snapshot table that has been checked, and stays loaded so that its rows can be shown. */
export class CheckedTable {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly roles: Roles,
    readonly report: CheckReport,
  ) {}

  static async check({ paths, answers }: TableExport, settings: CheckSettings): Promise<CheckedTable> {
    const { sandbox, columns, notes, rowCount } = await openExport(paths, {
      ...answers,
      findNullWords: true,
      mayCutNanoseconds: true,
      keyColumns: settings.keys,
      textColumns: [...settings.keys, metaName(settings, 'dbt_scd_id')],
      timeColumns: [metaName(settings, 'dbt_valid_from'), metaName(settings, 'dbt_valid_to')],
    });
    try {
      if (rowCount === 0) notes.push('The export has no rows, so there was nothing to check.');
      const roles = await assignRoles(sandbox, columns, settings);
      await storeExportTime(sandbox, settings.exportedAt);
      await storeRows(sandbox, roles);
      const markers = await findMarkers(sandbox, roles, settings);
      await buildHistory(sandbox, markers);
      const examination = { sandbox, roles, settings };
      await findBrokenHistories(examination);
      await findPatterns(examination);
      const [counts] = await sandbox.rows<Pick<CheckReport, 'rowCount' | 'keyCount' | 'openCount'>>(
        `SELECT count(*)::INT AS "rowCount", count(DISTINCT key)::INT AS "keyCount",
           count(*) FILTER (is_open)::INT AS "openCount" FROM versions`,
      );
      return new CheckedTable(sandbox, roles, {
        checkId: randomUUID(),
        ...(counts as NonNullable<typeof counts>),
        keyColumns: roles.keyParts.map(({ label }) => label),
        marker: markers.current,
        notes: [...notes, ...(markers.note ? [markers.note] : []), ...(await notesOnLimits(examination))],
        findings: await readFindings(sandbox),
      });
    } catch (error) {
      sandbox.close();
      throw error;
    }
  }

  async keys({ findingId, offset, limit }: KeyPage): Promise<Key[]> {
    const rows = await this.sandbox.rows<{ key: string }>(
      'SELECT key FROM evidence WHERE finding = $1 GROUP BY key ORDER BY length(key), key LIMIT $2 OFFSET $3',
      [findingId, limit, offset],
    );
    return rows.map(({ key }) => JSON.parse(key));
  }

  async versions(key: Key): Promise<KeyVersions> {
    const { all, from, to } = this.roles;
    const columns = [from, to, ...all.filter((column) => column !== from && column !== to)];
    type Row = Omit<KeyVersions['rows'][number], 'marks'> & { symptoms: SymptomId[] | null; total: number };
    const rows = await this.sandbox.rows<Row>(
      `SELECT [${columns.map((column) => `${nameOf(column)}::VARCHAR`).join(', ')}] AS cells,
         CASE WHEN versions.is_deletion THEN 'deleted' WHEN versions.is_open THEN 'open' ELSE 'closed' END AS state,
         (SELECT list(DISTINCT symptom) FROM evidence WHERE evidence.place = versions.place) AS symptoms,
         (count(*) OVER ())::INT AS total
       FROM ${ROWS} WHERE versions.key = to_json($1::JSON::VARCHAR[])::VARCHAR
       ORDER BY versions.started NULLS FIRST, versions.ended, versions.place LIMIT ${MOST_VERSIONS}`,
      [JSON.stringify(key)],
    );
    const marksOf = (symptoms: SymptomId[] | null) =>
      Object.entries(SYMPTOMS).flatMap(([id, { mark }]) => (symptoms?.includes(id as SymptomId) ? mark : []));
    return {
      columns: columns.map(({ name }) => name),
      rows: rows.map(({ cells, state, symptoms }) => ({ cells, state, marks: marksOf(symptoms) })),
      total: rows[0]?.total ?? 0,
    };
  }

  close(): void {
    this.sandbox.close();
  }
}
