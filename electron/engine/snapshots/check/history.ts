import { listValue } from '@duckdb/node-api';
import { isRefusal, messageOf, Refusal } from '../../../../shared/errors.ts';
import { quoteName } from '../../duckdb/quote.ts';
import type { Column, Sandbox } from '../../scratch/sandbox.ts';
import type { Roles } from './columns.ts';
import historySql from './history.sql?raw';
import type { Markers } from './marker.ts';

/** The column that numbers the rows of `exported`. */
export const PLACE = '"runback place"';

/** Each version with all its columns. Qualify every name, since the export's can be any. */
export const ROWS = `versions JOIN exported ON versions.place = exported.${PLACE}`;

export const nameOf = (column: Column, table = 'exported') => `${table}.${quoteName(column.name)}`;

/** Without an export time, the present stands in: no export is later, in any zone. */
export async function storeExportTime(sandbox: Sandbox, exportedAt: string | undefined): Promise<void> {
  const isDay = exportedAt !== undefined && !exportedAt.includes(':');
  const latest =
    exportedAt === undefined
      ? '$1::TIMESTAMPTZ + INTERVAL 14 HOUR'
      : `$1::TIMESTAMPTZ + INTERVAL ${isDay ? 1 : 0} DAY`;
  const refusal = new Refusal(`The export time "${exportedAt}" is not a time. Write it as 2026-01-31 18:30.`);
  if (exportedAt !== undefined && !/^\d{4}-/.test(exportedAt)) throw refusal;
  const withSeconds = exportedAt?.replace(/^([^:]*:\d\d)(?![:\d])/, '$1:00');
  await sandbox
    .run(`CREATE TABLE export_time AS SELECT (${latest})::TIMESTAMP AS latest`, [
      withSeconds ?? new Date().toISOString(),
    ])
    .catch(() => Promise.reject(refusal));
}

/** Makes `stored`: the export under fixed names, with each key as the JSON list of its parts. */
export async function storeRows(sandbox: Sandbox, roles: Roles): Promise<void> {
  const parts = roles.keyParts.map(({ sql }) => `${sql}::VARCHAR`);
  const flag = roles.deleted ? `nullif(lower(${nameOf(roles.deleted)}::VARCHAR), '')` : "'false'";
  const content = roles.data.map((column) => nameOf(column));
  try {
    await sandbox.run(
      `CREATE TABLE stored AS SELECT ${PLACE} AS place,
         to_json([${parts.join(', ')}])::VARCHAR AS key,
         ${parts.map((part) => `${part} IS NULL`).join(' OR ')} AS has_null_key,
         ${roles.id ? `nullif(${nameOf(roles.id)}::VARCHAR, '')` : 'NULL::VARCHAR'} AS id,
         ${nameOf(roles.from)}::TIMESTAMP AS started, ${nameOf(roles.to)}::TIMESTAMP AS ended,
         coalesce(${flag} = 'true', false) AS is_deletion, ${flag} IS NULL AS lacks_flag,
         hash(${[...content, 0].join(', ')}) AS content
       FROM exported`,
    );
  } catch (error) {
    if (isRefusal(error)) throw error;
    const key = roles.keyParts.map(({ label }) => label).join(', ');
    throw new Refusal(
      `The key ${key} cannot be worked out (${messageOf(error).split('\n')[0]}). Give columns of the table, or SQL over them.`,
    );
  }
}

export async function buildHistory(sandbox: Sandbox, { current, former }: Markers): Promise<void> {
  await sandbox.run('CREATE TABLE markers AS SELECT $1::TIMESTAMP AS current, $2::TIMESTAMP[] AS former', [
    current,
    former.length > 0 ? listValue(former) : null,
  ]);
  for (const statement of historySql.split(';\n')) await sandbox.run(statement);
  await sandbox.run('DROP TABLE stored');
}
