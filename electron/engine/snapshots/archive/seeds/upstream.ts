import * as z from 'zod';
import type { SnapshotInRun } from '../../../../../shared/contract/archived-snapshots.ts';
import { groupBy } from '../../../../../shared/group-by.ts';
import { rootPackageOf } from '../../../catalog/project.ts';
import type { Queries } from '../../../duckdb/database.ts';
import { jsonOf } from '../../../duckdb/json-of.ts';
import { WAS_SPARED } from '../../../runs/spared.ts';
import { type BuildHistory, buildHistories, NARROWED_BY } from './builds.ts';
import { CONTRACT, Contract } from './contract.ts';

const text = z.string().nullable();

const Hooks = z.array(z.unknown()).nullish().catch(null);

const Member = z.object({
  manifestId: z.number(),
  uniqueId: z.string(),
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
      column_types: z.record(z.string(), z.string()).nullish(),
      sql_header: z.string().nullish().catch(null),
      'pre-hook': Hooks,
      'post-hook': Hooks,
    }),
  ),
});

const Result = z.object({ runId: z.string(), node: z.string(), compiledId: text, wasBuilt: z.boolean() });

export interface Upstream extends z.infer<typeof Definition> {
  compiledCode: string | null;
  parents: string[];
  wasBuilt: boolean;
  /** It comes from a package that the project installs. */
  isInstalled: boolean;
  history: BuildHistory;
  /** The code of dbt-duckdb's macro that loads seeds. */
  loader: string | undefined;
}

interface Run {
  runId: string;
  manifestId: number | null;
}

const QUERIES = {
  members: `with recursive own_edges as (from store.edges where content_id in (select unnest($manifestIds))),
    wanted(content_id, unique_id) as (
      select unnest($manifestIds), $uniqueId::varchar
      union select e.content_id, parent_id from own_edges e join wanted w on w.content_id = e.content_id and child_id = unique_id
    ),
    parents as (
      select content_id, unique_id, list(parent_id order by parent_id) as parents
      from wanted join own_edges using (content_id) where child_id = unique_id group by all
    )
    select content_id as manifest_id, unique_id, definition_id::varchar as definition_id,
      compiled_id::varchar as compiled_id, coalesce(parents, []) as parents
    from store.members semi join wanted using (content_id, unique_id) left join parents using (content_id, unique_id)`,
  definitions: `with wanted as (select unnest($definitionIds)::uuid as definition_id),
    agreed as (
      select definition_id, any_value(compiled_id) as text_id from store.members semi join wanted using (definition_id)
      where content_id not in (select content_id from store.run_contents join store.runs using (run_id) where ${NARROWED_BY} is not null and content_id is not null)
      group by all having count(distinct compiled_id) = 1
    )
    select d.* exclude (columns, details, facts) replace (d.definition_id::varchar as definition_id), text as compiled_elsewhere,
      ${CONTRACT} as contract,
      list_filter([database, schema, coalesce(alias, name)], lambda part: part is not null) as relation_path
    from store.definitions d semi join wanted using (definition_id)
    left join agreed using (definition_id) left join store.texts using (text_id)`,
  loaders: `select content_id as manifest_id, raw_code from store.macros join store.definitions using (definition_id)
    where content_id in (select unnest($manifestIds)) and unique_id = 'macro.dbt_duckdb.duckdb__load_csv_rows'`,
  results: `select run_id, node, any_value(compiled_id)::varchar as compiled_id,
      bool_or(status = 'success' and not ${WAS_SPARED}) as was_built
    from store.run_results where run_id in (select unnest($runIds)) and node in (select unnest($nodes)) group by all`,
  texts:
    'select text_id::varchar as id, text from store.texts where text_id in (select unnest($textIds)::uuid)',
};

const distinct = <Value>(values: (Value | null)[]) => [...new Set(values)].filter((value) => value !== null);

/** A snapshot and all that it reads, as each of many runs had them. They share most of it, so it is read at once. */
export async function upstreamIn(
  db: Queries,
  { runId, uniqueId }: SnapshotInRun,
  runs: Run[],
): Promise<(run: Run) => Upstream[]> {
  const manifestIds = distinct(runs.map(({ manifestId }) => manifestId));
  const newest = manifestIds.at(-1);
  if (newest === undefined) return () => [];
  const members = await db.rows(Member, QUERIES.members, { manifestIds, uniqueId });
  const nodes = distinct(members.map((one) => one.uniqueId));
  const [root, historyOf, loaders, definitions, results] = await Promise.all([
    rootPackageOf(db, newest),
    buildHistories(db, runId, nodes),
    db.rows(z.object({ manifestId: z.number(), rawCode: z.string() }), QUERIES.loaders, { manifestIds }),
    db.rows(Definition, QUERIES.definitions, {
      definitionIds: distinct(members.map((one) => one.definitionId)),
    }),
    db.rows(Result, QUERIES.results, {
      runIds: runs.map(({ runId }) => runId),
      nodes,
    }),
  ]);
  const textIds = distinct([...members, ...results].map(({ compiledId }) => compiledId));
  const texts = await db.rows(z.object({ id: z.string(), text: z.string() }), QUERIES.texts, { textIds });

  const membersOf = groupBy(members, ({ manifestId }) => manifestId);
  const definitionOf = new Map(definitions.map((definition) => [definition.definitionId, definition]));
  const resultOf = new Map(results.map((result) => [`${result.runId} ${result.node}`, result]));
  const loaderOf = new Map(loaders.map(({ manifestId, rawCode }) => [manifestId, rawCode]));
  const textOf = new Map(texts.map(({ id, text }) => [id, text]));
  return ({ runId, manifestId }) =>
    (membersOf.get(manifestId ?? 0) ?? []).flatMap(({ uniqueId, definitionId, compiledId, parents }) => {
      const [definition, result] = [definitionOf.get(definitionId), resultOf.get(`${runId} ${uniqueId}`)];
      const compiledCode = textOf.get(compiledId ?? result?.compiledId ?? '') ?? null;
      const [wasBuilt, history] = [result?.wasBuilt ?? false, historyOf(runId, uniqueId)];
      if (!definition) return [];
      const isInstalled = root !== null && definition.package !== root;
      const loader = loaderOf.get(manifestId ?? 0);
      return { ...definition, compiledCode, parents, wasBuilt, isInstalled, history, loader };
    });
}
