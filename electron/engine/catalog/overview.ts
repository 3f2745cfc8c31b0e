import type { NodeLink, Overview } from '../../../shared/contract/catalog.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { isTest, RESOURCE_TYPES } from '../../../shared/resource-types.ts';
import { hasFailed } from '../../../shared/statuses.ts';
import type { Library } from '../library/library.ts';
import { foldOutcomes, lastStatuses, runIdsUpTo } from './outcomes.ts';
import { contentOf, edgesOf, entriesOf, LINK, MEMBERS, rootPackageOf } from './project.ts';
import { flipsOf, SUCCEEDED, slowdownOf, VERDICTS, WINDOW } from './trends.ts';

interface Recent {
  id: string;
  seconds: number[] | null;
  verdicts: string[] | null;
}

const among = (statuses: string[]) => `status in ('${statuses.join("', '")}')`;

const RECENT = `{id: id,
  seconds: arg_max(duration_s, turn, ${WINDOW}) filter (${among(SUCCEEDED)} and is_ordinary and duration_s is not null),
  verdicts: arg_max(status, turn, ${WINDOW}) filter (${among(VERDICTS)})}`;

export async function overviewOf(library: Library, runId: string): Promise<Overview> {
  const { db } = library;
  const [contentId, runIds] = await Promise.all([contentOf(library, runId), runIdsUpTo(library, runId)]);
  const [entries, edges, root, models, statuses, recent] = await Promise.all([
    entriesOf(library, contentId),
    edgesOf(library, contentId),
    rootPackageOf(db, contentId),
    db.list<NodeLink & { package: string; isDescribed: boolean; date: string | null }>(
      `{${LINK}, package: package, isDescribed: description is not null, date: facts->>'deprecation_date'}`,
      `from (${MEMBERS}) where resource_type = 'model' and enabled`,
      { contentId },
    ),
    lastStatuses(library, runId),
    foldOutcomes<Recent>(library, runId, runIds, RECENT),
  ]);
  const enabled = entries.filter(
    (entry) => entry.enabled && (entry.type !== 'macro' || entry.package === root),
  );
  const byType = groupBy(enabled, ({ type }) => type);
  const own = models.filter((model) => root === null || model.package === root);
  const tested = new Set(edges.filter(([, child]) => isTest(child)).map(([parent]) => parent));
  const recentOf = new Map(recent.map((item) => [item.id, item]));
  const having = <Finding>(find: (uniqueId: string) => Finding | null) =>
    enabled.flatMap(({ uniqueId, name }) => {
      const finding = find(uniqueId);
      return finding ? [{ uniqueId, name, ...finding }] : [];
    });

  return {
    counts: RESOURCE_TYPES.flatMap((resourceType) => {
      const count = byType.get(resourceType)?.length;
      return count ? { resourceType, count } : [];
    }),
    coverage: {
      models: own.length,
      described: own.filter(({ isDescribed }) => isDescribed).length,
      tested: own.filter(({ uniqueId }) => tested.has(uniqueId)).length,
    },
    troubled: having((id) => {
      const status = statuses[id] ?? '';
      return hasFailed(status) || status === 'warn' ? { status } : null;
    }).sort((a, b) => +hasFailed(b.status) - +hasFailed(a.status)),
    slower: having((id) => slowdownOf(recentOf.get(id)?.seconds ?? [])).sort(
      (a, b) => b.recent - b.usual - (a.recent - a.usual),
    ),
    flipping: having((id) => (isTest(id) ? flipsOf(recentOf.get(id)?.verdicts ?? []) : null)).sort(
      (a, b) => b.flips - a.flips,
    ),
    deprecated: models
      .flatMap(({ uniqueId, name, date }) => (date ? { uniqueId, name, date } : []))
      .sort((a, b) => a.date.localeCompare(b.date)),
  };
}
