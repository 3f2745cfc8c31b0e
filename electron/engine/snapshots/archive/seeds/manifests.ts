// A snapshot and all that it ever read, as each manifest of the project has them. They share most of it, so it is read at once.

import * as z from 'zod';
import type { SnapshotInRun } from '../../../../../shared/contract/archived-snapshots.ts';
import { reach } from '../../../../../shared/graph.ts';
import { groupBy } from '../../../../../shared/group-by.ts';
import { rootPackageOf } from '../../../catalog/project.ts';
import type { Queries } from '../../../duckdb/database.ts';
import { jsonOf } from '../../../duckdb/json-of.ts';
import { READS_A_SAMPLE, READS_NO_ROWS } from '../../../runs/empty-runs.ts';
import { TABLE_NAME } from '../../../runs/table-name.ts';
import { CONTRACT, Contract } from './contract.ts';

const text = z.string().nullable();

const Hooks = z
  .array(z.object({ transaction: z.boolean() }).catch({ transaction: true }))
  .nullish()
  .catch(null);

const Member = z.object({
  manifestId: z.number(),
  definitionId: z.string(),
  compiledId: text,
  parents: z.array(z.string()),
});

const Definition = z.object({
  definitionId: z.string(),
  uniqueId: z.string(),
  name: z.string(),
  resourceType: z.string(),
  package: text,
  path: text,
  relationPath: z.array(z.string()),
  /** Its relation's name, by which the warehouse knows it whatever the node is called. */
  table: z.string(),
  materialized: text,
  language: text,
  checksum: text,
  rawCode: text,
  contract: Contract.nullable(),
  /** What another run made of the very same definition, if they all agree. Runs on fewer rows do not count. */
  compiledElsewhere: text,
  config: jsonOf(
    z.looseObject({
      delimiter: z.string().nullish(),
      fast: z.boolean().nullish().catch(null),
      full_refresh: z.boolean().nullish().catch(null),
      column_types: z.record(z.string(), z.string()).nullish(),
      sql_header: z.string().nullish().catch(null),
      'pre-hook': Hooks,
      'post-hook': Hooks,
    }),
  ),
});

export interface Upstream extends z.infer<typeof Definition> {
  compiledCode: string | null;
  parents: string[];
  /** It comes from a package that the project installs. */
  isInstalled: boolean;
  /** The code of dbt-duckdb's macro that loads seeds. */
  loader: string | undefined;
}

/** By unique id. */
export type Manifest = Map<string, Upstream>;

/** For a row of `store.runs`. */
export const NARROWED_BY = `case when ${READS_NO_ROWS} then '--empty' when ${READS_A_SAMPLE} then '--sample' end`;

export const IN_PROJECT = 'project_id = (select project_id from store.runs where run_id = $runId)';

const OF_PROJECT = `content_id in (select content_id from store.run_contents join store.runs using (run_id) where ${IN_PROJECT})`;

const QUERIES = {
  links: `with tables as (
      select distinct unique_id, ${TABLE_NAME} as table_name from store.definitions
      where resource_type in ('seed', 'model', 'snapshot') and definition_id in (select definition_id from store.members where ${OF_PROJECT})
    )
    select distinct child_id as node, parent_id as other from store.edges where ${OF_PROJECT} and child_id in (select unique_id from tables)
    union select any_value(parent_id), child_id from store.edges
    where ${OF_PROJECT} and (select adapter from store.runs where run_id = $runId) = 'postgres'
      and child_id in (select unique_id from store.definitions where materialized = 'view')
    group by content_id, child_id having count(*) = 1
    union select a.unique_id, b.unique_id from tables a join tables b using (table_name) where a.unique_id <> b.unique_id`,
  members: `with parents as (
      select content_id, child_id as unique_id, list_sort(list(parent_id)) as parents
      from store.edges where child_id in (select unnest($nodes)) group by all
    )
    select content_id as manifest_id, definition_id::varchar as definition_id,
      compiled_id::varchar as compiled_id, coalesce(parents, []) as parents
    from store.members left join parents using (content_id, unique_id)
    where unique_id in (select unnest($nodes)) and ${OF_PROJECT}`,
  definitions: `with wanted as (select unnest($definitionIds)::uuid as definition_id),
    agreed as (
      select definition_id, any_value(compiled_id) as text_id from store.members semi join wanted using (definition_id)
      where content_id not in (select content_id from store.run_contents join store.runs using (run_id) where ${NARROWED_BY} is not null and content_id is not null)
      group by all having count(distinct compiled_id) = 1
    )
    select d.* exclude (columns, details, facts) replace (d.definition_id::varchar as definition_id), text as compiled_elsewhere,
      ${CONTRACT} as contract, ${TABLE_NAME} as "table",
      list_filter([database, schema, coalesce(alias, name)], lambda part: part is not null) as relation_path
    from store.definitions d semi join wanted using (definition_id)
    left join agreed using (definition_id) left join store.texts using (text_id)`,
  loaders: `select content_id as manifest_id, raw_code from store.macros join store.definitions using (definition_id)
    where ${OF_PROJECT} and unique_id = 'macro.dbt_duckdb.duckdb__load_csv_rows'`,
  texts:
    'select text_id::varchar as id, text from store.texts where text_id in (select unnest($textIds)::uuid)',
};

export const distinct = <Value>(values: (Value | null)[]) =>
  [...new Set(values)].filter((value) => value !== null);

/** Compiled SQL by its id. */
export async function textsOf(db: Queries, rows: { compiledId: string | null }[]) {
  const textIds = distinct(rows.map(({ compiledId }) => compiledId));
  const Text = z.object({ id: z.string(), text: z.string() });
  const texts = textIds.length > 0 ? await db.rows(Text, QUERIES.texts, { textIds }) : [];
  return new Map(texts.map(({ id, text }) => [id, text]));
}

/** The snapshot, its ancestors in any manifest, the nodes that ever had one of their tables, and views that can write to them. */
async function nodesAround(db: Queries, { runId, uniqueId }: SnapshotInRun): Promise<string[]> {
  const links = await db.rows(z.object({ node: z.string(), other: z.string() }), QUERIES.links, { runId });
  const linksOf = groupBy(links, ({ node }) => node);
  return distinct([
    uniqueId,
    ...reach([uniqueId], (node) => linksOf.get(node)?.map(({ other }) => other) ?? []),
  ]);
}

/** By their content ids, of which `ownId` is that of the snapshot's run. */
export async function manifestsAround(
  db: Queries,
  snapshot: SnapshotInRun,
  ownId: number,
): Promise<Map<number, Manifest>> {
  const { runId } = snapshot;
  const members = await db.rows(Member, QUERIES.members, { runId, nodes: await nodesAround(db, snapshot) });
  const definitionIds = distinct(members.map((one) => one.definitionId));
  const [root, loaders, definitions, textOf] = await Promise.all([
    rootPackageOf(db, ownId),
    db.rows(z.object({ manifestId: z.number(), rawCode: z.string() }), QUERIES.loaders, { runId }),
    db.rows(Definition, QUERIES.definitions, { definitionIds }),
    textsOf(db, members),
  ]);
  const definitionOf = new Map(definitions.map((definition) => [definition.definitionId, definition]));
  const loaderOf = new Map(loaders.map(({ manifestId, rawCode }) => [manifestId, rawCode]));
  const manifests = new Map<number, Manifest>();
  for (const { manifestId, definitionId, compiledId, parents } of members) {
    const definition = definitionOf.get(definitionId);
    if (!definition) continue;
    const manifest: Manifest = manifests.get(manifestId) ?? new Map();
    manifests.set(manifestId, manifest);
    manifest.set(definition.uniqueId, {
      ...definition,
      parents,
      compiledCode: textOf.get(compiledId ?? '') ?? null,
      isInstalled: root !== null && definition.package !== root,
      loader: loaderOf.get(manifestId),
    });
  }
  return manifests;
}
