import { Refusal } from '../../../../shared/errors.ts';
import { is, type Token, tokensOf } from '../../../../shared/external-lab/tokens.ts';
import { counted } from '../../../../shared/words.ts';
import { quoteName, quoteText } from '../../duckdb/quote.ts';
import { Failure } from '../../scratch/failing.ts';
import type { StoredObject } from './bucket.ts';
import { Cursor, unsupported } from './cursor.ts';
import { withoutFailing } from './failing-records.ts';
import { type CsvFormat, formatIn } from './file-format.ts';
import { Options } from './options.ts';
import { stageIn, translateQuery } from './query.ts';
import { METADATA, recordsOf, type Scan } from './scans.ts';
import { scansOf, stagedSource } from './sources.ts';
import { targetColumns } from './tables.ts';
import { type Answer, type NativeTable, type Stage, status, type Warehouse } from './warehouse.ts';

type Columns = NativeTable['columns'];

interface Outcome {
  path: string;
  parsed: number;
  errors: number;
  firstError: string | null;
  firstLine: number | null;
}

const NOT_IN_A_LOAD = ['WHERE', 'JOIN', 'GROUP', 'ORDER', 'LIMIT', 'DISTINCT', 'QUALIFY', 'UNION', 'OVER'];

/** A plain load is read as the transformation that selects each field in turn. */
function readSelect(cursor: Cursor, count: number): { list: Token[]; from: Token[]; isPlain: boolean } {
  if (!cursor.sees('(')) {
    const list = tokensOf(Array.from({ length: count }, (_, index) => `$${index + 1}`).join());
    return { list, from: [cursor.take('a stage, such as @my_stage', 'stage', 'string')], isPlain: true };
  }
  const select = cursor.bracket();
  select.expect('SELECT');
  const list = select.until(() => select.sees('FROM'));
  select.expect('FROM');
  const from = select.rest();
  const clause = NOT_IN_A_LOAD.find((word) => [...list, ...from].some((token) => is(token, word)));
  if (clause)
    throw new Refusal(
      `The lab's COPY takes no ${clause} in its select. Load all the rows, and query the table.`,
    );
  const given = new Cursor(list).items().length;
  if (given !== count)
    throw new Refusal(`The select gives ${counted(given, 'column')}, but ${count} are to be loaded.`);
  return { list, from, isPlain: false };
}

function chooseFiles(
  warehouse: Warehouse,
  stage: Stage,
  pattern: RegExp | undefined,
  names: string[] | undefined,
): StoredObject[] {
  const present = warehouse.filesAt(stage, pattern);
  const chosen = names?.map((name) => {
    const file = present.find(({ path }) => path === stage.prefix + name);
    if (!file) throw new Refusal(`The file ${stage.root}${stage.prefix}${name} was not found.`);
    return file;
  });
  return [...new Set(chosen ?? present)];
}

/** Fills "lab load" with each record's values in the columns' types, and its first error. */
async function convert(
  warehouse: Warehouse,
  scans: Scan[],
  select: ReturnType<typeof readSelect>,
  columns: Columns,
  format: CsvFormat,
  goesOn: boolean,
) {
  const tokens = [...tokensOf(`select ${METADATA},`), ...select.list, ...tokensOf('from'), ...select.from];
  const { sql } = await translateQuery(warehouse, tokens, { staged: stagedSource(recordsOf(scans)) });
  const mismatch = `CASE WHEN fields <> ${columns.length} AND ${select.isPlain && format.checksFieldCount}
    THEN 'the number of fields (' || fields || ') is not that of the columns (${columns.length})' END`;
  const complaints = columns.map(
    ({ name, type }, index) =>
      `CASE WHEN c${index} IS NULL THEN ${type.complaint(`v${index}`)} || ${quoteText(`, in the column ${name}`)} END`,
  );
  const { sandbox } = warehouse;
  const fill = (selected: string) =>
    sandbox.run(`CREATE OR REPLACE TABLE "lab load" AS
    SELECT path, number, line, ${columns.map(({ type }, index) => `${type.attempt(`v${index}`)} AS c${index}`)},
      coalesce(fault, ${mismatch}, ${complaints}) AS error
    FROM (${selected}) selected(path, number, ${columns.map((_, index) => `v${index}`)})
    RIGHT JOIN (FROM "lab records" WHERE scan IN (${scans.map(({ id }) => id)})) USING (path, number)
    ORDER BY path, number`);
  await fill(sql).catch(async (error) => {
    if (!goesOn || !(error instanceof Failure)) throw error;
    const { sound, failing } = await withoutFailing(sandbox, sql);
    await fill(sound);
    for (const record of failing)
      await sandbox.run(
        'UPDATE "lab load" SET error = coalesce(error, $error) WHERE path = $path AND number = $number',
        { ...record },
      );
  });
  return sandbox.rows<Outcome>(`SELECT path, count(*)::INT AS parsed, count(error)::INT AS errors,
    arg_min(error, line) AS "firstError", min(line) FILTER (error IS NOT NULL) AS "firstLine" FROM "lab load" GROUP BY path ORDER BY path`);
}

export async function copyInto(warehouse: Warehouse, cursor: Cursor): Promise<Answer> {
  if (['stage', 'string'].includes(cursor.peek()?.kind ?? ''))
    throw unsupported('unloading with COPY INTO a location');
  const table = warehouse.relation(cursor.name(), 'table');
  const columns = targetColumns(table, cursor);
  cursor.expect('FROM');
  const select = readSelect(cursor, columns.length);
  const at = stageIn(warehouse, new Cursor(select.from));
  const options = new Options(cursor, 'COPY INTO', 'FILES PATTERN FILE_FORMAT ON_ERROR FORCE');
  const onError = options.choice('ON_ERROR', 'ABORT_STATEMENT', 'CONTINUE', 'SKIP_FILE') ?? 'ABORT_STATEMENT';
  const format = formatIn(options, warehouse.formats) ?? at.format;

  const named = chooseFiles(warehouse, at.stage, options.pattern() ?? at.pattern, options.texts('FILES'));
  const files = options.flag('FORCE', false) ? named : named.filter((file) => !table.loaded.has(file));
  if (files.length < named.length)
    warehouse.notes.add(
      `COPY skipped ${counted(named.length - files.length, 'file')} that it had loaded before. FORCE = TRUE would load the rows twice.`,
    );
  if (files.length === 0) return status('Copy executed with 0 files processed.');

  const scans = await scansOf(warehouse, files, format);
  const outcomes = await convert(warehouse, scans, select, columns, format, onError !== 'ABORT_STATEMENT');
  const failed = outcomes.filter(({ errors }) => errors > 0);
  if (failed[0] && onError === 'ABORT_STATEMENT')
    throw new Refusal(
      `${failed[0].path}, line ${failed[0].firstLine}: ${failed[0].firstError}. Nothing was loaded.`,
    );
  const skipped = onError === 'SKIP_FILE' ? failed.map(({ path }) => path) : [];
  await warehouse.sandbox.run(`INSERT INTO ${table.stored} (${columns.map(({ name }) => quoteName(name))})
    SELECT ${columns.map((_, index) => `c${index}`)} FROM "lab load"
    WHERE error IS NULL AND NOT list_contains([${skipped.map(quoteText)}]::VARCHAR[], path)`);

  const rows = files.map((file) => {
    const {
      parsed = 0,
      errors = 0,
      firstError = null,
      firstLine = null,
    } = outcomes.find(({ path }) => path === file.path) ?? {};
    const loaded = skipped.includes(file.path) ? 0 : parsed - errors;
    const word = errors === 0 ? 'LOADED' : loaded > 0 ? 'PARTIALLY_LOADED' : 'LOAD_FAILED';
    if (word !== 'LOAD_FAILED') table.loaded.add(file);
    return [at.stage.root + file.path, word, parsed, loaded, errors, firstError, firstLine].map(
      (cell) => cell?.toString() ?? null,
    );
  });
  return {
    columns: [
      'file',
      'status',
      'rows_parsed',
      'rows_loaded',
      'errors_seen',
      'first_error',
      'first_error_line',
    ],
    rows,
  };
}
