import type { DuckDBConnection } from '@duckdb/node-api';
import { isRefusal, messageOf, Refusal } from '../../../shared/errors.ts';
import { quoteName, quoteText } from '../duckdb/quote.ts';
import { findCsvLayout } from './csv-layout.ts';
import { describe, firstRow, type Stage } from './stage.ts';
import { stageCsv } from './stage-csv.ts';
import type { TableFile } from './table-file.ts';

async function stageParquet(connection: DuckDBConnection, file: TableFile, limit: string): Promise<Stage> {
  const relation = `(FROM read_parquet(${quoteText(file.pattern)}, hive_partitioning = false) ${limit})`;
  const columns = (await describe(connection, relation)).map((column) => ({
    ...column,
    sql: quoteName(column.name),
  }));
  return { file, relation, columns, mayUseDecimalComma: false };
}

async function stageJson(
  connection: DuckDBConnection,
  stageName: string,
  file: TableFile,
  limit: string,
): Promise<Stage | undefined> {
  const relation = quoteName(stageName);
  const reading = `${quoteText(file.pattern)}, format = 'auto', compression = '${file.compression}', hive_partitioning = false`;
  if (!(await firstRow(connection, `FROM read_json_objects(${reading}) LIMIT 1`))) return undefined;
  await connection.run(
    `CREATE TEMP TABLE ${relation} AS SELECT COLUMNS(*)::JSON ->> '$' AS "\\0"
     FROM read_json(${reading}, records = true, maximum_depth = 1, sample_size = -1,
       map_inference_threshold = -1, field_appearance_threshold = 0) ${limit}`,
  );
  const columns = (await describe(connection, relation)).map(({ name }) => ({ name, sql: quoteName(name) }));
  return { file, relation, columns, mayUseDecimalComma: false };
}

/** Text lands in a temporary table named `stageName`; Parquet stays where it is. Undefined for an empty file. */
export async function stageFile(
  connection: DuckDBConnection,
  stageName: string,
  file: TableFile,
  {
    givenNames,
    isOrderLost,
    rowLimit,
  }: { givenNames?: readonly string[]; isOrderLost?: boolean; rowLimit?: number },
): Promise<Stage | undefined> {
  const limit = rowLimit ? `LIMIT ${rowLimit}` : '';
  try {
    if (file.format === 'parquet') return await stageParquet(connection, file, limit);
    if (file.format === 'json') return await stageJson(connection, stageName, file, limit);
    const layout = findCsvLayout(file, givenNames, isOrderLost);
    return layout && (await stageCsv(connection, stageName, file, layout, limit));
  } catch (error) {
    if (isRefusal(error)) throw error;
    const format = { parquet: 'Parquet', json: 'JSON lines', csv: 'CSV' }[file.format];
    const cause = messageOf(error).split('\n')[0];
    throw new Refusal(`${file.name} cannot be read as ${format} (${cause}). Export it again.`);
  }
}
