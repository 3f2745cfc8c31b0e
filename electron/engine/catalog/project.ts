import * as z from 'zod';
import type { NodeLink } from '../../../shared/contract/catalog.ts';
import { Refusal } from '../../../shared/errors.ts';
import { shortId } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import type { Parameters } from '../duckdb/parameters.ts';
import type { Library } from '../library/library.ts';
import { rememberedByContent } from '../library/remember.ts';
import { nearestArtifact } from '../runs/find.ts';

/** A node or a macro, without its code and columns. */
export interface Entry extends NodeLink {
  type: string;
  enabled: boolean;
  package: string | null;
  path: string | null;
  /** Database, schema and alias, if it stands for a table or a view. */
  table: (string | null)[] | null;
  tags: string[];
  definitionId: string;
  /** A generic test's name, its `model` argument and its column. */
  generic: { kind: string; model: string | null; column: string | null } | null;
  /** The node that a test was written for, where the manifest says. */
  attachedTo: string | null;
}

const definitionsIn = (table: string) =>
  `select d.* from store.definitions d semi join (from store.${table} where content_id = $contentId) using (definition_id)`;

export const MEMBERS = definitionsIn('members');

/** A manifest's nodes and macros, and one definition of each disabled node that no enabled one replaces. */
export const DEFINITIONS = `${MEMBERS} union all ${definitionsIn('macros')} union all (
  from (${definitionsIn('disabled')})
  where unique_id not in (select unique_id from store.members where content_id = $contentId)
  qualify row_number() over (partition by unique_id order by definition_id) = 1
)`;

/** Sources, and the versions of a model, share their bare names. */
export const TITLE = `case
  when resource_type = 'source' then concat_ws('.', details->>'source_name', name)
  when resource_type = 'model' then concat_ws('.v', name, facts->>'version')
  else name end`;

export const TABLE = `case
  when resource_type in ('model', 'seed', 'snapshot', 'source') and materialized is distinct from 'ephemeral'
  then [database, schema, coalesce(alias, name)] end`;

export const TAGS = 'store.tags_of(facts, config)';

export const LINK = `uniqueId: unique_id, name: ${TITLE}`;

export async function contentOf(library: Library, runId: string): Promise<number> {
  const manifest = await nearestArtifact(library.db, runId, 'manifest');
  if (!manifest) throw new Refusal(`The library has no manifest.json for run ${shortId(runId)}.`);
  return manifest.contentId;
}

/** `rows` is a query of definitions. */
export const entriesAmong = (db: Queries, rows: string, parameters: Parameters): Promise<Entry[]> =>
  db.list<Entry>(
    `{${LINK}, type: resource_type, enabled: enabled, package: package, path: path, "table": ${TABLE}, tags: ${TAGS},
      definitionId: definition_id, generic: if(test[1] is null, null, {kind: test[1], model: test[2], "column": test[3]}),
      attachedTo: test[4]}`,
    `from (
      select *, facts->>['$.test_metadata.name', '$.test_metadata.kwargs.model', '$.column_name', '$.attached_node'] as test
      from (${rows})
    )`,
    parameters,
  );

export const entriesOf = rememberedByContent(async ({ db }, contentId: number) => {
  const entries = await entriesAmong(db, DEFINITIONS, { contentId });
  return entries.sort((a, b) => (a.uniqueId < b.uniqueId ? -1 : 1));
});

export const edgesOf = rememberedByContent(({ db }, contentId: number) =>
  db.list<[parent: string, child: string]>(
    '[parent_id, child_id]',
    'from store.edges where content_id = $contentId',
    { contentId },
  ),
);

/** The package that dbt ran in, as the manifest names it; users can rename the project. */
export async function rootPackageOf(db: Queries, contentId: number): Promise<string | null> {
  const query = 'select any_value(project) from store.parts where content_id = $contentId';
  return (await db.values(z.string().nullable(), query, { contentId }))[0] ?? null;
}

export const byName = new Intl.Collator('en', { numeric: true }).compare;
