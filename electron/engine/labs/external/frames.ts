import { columnsFrom } from '../../../../shared/columns.ts';
import type { LabFrame, LabStep } from '../../../../shared/contract/external-lab.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { formatCount } from '../../../../shared/words.ts';
import { quoteName } from '../../duckdb/quote.ts';
import { shortName } from './cursor.ts';
import { relationSource } from './query.ts';
import type { Warehouse } from './warehouse.ts';

const MOST_ROWS = 50_000;

/** A scenario writes its names as a dbt project would. */
const scenarioName = (name: string) => (/^[A-Z_][A-Z\d_]*$/.test(name) ? name.toLowerCase() : name);

async function contentOf(warehouse: Warehouse, name: string): Promise<Omit<LabFrame, 'line'>> {
  const source = await relationSource(warehouse, name);
  const names = source.hasMetadata ? source.columns.slice(1) : source.columns;
  if (names.length === 0)
    throw new Refusal(
      `${shortName(name)} has no column but VALUE. Declare the columns that the snapshot should see.`,
    );
  const sql = `SELECT ${names.map(quoteName)} FROM (${source.sql})`;
  const columns = await warehouse.sandbox.columns(sql);
  const rows = await warehouse.sandbox.rows<Record<string, string | null>>(
    `SELECT ${names.map((one) => `${quoteName(one)}::VARCHAR AS ${quoteName(scenarioName(one))}`)} FROM (${sql}) LIMIT ${MOST_ROWS + 1}`,
  );
  if (rows.length > MOST_ROWS)
    throw new Refusal(
      `${shortName(name)} has more than ${formatCount(MOST_ROWS)} rows. Make a view of fewer, or open its files in the workbench.`,
    );
  return {
    columns: columnsFrom(columns.map((column) => [scenarioName(column.name), column.type.toLowerCase()])),
    rows,
  };
}

const fingerprint = ({ rows }: Pick<LabFrame, 'rows'>) =>
  rows
    .map((row) => JSON.stringify(row))
    .sort()
    .join();

/** The table's rows after each statement that changed them, since it took its last set of columns. */
export async function framesOf(
  warehouse: Warehouse,
  steps: AsyncIterable<LabStep>,
  name: string,
): Promise<LabFrame[]> {
  let frames: LabFrame[] = [];
  let failure: unknown;
  for await (const { line, kind, error } of steps) {
    if (error || kind === 'query' || kind === 'list' || !warehouse.relations.has(name)) continue;
    try {
      const frame = { line, ...(await contentOf(warehouse, name)) };
      failure = undefined;
      if (
        JSON.stringify(frames[0]?.columns) !== JSON.stringify(frame.columns) ||
        frames[0]?.rows.length === 0
      )
        frames = [frame];
      else if (fingerprint(frames.at(-1) as LabFrame) !== fingerprint(frame)) frames.push(frame);
    } catch (error) {
      // Only the table's last state must be readable: a script may well begin with a mistake.
      failure = error;
    }
  }
  warehouse.relation(name);
  if (failure) throw failure;
  return frames;
}
