// All that a pack says, read once, so that its workbook and its report agree.

import * as z from 'zod';
import { version } from '../../../../package.json';
import { reviewsBySubject } from '../../../../shared/audit/answers.ts';
import { runIdsOf } from '../../../../shared/audit/lists.ts';
import type { ProjectChoice } from '../../../../shared/audit/scope.ts';
import type { Incident, PackOptions } from '../../../../shared/contract/audit.ts';
import type { DiffLine } from '../../../../shared/contract/failures.ts';
import { typeOf } from '../../../../shared/node-names.ts';
import { agreementOf } from '../../integrity/agreement.ts';
import { archivesOf, memberHashes } from '../../integrity/hashes.ts';
import { journalHead } from '../../integrity/journal-head.ts';
import { verifyLibrary } from '../../integrity/verify-library.ts';
import type { Library } from '../../library/library.ts';
import { kindOf } from '../../runs/failures/kind.ts';
import { sharedMessage } from '../../runs/failures/shared-message.ts';
import { type DetailedChange, diffOf, periodChangesOf } from '../changes.ts';
import { factsOf } from '../facts.ts';
import { tableSummaries } from '../feeds.ts';
import { inOrder } from '../finding.ts';
import { OWN_MACROS } from '../manifest-changes.ts';
import { auditRunOf, populationOf } from '../population.ts';
import { projectsOf } from '../projects.ts';
import { frozenSamples } from '../review/sample.ts';

const masked = (incident: Incident): Incident => ({
  ...incident,
  failures: incident.failures.map((failure) => {
    const { status, message } = failure;
    const kind = kindOf(incident.node && typeOf(incident.node), status, message);
    return { ...failure, message: message && sharedMessage(message, { kind, status, phase: null }) };
  }),
});

/** An upgrade rewrites thousands of lines that are none of the project's. */
function printedDiff(detailed: DetailedChange): DiffLine[][] {
  if (detailed.change.name !== OWN_MACROS) return diffOf(detailed);
  return [[{ sign: ' ', number: 1, text: "They come with dbt. Runback's Changes view has the difference." }]];
}

export async function gather(library: Library, options: PackOptions, signal?: AbortSignal) {
  const { scope } = options;
  const facts = await factsOf(library, scope);
  const { completeness, changes, controls, samples, reviews } = facts;
  const { all, history } = await populationOf(library, scope);
  const runIds = runIdsOf(completeness);
  const sampled = new Set(samples.flatMap(({ drawn }) => drawn.flatMap(({ runId }) => runId ?? [])));
  const [archives, agreements, verification, outcomes] = await Promise.all([
    archivesOf(library, [...new Set([...runIds, ...sampled])]),
    agreementOf(library, [...new Set([...runIds, ...sampled])]),
    verifyLibrary(library.paths.folder, { signal }),
    library.db.rows(
      z.object({ runId: z.string(), kind: z.string(), status: z.string(), count: z.number() }),
      `select run_id, regexp_extract(node, '^[a-z_]*') as kind, status, count(*) as count from store.run_results
      where node is not null and list_contains($sampled::varchar[], run_id) group by all order by kind, status`,
      { sampled: ['', ...sampled] },
    ),
  ]);
  const sampledArchives = [];
  for (const archive of archives.filter(({ runIds }) => runIds.some((runId) => sampled.has(runId))))
    sampledArchives.push({ ...archive, members: await memberHashes(library, archive.archiveId, signal) });
  const exports = new Set(history.rows.map(({ archiveId }) => archiveId));
  return {
    ...facts,
    incidents: options.rowValues ? facts.incidents : facts.incidents.map(masked),
    ...{ options, version, archives, sampledArchives, agreements, verification, outcomes },
    project: (await projectsOf(library)).find(
      ({ projectId }) => projectId === scope.projectId,
    ) as ProjectChoice,
    findings: inOrder([...completeness.findings, ...changes.findings, ...controls.findings]),
    diffs: new Map(
      (await periodChangesOf(library, scope)).map((each) => [each.change.id, printedDiff(each)]),
    ),
    tables: await tableSummaries(library, scope),
    frozen: frozenSamples(library, scope),
    sampledRuns: all.filter(({ runId }) => sampled.has(runId)).map((run) => auditRunOf(run, scope)),
    historyExports: [...library.holdings.archives.values()].filter(({ archiveId }) => exports.has(archiveId)),
    reviewsOf: reviewsBySubject(reviews),
    writtenAt: new Date().toISOString(),
    head: journalHead(library),
  };
}
export type Evidence = Awaited<ReturnType<typeof gather>>;
