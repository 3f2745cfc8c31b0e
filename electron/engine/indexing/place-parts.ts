// What a part's neighbours in its archive tell about it: its Snowflake query, and its project.

import { groupBy } from '../../../shared/group-by.ts';
import { isUniqueId } from '../../../shared/node-names.ts';
import { directoryOf, liveFolderOf, queryFolderOf, rotationOf, runFolderOf } from '../archive/paths.ts';
import type { Part } from './part.ts';
import type { Reading, StagedPart } from './reading.ts';

export type Surroundings = Pick<
  Part,
  'folder' | 'queryId' | 'queryIdInferred' | 'objectName' | 'folderProject' | 'folderAdapter' | 'inDeploy'
>;

export interface PlacedPart extends StagedPart, Surroundings {
  /** The manifest whose nodes this log's labels most likely name. */
  manifest: StagedPart | undefined;
}

/** Leftovers of earlier runs ship in a query's folder too; the query is the last invocation in its log. */
function queryOwner(parts: StagedPart[]): { runId: string | undefined; inferred: boolean } {
  const logged = parts.findLast(({ facts }) => facts.kind === 'log');
  if (logged) return { runId: logged.facts.ownRunId, inferred: false };
  const newest = parts.toSorted((a, b) => (a.facts.generatedAt ?? 0) - (b.facts.generatedAt ?? 0)).at(-1);
  return { runId: newest?.facts.ownRunId, inferred: true };
}

/**
 * Only a deploy's results hold the project itself. Its runs are the last compile, and the `deps` that Snowflake
 * may run first. A project that someone zipped after a compile of their own lies in no folder of Snowflake's.
 */
function deployedRuns(parts: StagedPart[], projectFolders: string[]): Set<string> {
  const resultsOf = (path: string) =>
    queryFolderOf(path)?.queryId ?? /^.*dbt_artifacts[^/]*\.zip\//i.exec(path)?.[0];
  const byResults = groupBy(parts, ({ facts }) => resultsOf(facts.path));
  const deployed = new Set<string>();
  for (const folder of projectFolders) {
    const isAtRoot = /(query_id_[^/]*|dbt_artifacts[^/]*\.zip)$/i.test(folder);
    const inResults = (isAtRoot && byResults.get(resultsOf(`${folder}/`))) || [];
    const { runId } = queryOwner(inResults);
    if (!inResults.some(({ facts }) => facts.ownRunId === runId && facts.command === 'compile')) continue;
    for (const { facts } of inResults) {
      if (facts.ownRunId === runId || facts.command === 'deps') deployed.add(facts.ownRunId);
    }
  }
  return deployed;
}

const uniqueIdsIn = (logs: StagedPart[]) =>
  logs.flatMap(({ nodeNames }) => nodeNames.flatMap((name) => (name && isUniqueId(name) ? name : [])));

/** Packages' nodes run too, but the project's own nearly always run most often. */
function commonestPackage(logs: StagedPart[]): string | null {
  const packages = [
    ...groupBy(
      logs.flatMap((log) => [...new Set(uniqueIdsIn([log]))]),
      (id) => id.split('.')[1] ?? null,
    ),
  ];
  return packages.sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? null;
}

/** Loose downloads of several projects can share a folder, so nothing in the file may speak against the manifests. */
function ifItFits(inFile: StagedPart[], manifests: StagedPart[] = []): StagedPart | undefined {
  const { project, adapter } = manifests.at(-1)?.facts ?? {};
  const adapters = inFile.flatMap(({ facts }) => facts.adapter ?? []);
  const ids = uniqueIdsIn(inFile);
  const fits =
    manifests.every(({ facts }) => facts.project === project) &&
    (adapters.length === 0 || adapters.includes(adapter ?? '')) &&
    (ids.length === 0 || ids.some((id) => id.split('.')[1] === project));
  return fits ? manifests.at(-1) : undefined;
}

export function placeParts({ parts, projectNames }: Reading): PlacedPart[] {
  const manifests = parts.filter(({ facts }) => facts.kind === 'manifest');
  const manifestByRun = groupBy(manifests, ({ facts }) => facts.ownRunId);
  const manifestByFolder = groupBy(manifests, ({ facts }) => runFolderOf(facts.path));
  const manifestByStage = groupBy(manifests, ({ facts }) =>
    directoryOf(queryFolderOf(facts.path)?.folder ?? ''),
  );
  const byQuery = groupBy(parts, ({ facts }) => queryFolderOf(facts.path)?.queryId);
  const owners = new Map([...byQuery].map(([queryId, inFolder]) => [queryId, queryOwner(inFolder)]));
  const deployed = deployedRuns(parts, [...projectNames.keys()]);

  const placed = new Map<StagedPart, PlacedPart>();
  for (const [file, inFile] of groupBy(parts, ({ facts }) => rotationOf(facts.path).set)) {
    const folder = runFolderOf(file);
    const query = queryFolderOf(file);
    const neighbour =
      inFile.map(({ facts }) => manifestByRun.get(facts.ownRunId)?.[0]).findLast(Boolean) ??
      ifItFits(inFile, manifestByFolder.get(folder)) ??
      // The queries in one results stage are all one object's.
      ifItFits(inFile, query ? manifestByStage.get(directoryOf(query.folder)) : []);
    const adapters = new Set(inFile.flatMap(({ facts }) => facts.adapter ?? []));
    const folderProject = neighbour?.facts.project ?? projectNames.get(folder) ?? commonestPackage(inFile);
    const folderAdapter =
      neighbour?.facts.adapter ?? (adapters.size === 1 ? ([...adapters][0] ?? null) : null);
    const owner = query && owners.get(query.queryId);

    for (const part of inFile) {
      const ownsQuery = owner?.runId === part.facts.ownRunId;
      placed.set(part, {
        ...part,
        folder,
        folderProject,
        folderAdapter,
        manifest: manifestByRun.get(part.facts.ownRunId)?.[0] ?? neighbour,
        queryId: ownsQuery ? (query?.queryId ?? null) : null,
        queryIdInferred: ownsQuery && Boolean(owner?.inferred),
        objectName: (query ?? liveFolderOf(file))?.objectName ?? null,
        inDeploy: deployed.has(part.facts.ownRunId),
      });
    }
  }
  return parts.flatMap((part) => placed.get(part) ?? []);
}
