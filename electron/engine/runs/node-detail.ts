import * as z from 'zod';
import type { Code, NodeDetail, RunNode } from '../../../shared/contract/runs.ts';
import { ONLY_COMPILING } from '../../../shared/statuses.ts';
import { shortId } from '../../../shared/words.ts';
import type { Queries } from '../duckdb/database.ts';
import type { Library } from '../library/library.ts';
import { nearestArtifact } from './find.ts';
import { IS_MICROBATCH } from './microbatch.ts';
import { listNodes } from './nodes.ts';
import { tellingBatch } from './timeline/batches.ts';
import { isOverwritten, writtenFile } from './written-file.ts';

const text = z.string().nullable();

const Definition = z.object({
  resourceType: z.string(),
  name: z.string(),
  package: text,
  path: text,
  innerPath: text,
  runPath: text,
  language: text,
  description: text,
  materialized: text,
  relation: text,
  rawCode: text,
  compiledCode: text,
  hasOverloads: z.boolean(),
  isBatched: z.boolean().nullable(),
  /** Unit tests of one name in one YAML file are written to the same file. */
  sharesFile: z.boolean(),
  pointedAt: text,
});
type Definition = z.infer<typeof Definition>;

const missing = (why: string): Code => ({ text: null, why });

/** A run writes no file for a microbatch model as a whole, so one that is there was left by another. */
const hasOwnFile = (definition: Definition | undefined, batch?: string): definition is Definition =>
  definition !== undefined && !definition.sharesFile && (!definition.isBatched || batch !== undefined);

async function runSqlOf(
  library: Library,
  runId: string,
  run: RunNode | null,
  definition: Definition | undefined,
): Promise<Code> {
  if (!run) return missing("This run's files show no work on the node.");
  if (run.status === 'skipped') return missing('This node was skipped.');
  const { db } = library;
  const [command] = await db.values(text, 'select task from store.runs where run_id = $runId', { runId });
  if (ONLY_COMPILING.includes(command ?? '')) return missing(`dbt ${command} runs no nodes.`);

  const messages = await db.values(
    z.string(),
    "select left(message, 30) from store.run_events where run_id = $runId and node = $node and phase in ('compile', 'run')",
    { runId, node: run.node },
  );
  const hasDebugLog = messages.some((message) => /^(Began|Started rendering)/.test(message));
  const wrote = hasDebugLog
    ? messages.some((message) => /^Writing runtime/.test(message))
    : ['success', 'pass', 'fail', 'warn'].includes(run.status ?? '');
  const file =
    wrote && hasOwnFile(definition) && (await writtenFile(library, runId, run.node, definition, 'run'));
  const isReplaced = file && isOverwritten(file.text, definition);
  if (file && !isReplaced) return file;

  const statements = await db.values(
    z.string(),
    'select sql from store.run_statements where run_id = $runId and node = $node order by seq',
    { runId, node: run.node },
  );
  if (statements.length > 0) {
    return {
      text: statements.map((sql) => sql.trim().replace(/;$/, '')).join(';\n\n'),
      from: 'every statement in the log',
    };
  }
  if (isReplaced)
    return missing(
      `No debug log shows this node's SQL, and dbt wrote that of ${definition.hasOverloads ? 'an overload' : 'its version pointer'} over ${file.from}.`,
    );
  return missing(
    hasDebugLog
      ? 'The log shows no SQL for this node.'
      : "No debug log shows this node's SQL, and no file in target/run is known to be from this run.",
  );
}

async function compiledInResults(db: Queries, runId: string, node: string): Promise<string | undefined> {
  const query =
    'select text from store.run_results join store.texts on text_id = compiled_id where run_id = $runId and node = $node';
  return (await db.values(z.string(), query, { runId, node }))[0];
}

/** A node as its run and that run's manifest know it. */
async function findNode(db: Queries, runId: string, node: string) {
  const manifest = await nearestArtifact(db, runId, 'manifest');
  const inManifest = { contentId: manifest?.contentId ?? 0, node };
  const definition = db.row(
    Definition,
    `select d.*, details->>'inner_path' as inner_path, run_path, text as compiled_code,
      json_exists(facts, 'overloads') as has_overloads, ${IS_MICROBATCH} as is_batched,
      d.resource_type = 'unit_test' and exists (
        from store.members join store.definitions other using (definition_id)
        where content_id = $contentId and other.resource_type = 'unit_test' and other.unique_id <> $node
          and (other.package, other.path, other.name) = (d.package, d.path, d.name)
      ) as shares_file,
      if(json_exists(config, 'latest_version_pointer') and json_exists(facts, 'version'), relation, null) as pointed_at
    from store.members m join store.definitions d using (definition_id) left join store.texts on text_id = compiled_id
    where content_id = $contentId and m.unique_id = $node and d.unique_id = $node`,
    inManifest,
  );
  const isOwn = manifest?.runId === runId;
  const manifestName = isOwn
    ? 'manifest.json'
    : `the manifest of run ${shortId(manifest?.runId ?? '')}, not this run's`;
  return { inManifest, definition: await definition, isOwn, manifestName };
}

const workOn = async (db: Queries, runId: string, node: string): Promise<RunNode | null> =>
  (await listNodes(db, { runId, node, order: 'start', offset: 0, limit: 2 })).rows[0] ?? null;

export const compiledInRun = async (library: Library, runId: string, node: string): Promise<Code> =>
  compiledOf(library, runId, node, await findNode(library.db, runId, node));

async function compiledOf(
  library: Library,
  runId: string,
  node: string,
  { definition, isOwn, manifestName }: Awaited<ReturnType<typeof findNode>>,
  batch?: string,
): Promise<Code> {
  const { db } = library;
  if (isOwn && definition?.compiledCode) return { text: definition.compiledCode, from: manifestName };
  const inResults = await compiledInResults(db, runId, node);
  if (inResults) return { text: inResults, from: 'run_results.json' };
  const run = await workOn(db, runId, node);
  if (!run) return missing("This run's files show no work on the node.");
  if (run.status === 'skipped') return missing('This run did not compile the node.');
  if (run.resourceType === 'seed') return missing('A seed is a CSV file, and has no SQL to compile.');
  const gotThrough = run.lastPhase === 'run' || run.status === 'success';
  const file =
    gotThrough &&
    hasOwnFile(definition, batch) &&
    (await writtenFile(library, runId, node, definition, 'compile', batch));
  return (
    file ||
    missing(
      gotThrough
        ? "The archive does not hold this run's compiled SQL."
        : 'The archive does not show that it was compiled.',
    )
  );
}

export async function nodeDetail(library: Library, runId: string, node: string): Promise<NodeDetail> {
  const { db } = library;
  const [found, run] = await Promise.all([findNode(db, runId, node), workOn(db, runId, node)]);
  const { inManifest, definition, manifestName } = found;
  const related = (wanted: string, own: string) =>
    db.values(
      z.string(),
      `select ${wanted} from store.edges where content_id = $contentId and ${own} = $node order by 1`,
      inManifest,
    );
  const batch = definition?.isBatched ? await tellingBatch(db, runId, node) : undefined;
  const [parents, children, compiled, runSql] = await Promise.all([
    related('parent_id', 'child_id'),
    related('child_id', 'parent_id'),
    compiledOf(library, runId, node, found, batch),
    runSqlOf(library, runId, run, definition),
  ]);
  const {
    path = null,
    language = null,
    description = null,
    materialized = null,
    relation = null,
  } = definition ?? {};
  return {
    ...{ run, path, language, description, materialized, relation, parents, children, compiled, runSql },
    source: definition?.rawCode
      ? { text: definition.rawCode, from: manifestName }
      : missing(
          definition
            ? 'The manifest holds no code for this node.'
            : 'The library has no manifest for this run, or it does not list this node.',
        ),
  };
}
