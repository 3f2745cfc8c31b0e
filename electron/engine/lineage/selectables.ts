import * as z from 'zod';
import { labelsOf } from '../catalog/outcomes.ts';
import { contentOf, MEMBERS, rootPackageOf, TAGS } from '../catalog/project.ts';
import { remembered } from '../library/remember.ts';
import { graphOf } from '../runs/failures/graph.ts';
import type { Candidate } from './selector/methods.ts';

/** All that selectors can ask of a run. */
export const selectablesOf = remembered(async (library, runId: string) => {
  const { db } = library;
  const contentId = await contentOf(library, runId);
  const [candidates, graph, rootPackage, [dbtVersion = null], results, labels] = await Promise.all([
    db.list<Candidate>(
      `{node: unique_id, fqn: coalesce(details->>'$.fqn[*]', []), type: resource_type, name: name, package: package,
        path: path, patchPath: facts->>'patch_path', sourceName: details->>'source_name',
        testName: facts->>'$.test_metadata.name', access: facts->>'access', version: facts->>'version',
        latestVersion: facts->>'latest_version',
        -- dbt does not select a metric by the tags in its config.
        tags: if(resource_type = 'unit_test' or json_exists(facts, 'tags'), ${TAGS}, []), config: config}`,
      `from (${MEMBERS}) where enabled`,
      { contentId },
    ),
    graphOf(db, runId),
    rootPackageOf(db, contentId),
    db.values(z.string().nullable(), 'select dbt_version from store.runs where run_id = $runId', { runId }),
    db.list<[string, string]>('[node, status]', 'from store.run_results where run_id = $runId', { runId }),
    labelsOf(library, runId),
  ]);
  const ids = new Map(labels.map(({ label, uniqueId }) => [label, uniqueId]));
  const statuses = new Map(results.map(([node, status]) => [ids.get(node) ?? node, status]));
  return { project: { candidates, rootPackage, dbtVersion, statuses }, graph };
});
