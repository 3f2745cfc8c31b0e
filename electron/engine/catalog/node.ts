import type { CatalogNode, NodeLink } from '../../../shared/contract/catalog.ts';
import type { Code } from '../../../shared/contract/runs.ts';
import { typeOf } from '../../../shared/node-names.ts';
import { isTest } from '../../../shared/resource-types.ts';
import { formatStart, shortId } from '../../../shared/words.ts';
import { asObject, asTexts, type JsonObject } from '../artifacts/lenient.ts';
import type { Queries } from '../duckdb/database.ts';
import type { Library } from '../library/library.ts';
import { Graph } from '../runs/failures/graph.ts';
import { compiledInRun } from '../runs/node-detail.ts';
import { catalogedTable, columnFinder, columnsOf, type Documented } from './columns.ts';
import { nearestOf } from './outcomes.ts';
import { byName, contentOf, DEFINITIONS, type Entry, entriesAmong } from './project.ts';

type Stored = Pick<
  CatalogNode,
  'materialized' | 'language' | 'description' | 'rawCode' | 'config' | 'facts'
> & {
  columns: Documented[];
  details: JsonObject;
  groupOwner: unknown;
};

const callersOf = (db: Queries, contentId: number, macro: string) =>
  db.list<string>(
    'unique_id',
    `from (${DEFINITIONS}) where enabled and contains(details, $macro) and list_contains(details->>'$.macros[*]', $macro)`,
    { contentId, macro },
  );

/** With its children's other parents, which tell what a test was written for. Reading the whole project can take seconds. */
async function relativesOf(db: Queries, contentId: number, uniqueId: string) {
  const [edges, callers] = await Promise.all([
    db.list<[parent: string, child: string]>(
      '[parent_id, child_id]',
      `from store.edges where content_id = $contentId and (child_id = $uniqueId or child_id in (
        select child_id from store.edges where content_id = $contentId and parent_id = $uniqueId
      ))`,
      { contentId, uniqueId },
    ),
    typeOf(uniqueId) === 'macro' ? callersOf(db, contentId, uniqueId) : undefined,
  ]);
  const graph = new Graph(edges, contentId, null);
  const ids = [...new Set([uniqueId, ...edges.flat(), ...(callers ?? [])])];
  const entries = await entriesAmong(db, `from (${DEFINITIONS}) where unique_id in (select unnest($ids))`, {
    contentId,
    ids,
  });
  return {
    graph,
    below: callers ?? graph.children(uniqueId),
    byId: new Map(entries.map((entry) => [entry.uniqueId, entry])),
  };
}

const linkTo = ({ uniqueId, name }: NodeLink): NodeLink => ({ uniqueId, name });

const tableName = ({ table }: Entry) => table?.filter((part) => part !== null).join('.') ?? null;

/**
 * Which of its parents a test was written for. Before dbt 1.5, and for a source's test still,
 * only the `ref` or `source` in its `model` argument says so.
 */
function testedBy({ attachedTo, generic }: Entry, parents: string[]): string | undefined {
  if (attachedTo) return attachedTo;
  if (parents.length === 1) return parents[0];
  const call = /\b(?:ref|source)\(([^)]*)\)/.exec(generic?.model ?? '')?.[1] ?? '';
  const name = [...call.matchAll(/['"]([^'"]+)['"]/g)].map(([, part]) => part).join('.');
  return parents.find((parent) => parent.endsWith(`.${name}`));
}

export async function catalogNode(
  library: Library,
  runId: string,
  uniqueId: string,
): Promise<CatalogNode | null> {
  const { db } = library;
  const contentId = await contentOf(library, runId);
  const { byId, graph, below } = await relativesOf(db, contentId, uniqueId);
  const entry = byId.get(uniqueId);
  if (!entry) return null;
  const isMacro = entry.type === 'macro';
  const [[stored], table] = await Promise.all([
    db.list<Stored>(
      `{materialized: materialized, language: language, description: description, rawCode: raw_code,
        config: config, columns: columns, details: details, facts: facts,
        groupOwner: (select any_value(owner) from store.groups g where content_id = $contentId and g.name = (config->>'group'))}`,
      'from store.definitions where definition_id = $definitionId::uuid',
      { definitionId: entry.definitionId, contentId },
    ),
    catalogedTable(library, runId, uniqueId),
  ]);
  if (!stored) return null;
  const { details, groupOwner, ...node } = stored;
  const { columns: columnFacts, meta, source_meta, tags: _, ...facts } = node.facts;
  const columns = columnsOf(node.columns, columnFacts, table?.columns);
  const columnNamed = columnFinder(columns);
  const entriesFor = (ids: string[]) =>
    ids.flatMap((id) => byId.get(id) ?? []).sort((a, b) => byName(a.name, b.name));
  const subjectOf = (test: Entry) => byId.get(testedBy(test, graph.parents(test.uniqueId)) ?? '');
  const isItsTest = (child: string) => !isMacro && isTest(child);
  const tested = isTest(uniqueId) ? subjectOf(entry) : undefined;

  return {
    ...node,
    ...linkTo(entry),
    resourceType: entry.type,
    enabled: entry.enabled,
    package: entry.package,
    path: entry.path,
    table: tableName(entry),
    tags: [...new Set(entry.tags)].sort(),
    meta: { ...asObject(source_meta), ...asObject(node.config.meta), ...asObject(meta) },
    facts: {
      ...facts,
      external: details.external,
      owner: details.owner,
      group_owner: groupOwner ?? undefined,
    },
    columns,
    warehouse: table?.warehouse ?? null,
    tested: tested ? { ...linkTo(tested), table: tableName(tested) } : null,
    parents: entriesFor(graph.parents(uniqueId)).map(linkTo),
    children: entriesFor(below.filter((child) => !isItsTest(child))).map(linkTo),
    tests: entriesFor(below.filter(isItsTest)).map((test) => {
      // A relationships test also reads the table that it points to, where its column means nothing.
      const column = (subjectOf(test) === entry && test.generic?.column) || null;
      return {
        ...linkTo(test),
        column: column && (columnNamed(column)?.name ?? column),
        kind: test.generic?.kind ?? null,
      };
    }),
    macros: [...new Set(asTexts(details.macros))]
      .map((macro) => ({ uniqueId: macro, name: macro.split('.').slice(2).join('.') }))
      .sort((a, b) => byName(a.name, b.name)),
  };
}

/** The run's own compiled SQL or, if it did not compile the node, that of the nearest run with the same code. */
export async function nearestCompiled(library: Library, runId: string, uniqueId: string): Promise<Code> {
  const { db } = library;
  const compiled = await compiledInRun(library, runId, uniqueId);
  if (compiled.text !== null) return compiled;
  const alike = `from store.members join store.run_contents using (content_id) join store.texts on text_id = compiled_id
    where unique_id = $uniqueId and definition_id in (
      select definition_id from store.definitions where unique_id = $uniqueId and raw_code in (
        select raw_code from store.members m join store.definitions using (definition_id)
        where content_id = $contentId and m.unique_id = $uniqueId
      )
    )`;
  const parameters = { uniqueId, contentId: await contentOf(library, runId) };
  const other = await nearestOf(library, runId, await db.list<string>('run_id', alike, parameters));
  if (!other) return compiled;
  const [text = ''] = await db.list<string>('text', `${alike} and run_id = $runId`, {
    ...parameters,
    runId: other.runId,
  });
  return {
    text,
    from: `run ${shortId(other.runId)} (${formatStart(other)}), whose macros, vars and refs may differ`,
  };
}
