// What became of the transaction around a statement.

import * as z from 'zod';
import type { WritingStatement } from '../../../../shared/contract/failures.ts';
import type { RunDetail } from '../../../../shared/contract/runs.ts';
import type { Queries } from '../../duckdb/database.ts';
import { LONGEST_BARE, transactionWord } from '../../logs/statements.ts';

interface Turn {
  seq: number;
  word: NonNullable<ReturnType<typeof transactionWord>>;
}

/** dbt logs a ROLLBACK for these adapters too, which then send nothing. */
const WITHOUT_TRANSACTIONS = ['spark', 'databricks', 'trino'];

/** Each BEGIN, COMMIT and ROLLBACK of a node that took effect, in order. */
export async function transactionTurns(
  db: Queries,
  { runId, adapter }: RunDetail,
  node: string | null,
  failingSeq: number | undefined,
): Promise<Turn[]> {
  if (WITHOUT_TRANSACTIONS.includes(adapter ?? '')) return [];
  const events = await db.rows(
    z.object({ seq: z.number(), message: z.string() }),
    `select seq, message from store.run_events
    where run_id = $runId and node is not distinct from $node and length(message) < $longest
      and regexp_matches(message, '(?is)^On .*(begin|commit|rollback)')
    order by seq`,
    { runId, node, longest: 2 * LONGEST_BARE },
  );
  const turns = events.flatMap(({ seq, message }) => {
    const word = transactionWord(message.slice(message.indexOf(': ') + 2));
    return word ? { seq, word } : [];
  });
  // A COMMIT that was refused ended nothing. dbt logs each twice: as its intent, and as sent.
  const refused = turns.findIndex(({ seq }) => seq === failingSeq);
  return turns.filter(({ word }, at) => word !== 'commit' || (at !== refused && at !== refused - 1));
}

export function fateAt(seq: number, turns: Turn[]): Pick<WritingStatement, 'endedBy' | 'isLeftOpen'> {
  const isInside = turns.findLast((turn) => turn.seq < seq)?.word === 'begin';
  const later = turns.filter((turn) => turn.seq > seq).map(({ word }) => word);
  // Sent before the BEGIN, it is no part of the transaction that then ends.
  const endedBy = !isInside && later[0] === 'begin' ? null : (later.find((word) => word !== 'begin') ?? null);
  return { endedBy, isLeftOpen: isInside && endedBy === null };
}
