import { quoteText } from '../../duckdb/quote.ts';
import type { Column } from '../../scratch/sandbox.ts';
import { isTimeType } from '../../tables/column-types.ts';
import { findColumn } from './columns.ts';
import { type Examination, record } from './evidence.ts';
import { nameOf, PLACE, ROWS } from './history.ts';

async function findStaleBookkeeping({ sandbox, roles }: Examination) {
  const flag = quoteText(roles.deleted?.name ?? '');
  await record(
    sandbox,
    'null-deleted-flag',
    'nullFlag',
    `SELECT ${flag}, key, place FROM versions WHERE lacks_flag`,
  );
  await record(
    sandbox,
    'marker-added',
    'lacksMarker',
    'SELECT markers.current::VARCHAR, key, place FROM versions, markers WHERE lacks_marker',
  );
}

const findMassDeletions = ({ sandbox }: Examination) =>
  record(
    sandbox,
    'empty-source',
    'massDeletion',
    `SELECT instant::VARCHAR, key, place FROM versions JOIN instants ON ended = instant
     WHERE deleted >= 2 AND deleted * 2 >= were_open AND NOT is_deletion AND NOT has_null_key
       AND NOT EXISTS (FROM versions next WHERE next.key = versions.key AND next.started = instant AND NOT next.is_deletion)`,
  );

/** Also makes `column_arrivals`: the instants at which a new column may have given every key a version. */
async function findNewColumns({ sandbox, roles }: Examination) {
  const fills = roles.data.map(
    (column) =>
      `{name: ${quoteText(column.name)}, is_appended: ${roles.appended.includes(column)},
        filled: coalesce(min(versions.started) FILTER (${nameOf(column)} IS NOT NULL), 'infinity')}`,
  );
  await sandbox.run(
    `CREATE TABLE first_fills AS SELECT unnest([${fills.join(', ')}], recursive := true) FROM ${ROWS}`,
  );
  await sandbox.run(
    `CREATE TABLE column_arrivals AS
     SELECT DISTINCT max(instant) AS instant FROM first_fills JOIN instants ON instant <= filled
     WHERE closed = were_open AND replaced > 0 AND (is_appended OR instant = filled AND replaced >= 2)
     GROUP BY name`,
  );
  await record(
    sandbox,
    'checked-column-added',
    'massChange',
    `SELECT instant::VARCHAR, key, place FROM versions JOIN column_arrivals ON started = instant
     WHERE follows IS NOT NULL AND NOT is_deletion`,
  );
  for (const column of roles.appended) {
    const name = quoteText(column.name);
    await record(
      sandbox,
      'unfilled-column',
      'unfilled',
      `SELECT ${name}, versions.key, versions.place FROM ${ROWS}
       WHERE versions.is_open AND NOT versions.is_deletion AND ${nameOf(column)} IS NULL
         AND versions.started < (SELECT filled FROM first_fills WHERE name = ${name} AND isfinite(filled))`,
    );
  }
}

/** SQL that is true when a column's two values differ by no more than noise. */
function isNoise(column: Column, isUpdatedAt: boolean): string {
  const [before, after] = [nameOf(column, 'earlier'), nameOf(column)];
  if (isUpdatedAt || column.type.startsWith('TIMESTAMP')) return `${before} < ${after}`;
  const [was, is] = [before, after].map((value) => `TRY_CAST(${value} AS DOUBLE)`);
  const isWithin = (tolerance: number) => `abs(${was} - ${is}) < ${tolerance} * abs(${is})`;
  // A CSV's floats stay text, since their numbers of decimals vary.
  if (column.type === 'VARCHAR')
    return `(regexp_matches(${before} || ' ' || ${after}, '[.][0-9]{10}') AND ${isWithin(1e-12)})`;
  if (column.type === 'FLOAT') return isWithin(1e-6);
  return /^DOUBLE$|^DECIMAL\(\d+,\d\d\)$/.test(column.type) ? isWithin(1e-12) : 'false';
}

async function findNeedlessVersions({ sandbox, roles }: Examination, updatedAt: Column | undefined) {
  const differs = (column: Column) => `${nameOf(column, 'earlier')} IS DISTINCT FROM ${nameOf(column)}`;
  const isMinor = roles.data.map(
    (column) => `(NOT (${differs(column)}) OR ${isNoise(column, column === updatedAt)})`,
  );
  const names = roles.data.map((column) => `CASE WHEN ${differs(column)} THEN ${quoteText(column.name)} END`);
  await sandbox.run(
    `CREATE TABLE needless AS
     SELECT concat_ws(' and ', ${names.join(', ')}) AS differing, versions.key, versions.place, versions.started
     FROM ${ROWS} JOIN exported earlier ON versions.follows = earlier.${PLACE}
     WHERE NOT versions.is_deletion AND NOT versions.after_deletion
       AND versions.key NOT IN (SELECT key FROM blamed) AND ${isMinor.join(' AND ')}`,
  );
  const select = 'SELECT differing, key, place FROM needless';
  await record(
    sandbox,
    'phantom-change',
    'identical',
    `${select} WHERE differing = '' AND started NOT IN (FROM column_arrivals)`,
  );
  await record(sandbox, 'volatile-column', 'volatile', `${select} WHERE differing <> ''`);
}

/** The configured column, or else the one that most often equals a version's start. */
async function findUpdatedAt({ sandbox, roles, settings }: Examination): Promise<Column | undefined> {
  const times = roles.data.filter(({ type }) => isTimeType(type));
  if (settings.updatedAt) return findColumn(times, settings.updatedAt);
  if (times.length === 0) return undefined;
  const matches = times.map(
    (column) => `count(*) FILTER (${nameOf(column)}::TIMESTAMP = ${nameOf(roles.from)}::TIMESTAMP)::INT`,
  );
  const [{ counts = [] } = {}] = await sandbox.rows<{ counts?: number[] }>(
    `SELECT [${matches.join(', ')}] AS counts FROM exported`,
  );
  return Math.max(...counts) > 0 ? times[counts.indexOf(Math.max(...counts))] : undefined;
}

function findClockStarts({ sandbox, settings }: Examination, updatedAt: Column) {
  const rowTime = `${nameOf(updatedAt)}::TIMESTAMP`;
  const lastDatedByRow = settings.updatedAt
    ? "'infinity'"
    : `(SELECT max(versions.started) FROM ${ROWS} WHERE versions.started = ${rowTime})`;
  return record(
    sandbox,
    'strategy-switched',
    'clockStart',
    `SELECT ${quoteText(updatedAt.name)}, versions.key, versions.place FROM ${ROWS}
     WHERE NOT versions.is_deletion AND versions.started > ${rowTime} AND versions.started < ${lastDatedByRow}`,
  );
}

/** Finds what can be wrong with a history whose versions do form a line. Follows `findBrokenHistories`. */
export async function findPatterns(examination: Examination): Promise<void> {
  await findStaleBookkeeping(examination);
  await findMassDeletions(examination);
  if (examination.roles.data.length === 0) return;
  const updatedAt = await findUpdatedAt(examination);
  await findNewColumns(examination);
  await findNeedlessVersions(examination, updatedAt);
  if (updatedAt) await findClockStarts(examination, updatedAt);
}
