import * as z from 'zod';
import { agreementFigures, answersOf } from '../../../shared/audit/answers.ts';
import { runIdsOf } from '../../../shared/audit/lists.ts';
import { Refusal } from '../../../shared/errors.ts';
import { agreementOf } from '../integrity/agreement.ts';
import { withLibrary } from '../library/with-library.ts';
import { procedure } from '../procedure.ts';
import { allChangesOf, changesOf, diffOf } from './changes.ts';
import { completenessOf } from './completeness.ts';
import { controlsOf } from './controls.ts';
import { factsOf } from './facts.ts';
import { feedsOf } from './feeds.ts';
import { incidentsOf } from './incidents.ts';
import { executes, populationOf } from './population.ts';
import { projectsOf } from './projects.ts';
import { joinTickets } from './review/join-tickets.ts';
import { addRemarks, reviewsOf, withdraw } from './review/remarks.ts';
import { drawSample, samplesOf } from './review/sample.ts';
import { straysOf } from './review/strays.ts';
import { readTickets } from './review/ticket-file.ts';

const { audit } = procedure;

export default audit.router({
  projects: audit.projects.use(withLibrary).handler(({ context }) => projectsOf(context.library)),
  answers: audit.answers.use(withLibrary).handler(async ({ context: { library }, input }) => {
    const facts = await factsOf(library, input.scope);
    const runIds = runIdsOf(facts.completeness);
    return answersOf(facts, [
      { text: 'Verify the originals and the journal', view: 'integrity', show: 'verify' },
      ...(input.comparesFiles ? agreementFigures(await agreementOf(library, runIds)) : []),
    ]);
  }),
  completeness: audit.completeness
    .use(withLibrary)
    .handler(({ context, input }) => completenessOf(context.library, input.scope)),
  incidents: audit.incidents
    .use(withLibrary)
    .handler(({ context, input }) => incidentsOf(context.library, input.scope)),
  changes: audit.changes
    .use(withLibrary)
    .handler(({ context, input }) => changesOf(context.library, input.scope)),
  controls: audit.controls
    .use(withLibrary)
    .handler(({ context, input }) => controlsOf(context.library, input.scope)),
  verdicts: audit.verdicts.use(withLibrary).handler(async ({ context: { library }, input }) => {
    const agreements = await agreementOf(library, runIdsOf(await populationOf(library, input.scope)));
    return agreements.map(({ checks: _, ...verdict }) => verdict);
  }),
  feeds: audit.feeds
    .use(withLibrary)
    .handler(({ context, input }) => feedsOf(context.library, input.scope, input.day, input.node)),

  diff: audit.diff.use(withLibrary).handler(async ({ context, input }) => {
    const { changes } = await allChangesOf(context.library, input.scope);
    const found = changes.find(({ change }) => change.id === input.id);
    if (!found) throw new Refusal('The runs in the library no longer show that change.');
    return diffOf(found);
  }),

  results: audit.results
    .use(withLibrary)
    .handler(async ({ context: { library }, input: { scope, node } }) => {
      const { runs } = await populationOf(library, scope);
      const rows = await library.db.rows(
        z.object({ runId: z.string(), status: z.string() }),
        'select run_id, status from store.run_results where node = $node',
        { node },
      );
      const statuses = new Map(rows.map(({ runId, status }) => [runId, status]));
      return runs.filter(executes).flatMap(({ runId, startedAt }) => {
        const status = statuses.get(runId);
        return status ? { runId, status, at: startedAt } : [];
      });
    }),

  reviews: audit.reviews
    .use(withLibrary)
    .handler(({ context, input }) => reviewsOf(context.library, input.projectId)),
  strays: audit.strays.use(withLibrary).handler(({ context }) => straysOf(context.library)),
  remark: audit.remark
    .use(withLibrary)
    .handler(({ context, input }) => addRemarks(context.library, input.remarks)),
  withdraw: audit.withdraw
    .use(withLibrary)
    .handler(({ context, input }) => withdraw(context.library, input.reviewId, input.by)),
  joinTickets: audit.joinTickets
    .use(withLibrary)
    .handler(async ({ context, input: { scope, path, ...reading } }) =>
      joinTickets(context.library, scope, await readTickets(path, { ...reading, timeZone: scope.timeZone })),
    ),
  samples: audit.samples
    .use(withLibrary)
    .handler(({ context, input }) => samplesOf(context.library, input.scope)),
  draw: audit.draw
    .use(withLibrary)
    .handler(({ context, input: { scope, ...order } }) => drawSample(context.library, scope, order)),

  evidence: audit.evidence
    .use(withLibrary)
    .handler(async ({ context: { library, host }, input: { folder, pdf, ...options }, signal }) => {
      const { writePack } = await import('./evidence/pack.ts');
      return writePack(library, folder, options, { signal, printPdf: pdf ? host.printPdf : undefined });
    }),
  evidenceZip: audit.evidenceZip.use(withLibrary).handler(async ({ context, input, signal }) => {
    const { zippedPack } = await import('./evidence/pack.ts');
    return zippedPack(context.library, input, signal);
  }),
});
