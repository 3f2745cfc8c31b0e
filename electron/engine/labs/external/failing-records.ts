// For ON_ERROR, under which an expression in COPY's select fails a record and not the statement.

import { Failure } from '../../scratch/failing.ts';
import type { Sandbox } from '../../scratch/sandbox.ts';
import { parseQuery, printQuery, type SyntaxNode } from '../../snapshots/translate/syntax-tree.ts';
import { unsupported } from './cursor.ts';
import { callOf } from './nodes.ts';

/** Each costs a query, since only an error tells why it fails. */
const MOST_FAILING = 100;
/** Such a failure is the lab's, and says nothing of the record. */
const NOT_SIMULATED = /^(The lab does not simulate|Snowflake's documentation)/;

export interface FailingRecord {
  path: string;
  number: number;
  error: string;
}

const operator = (name: string, child: SyntaxNode): SyntaxNode => ({
  class: 'OPERATOR',
  type: `OPERATOR_${name}`,
  children: [child],
});

/** `sql` selects a record's path and number first. `sound` is the same without the records that fail. */
export async function withoutFailing(sandbox: Sandbox, sql: string) {
  const select = await parseQuery(sandbox, sql);
  const values = select.select_list?.map((item) => ({ ...item, alias: '' })) ?? [];
  const where = (test: string) =>
    printQuery(sandbox, {
      ...select,
      where_clause: operator(test, operator('TRY', callOf('row', ...values))),
    });
  const records = await sandbox.rows<Omit<FailingRecord, 'error'>>(
    `SELECT path, number FROM (${await where('IS_NULL')}) selected(path, number) LIMIT ${MOST_FAILING + 1}`,
  );
  if (records.length > MOST_FAILING)
    throw unsupported(`ON_ERROR for more than ${MOST_FAILING} records on which the select fails`);
  const failing: FailingRecord[] = [];
  for (const record of records) {
    await sandbox
      .rows(`FROM (${sql}) selected(path, number) WHERE path = $path AND number = $number`, record)
      .catch((error) => {
        if (!(error instanceof Failure) || NOT_SIMULATED.test(error.message)) throw error;
        failing.push({ ...record, error: error.message });
      });
  }
  return { sound: await where('IS_NOT_NULL'), failing };
}
