import { z } from 'zod';
import { LogEvent, type LogFilter, Phase, PhaseSpan, Statement } from '../../../shared/contract/logs.ts';
import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { allOf } from './paging.ts';

const LEVELS = "['debug', 'info', 'warn', 'error']";
const PREVIEW_CHARACTERS = 20_000;

const eventsOf = (filter: LogFilter) =>
  `from store.run_events where run_id = $runId and ${allOf(filter, {
    phase: 'phase = $phase',
    node: filter.node === null ? 'node is null' : 'node = $node',
    level: `coalesce(list_position(${LEVELS}, level) >= list_position(${LEVELS}, $level), true)`,
    search: "regexp_matches(message, $search, 'il')",
  })}`;

const logs = procedure.logs.use(withLibrary);

export const logsRouter = {
  events: logs.events.handler(async ({ context: { library }, input }) => {
    // Sorting the numbers alone spares sorting every message of a large log.
    const page = await library.db.row(
      z.object({ total: z.number(), seqs: z.array(z.number()).nullable() }),
      `select count(*) as total, list_sort(list(seq))[$offset + 1 : $offset + $limit] as seqs ${eventsOf(input)}`,
      input,
    );
    const { total = 0, seqs } = page ?? {};
    if (!seqs?.length) return { total, rows: [] };
    const rows = await library.db.rows(
      LogEvent,
      `select seq, clock / 1000 as clock, level, thread, phase, node, length(message) as length,
        ${input.whole ? 'message' : `left(message, ${PREVIEW_CHARACTERS})`} as message
      from store.run_events
      where run_id = $runId and seq in (select unnest($seqs)) order by seq`,
      { runId: input.runId, seqs },
    );
    return { total, rows };
  }),

  position: logs.position.handler(async ({ context: { library }, input }) => {
    const [position = 0] = await library.db.values(
      z.number(),
      `select count(*) ${eventsOf(input)} and seq < $seq`,
      input,
    );
    return position;
  }),

  phases: logs.phases.handler(async ({ context: { library }, input }) => {
    const spans = await library.db.rows(
      PhaseSpan,
      `select phase, count(*) as events, count(distinct node) as nodes,
        (min(clock) - min(min(clock)) over ()) / 1e6 as "from", (max(clock) - min(min(clock)) over ()) / 1e6 as "to"
      from store.run_events where run_id = $runId group by phase`,
      input,
    );
    return spans.sort((a, b) => Phase.options.indexOf(a.phase) - Phase.options.indexOf(b.phase));
  }),

  statements: logs.statements.handler(({ context: { library }, input }) =>
    library.db.rows(
      Statement,
      'select *, duration_s as duration_seconds from store.run_statements where run_id = $runId and node = $node order by seq',
      input,
    ),
  ),
};
