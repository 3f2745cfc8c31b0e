import { quoteName } from '../../../duckdb/quote.ts';
import { MASK } from '../../../secrets/mask.ts';
import { renderRefs } from '../jinja.ts';
import { underContract } from './contract.ts';
import { outdated } from './outdated.ts';
import type { SeedPlan } from './run-query.ts';
import type { SeedFiles } from './seed-files.ts';
import type { Upstream } from './upstream.ts';

/** Why a run's rows cannot be known. Backticks mark code. */
export class UnknownRows extends Error {}

/** Why a node's rows do not follow from the seeds alone. */
function obstacle({ resourceType, materialized, language }: Upstream): string | undefined {
  if (resourceType === 'source') return 'is a source, and archives hold no rows of sources';
  if (resourceType === 'seed') return undefined;
  if (resourceType !== 'model') return `is a ${resourceType}, whose rows do not follow from seeds`;
  if (language === 'python') return 'is a Python model';
  if (['view', 'table', 'ephemeral'].includes(materialized ?? '')) return undefined;
  return `is materialized as ${materialized}, so its rows depend on earlier runs`;
}

function parentsFirst(nodes: Upstream[], last: string): Upstream[] {
  const byId = new Map(nodes.map((node) => [node.uniqueId, node]));
  const seen = new Set<string>();
  const visit = (uniqueId: string): Upstream[] => {
    if (seen.has(uniqueId)) return [];
    seen.add(uniqueId);
    const node = byId.get(uniqueId);
    if (!node) throw new UnknownRows(`The manifest does not define \`${uniqueId}\`.`);
    return [...node.parents.flatMap(visit), node];
  };
  return visit(last);
}

/** dbt-duckdb loads seeds with COPY, to which only its later releases give words for NULL. */
function nullWordsOf(loader: string | undefined): string[] | undefined {
  if (!loader?.includes('COPY')) return undefined;
  const listed = /NULLSTR \[(.*?)\]/.exec(loader)?.[1] ?? "''";
  return [...listed.matchAll(/'(.*?)'/g)].map(([, word = '']) => word);
}

async function seedOf(seed: Upstream, files: SeedFiles, notes: Set<string>) {
  const {
    name,
    path,
    relationPath,
    config,
    history: { provenLast, typedBy, areTypesProven },
  } = seed;
  const checksum = provenLast?.checksum ?? seed.checksum;
  if (checksum !== seed.checksum)
    notes.add(`\`${name}\` was edited but not loaded before some runs, so they read its earlier rows.`);
  if (!path || !checksum || !/^[0-9a-f]{64}$/.test(checksum)) {
    throw new UnknownRows(
      `dbt recorded no checksum for the seed \`${name}\`, so no file can be proven to be it.`,
    );
  }
  const csv = await files.find(path, checksum);
  if (csv === undefined) {
    const advice = seed.isInstalled
      ? `It belongs to the package \`${seed.package}\`, which the import of a folder leaves out. Import a zip of the project as it was then`
      : "Import the project's folder as it was then";
    throw new UnknownRows(
      `The library has no \`${path}\` that matches the checksum in the run's manifest. ${advice}, with its \`target/\`.`,
    );
  }
  if (csv.includes(MASK))
    notes.add(
      `Values in \`${name}\` look like credentials and are masked, so the replay can miss changes in them, and its keys and ids can differ.`,
    );
  const isRefilled = typedBy?.checksum && typedBy.checksum !== checksum;
  const firstCsv = isRefilled ? await files.find(path, typedBy.checksum ?? '') : undefined;
  if (isRefilled && firstCsv === undefined)
    notes.add(
      `The file that gave \`${name}\` its column types is not in the library, so each later file's own were used.`,
    );
  return {
    ...{ name, csv, firstCsv, areTypesProven },
    path: relationPath,
    delimiter: config.delimiter ?? ',',
    columnTypes: typedBy?.columnTypes ?? config.column_types ?? {},
    nullWords: config.fast === false ? undefined : nullWordsOf(seed.loader),
  };
}

/** Gathers what one run's source rows were made from, and adds what it has to assume to `notes`. */
export async function planRun(
  upstream: Upstream[],
  files: SeedFiles,
  run: { uniqueId: string; adapter: string },
  notes: Set<string>,
): Promise<SeedPlan> {
  const nodes = parentsFirst(upstream, run.uniqueId);
  const ancestors = nodes.slice(0, -1);
  const refuse = (reasonOf: (node: Upstream) => string | undefined) => {
    const found = ancestors.find(reasonOf);
    if (found) throw new UnknownRows(`\`${found.name}\` ${reasonOf(found)}.`);
  };
  refuse(obstacle);
  const readsNoRows = nodes.at(-1)?.history.builds.at(-1)?.narrowedBy === '--empty';
  if (!readsNoRows) refuse((node) => outdated(node, nodes));

  const plan: SeedPlan = { adapter: run.adapter, seeds: [], queries: [] };
  for (const node of nodes) {
    if (node.resourceType === 'seed') {
      plan.seeds.push(await seedOf(node, files, notes));
      continue;
    }
    const relationOf = (name: string) => {
      const [parent, namesake] = nodes.filter(
        (other) => other.name === name && node.parents.includes(other.uniqueId),
      );
      return namesake ? undefined : parent?.relationPath.map(quoteName).join('.');
    };
    const own = node.compiledCode ?? (node.rawCode ? renderRefs(node.rawCode, relationOf) : undefined);
    const sql = own ?? node.compiledElsewhere;
    if (!sql)
      throw new UnknownRows(
        `\`${node.name}\` has Jinja. This run did not compile it, and no other run did, or they disagree.`,
      );
    if (sql.includes(MASK))
      throw new UnknownRows(
        `Part of \`${node.name}\` looks like a credential and is masked, so it cannot be run.`,
      );
    if (!own)
      notes.add(
        `Where a run did not compile \`${node.name}\`, another run's SQL for the same code was used.`,
      );
    const { name, relationPath: path, contract } = node;
    plan.queries.push({ name, path, sql: contract ? underContract(sql, contract) : sql });
  }
  const built = nodes.filter(({ materialized }) => materialized !== 'ephemeral');
  if (built.slice(0, -1).some(({ wasBuilt }) => !wasBuilt))
    notes.add(
      "Some runs did not build all that the snapshot reads. The warehouse is assumed to have matched each run's manifest.",
    );
  for (const { name, config } of built) {
    for (const hook of ['pre-hook', 'post-hook'] as const)
      if (config[hook]?.length) notes.add(`The ${hook}s of \`${name}\` were not run.`);
    if (config.sql_header) notes.add(`The \`sql_header\` of \`${name}\` was not run.`);
  }
  return plan;
}
