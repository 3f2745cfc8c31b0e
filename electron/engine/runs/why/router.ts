import { withLibrary } from '../../library/with-library.ts';
import { procedure } from '../../procedure.ts';
import { explain } from './explain.ts';
import { hazardsOf } from './hazards.ts';
import { isParsing, isProjects, messagesOf, printedSeqs } from './messages.ts';
import { lastFullParse } from './parse-facts.ts';
import { sourceCode } from './source-code.ts';
import { vanishedOf } from './vanished.ts';

const why = procedure.why.use(withLibrary);

export default {
  messages: why.messages.handler(({ context, input }) => printedSeqs(context.library, input.runId)),
  explain: why.explain.handler(({ context, input }) => explain(context.library, input.runId, input.seq)),
  source: why.source.handler(({ context, input }) =>
    sourceCode(context.library, input.runId, input.sourceId),
  ),

  parse: why.parse.handler(async ({ context: { library }, input: { runId } }) => {
    const run = await messagesOf(library, runId);
    const { parse, manifest, project, messages } = run;
    const wasReused = parse.kind === 'partial' || parse.kind === 'skipped';
    return {
      ...parse,
      printed: messages.filter((message) => isParsing(message) && isProjects(message)).length,
      vanished: vanishedOf(run),
      lastFullParse: wasReused ? await lastFullParse(library.db, runId) : null,
      hazards: manifest ? await hazardsOf(library.db, project, manifest.contentId) : [],
      manifestRunId: manifest?.runId ?? null,
    };
  }),
};
