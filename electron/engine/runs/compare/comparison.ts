// Two runs, node by node: definitions, what lies below them, and results.

import * as z from 'zod';
import {
  CompareGroup,
  type Comparison,
  type Diff,
  type NodeAspect,
  type NodeChange,
} from '../../../../shared/contract/compare.ts';
import { RunRow } from '../../../../shared/contract/runs.ts';
import { reach } from '../../../../shared/graph.ts';
import { shownName, typeOf } from '../../../../shared/node-names.ts';
import { ONLY_COMPILING } from '../../../../shared/statuses.ts';
import { shortId } from '../../../../shared/words.ts';
import type { Queries } from '../../duckdb/database.ts';
import { remembered } from '../../library/remember.ts';
import { graphOf } from '../failures/graph.ts';
import { findRun } from '../find.ts';
import { compareRuns, type Difference } from './compare-runs.ts';
import { type Edit, editsBetween, type TextPair } from './edits.ts';
import { hunksOf } from './hunks.ts';
import type { RunPair } from './manifests.ts';
import { outcomeGroup, outcomesOf } from './outcomes.ts';
import { seedTexts } from './seeds.ts';

const RESULT_GROUPS: CompareGroup[] = ['status', 'duration', 'selection'];

export const runNamed = async (db: Queries, name: string): Promise<RunRow> =>
  RunRow.parse(
    await db.row(RunRow, 'from store.run_list where run_id = $runId', { runId: await findRun(db, name) }),
  );

export const diffOf = ({ aspect, name, before, after }: TextPair): Diff => ({
  aspect,
  name,
  hunks: hunksOf(before, after),
});

const SNAPSHOT_PLACE = /^target_(?:database|schema): .*/gm;

/** Another target puts tables somewhere else, which would drown all real changes. */
async function withoutMoves(db: Queries, runs: RunPair, differences: Difference[]): Promise<Difference[]> {
  const schemas = await db.values(
    z.string(),
    String.raw`with placed as (
      select unique_id, regexp_extract(relation, '^.*\.') as place from store.run_nodes
      where run_id in ($before, $after) and place <> ''
      qualify count(distinct place) over (partition by unique_id) > 1
    )
    select distinct place from placed order by length(place) desc`,
    runs,
  );
  const unplaced = (text: string) =>
    schemas.reduce((rest, schema) => rest.replaceAll(schema, ''), text.replace(SNAPSHOT_PLACE, ''));
  return differences.filter(
    ({ aspect, before, after }) =>
      (aspect !== 'config' && aspect !== 'compiled') || unplaced(before) !== unplaced(after),
  );
}

function editGroup(node: string, edit: Edit | undefined): CompareGroup | undefined {
  if (!edit) return undefined;
  return typeOf(node) === 'macro' ? 'macros' : edit.how ? 'nodes' : 'compiled';
}

/** Those of the two that ran no node, the base first. */
const compilesAmong = (db: Queries, runs: RunPair) =>
  db.rows(
    z.object({ runId: z.string(), task: z.string() }),
    `select run_id, task from store.runs where run_id in ($before, $after) and list_contains($onlyCompiling, task)
    order by run_id = $after`,
    { ...runs, onlyCompiling: ONLY_COMPILING },
  );

const targetsDiffer = (base: RunRow, run: RunRow) => base.target && run.target && base.target !== run.target;

function doubtsAbout(base: RunRow, run: RunRow): string[] {
  return [
    ...(targetsDiffer(base, run)
      ? [`The targets differ (${base.target}, ${run.target}), so another database or schema is no change.`]
      : []),
    ...(base.projectId === run.projectId ? [] : ['The two runs belong to different projects.']),
  ];
}

export const comparisonOf = remembered(async (library, names: { base: string; run: string }) => {
  const { db } = library;
  const [base, run] = await Promise.all([runNamed(db, names.base), runNamed(db, names.run)]);
  const runs = { before: base.runId, after: run.runId };
  const finding = compareRuns(library, base.runId, run.runId);
  const differences = finding.then((found) =>
    targetsDiffer(base, run) ? withoutMoves(db, runs, found.differences) : found.differences,
  );
  const [{ hasManifests, ...found }, edits, graph, before, after, compiles] = await Promise.all([
    finding,
    editsBetween(db, runs, differences),
    graphOf(db, run.runId),
    outcomesOf(library, base.runId),
    outcomesOf(library, run.runId),
    compilesAmong(db, runs),
  ]);
  const gaps = [
    ...doubtsAbout(base, run),
    ...compiles.map(({ runId, task }) => `Results of run ${shortId(runId)}, since dbt ${task} runs no node.`),
    ...found.gaps,
  ];
  const changed = new Set([...edits].filter(([, { how }]) => how).map(([node]) => node));
  const below = reach(changed, graph.children);

  const hasResults = before.size > 0 && after.size > 0;
  if (!hasResults && compiles.length === 0) gaps.push('Results: not recorded for both runs.');
  const groupsOf = (node: string) =>
    [
      editGroup(node, edits.get(node)),
      below.has(node) && !changed.has(node) ? ('downstream' as const) : undefined,
      hasResults ? outcomeGroup(before.get(node), after.get(node)) : undefined,
    ].filter((group) => group !== undefined);
  const changeOf = (node: string): NodeChange => ({
    node,
    name: shownName(node),
    resourceType: typeOf(node),
    how: edits.get(node)?.how ?? null,
    aspects: [...new Set(edits.get(node)?.texts.map(({ aspect }) => aspect))],
    groups: groupsOf(node),
    before: before.get(node) ?? null,
    after: after.get(node) ?? null,
  });
  const nodes = new Set([...edits.keys(), ...below, ...before.keys(), ...after.keys()]);
  const changes = [...nodes]
    .filter((node) => groupsOf(node).length > 0)
    .sort()
    .map(changeOf);

  const countOf = (group: CompareGroup) =>
    (RESULT_GROUPS.includes(group) ? hasResults : hasManifests)
      ? changes.filter(({ groups }) => groups.includes(group)).length
      : null;
  const summary: Comparison = {
    ...{ base, run, gaps },
    settings: found.differences.filter(({ node }) => node === null).map(diffOf),
    counts: Object.fromEntries(
      CompareGroup.options.map((group) => [group, countOf(group)]),
    ) as Comparison['counts'],
  };
  async function diffsOf(node: string, except?: NodeAspect): Promise<Diff[]> {
    const diffs: Diff[] = [];
    for (const pair of edits.get(node)?.texts ?? []) {
      const files = pair.aspect === 'file' ? await seedTexts(library, runs, node) : null;
      if (pair.aspect !== except) diffs.push(diffOf({ ...pair, ...files }));
    }
    return diffs;
  }
  return { summary, nodes, changes, changeOf, diffsOf, changed, graph, hasManifests };
});
