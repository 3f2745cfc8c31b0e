import * as z from 'zod';
import { LogEvent } from '../../../../shared/contract/logs.ts';
import { withLibrary } from '../../library/with-library.ts';
import { procedure } from '../../procedure.ts';
import { eventRange } from '../event-range.ts';
import { runGraph } from './run-graph.ts';
import { statementsOf } from './statements.ts';
import { timelineOf } from './timeline.ts';
import { writesOf } from './writes.ts';

const SHOWN_CHARACTERS = 600;
const EVENTS =
  "from store.run_events where run_id = $runId and ($withDebug or level is distinct from 'debug') and message <> ''";

const inMicroseconds = <Moment extends { clock: number }>(moment: Moment) => ({
  ...moment,
  clock: Math.round(moment.clock * 1000),
});

const timeline = procedure.timeline.use(withLibrary);

export default {
  get: timeline.get.handler(({ context, input }) => timelineOf(context.library, input.runId)),
  graph: timeline.graph.handler(({ context, input }) => runGraph(context.library.db, input.runId)),
  writes: timeline.writes.handler(({ context, input }) => writesOf(context.library, input.runId)),
  statements: timeline.statements.handler(({ context, input }) =>
    statementsOf(context.library.db, input.runId, input.node),
  ),

  logUntil: timeline.logUntil.handler(async ({ context: { library }, input }) => {
    const [seqs] = await library.db.values(
      z.array(z.number()).nullable(),
      `select max(seq, $limit::bigint) ${EVENTS} and clock <= $clock::bigint`,
      inMicroseconds(input),
    );
    if (!seqs?.length) return [];
    const range = await eventRange(library.db, input.runId, Math.min(...seqs), Math.max(...seqs));
    return library.db.rows(
      LogEvent,
      `select * replace (clock / 1000 as clock, left(message, ${SHOWN_CHARACTERS}) as message), length(message) as length
      ${EVENTS} and clock <= $clock::bigint and ${range} order by seq`,
      inMicroseconds(input),
    );
  }),

  step: timeline.step.handler(async ({ context: { library }, input }) => {
    const [nearest, side] = input.forward ? ['min', '>'] : ['max', '<'];
    const [clock = null] = await library.db.values(
      z.number().nullable(),
      `select ${nearest}(clock) / 1000 ${EVENTS} and clock ${side} $clock::bigint`,
      inMicroseconds(input),
    );
    return clock;
  }),
};
