// The file in a seed's table, and the earlier one that gave the table its columns.

import { MASK } from '../../../secrets/mask.ts';
import { disturbance } from './doubts.ts';
import type { Upstream } from './manifests.ts';
import type { SeedFiles } from './seed-files.ts';
import type { Seed } from './seed-table.ts';
import { UnknownRows } from './unknown-rows.ts';
import { type Run, shareLog, type Write } from './writes.ts';

/** dbt-duckdb loads seeds with COPY, to which only its later releases give words for NULL. */
function nullWordsOf(loader: string | undefined): string[] | undefined {
  if (!loader?.includes('COPY')) return undefined;
  const listed = /NULLSTR \[(.*?)\]/.exec(loader)?.[1] ?? "''";
  return [...listed.matchAll(/'(.*?)'/g)].map(([, word = '']) => word);
}

const typesOf = (node: Upstream | undefined) => JSON.stringify(node?.config.column_types ?? {});

/** The load that made the table or, if none is known to have, the earliest. */
function creationOf({ name }: Upstream, writes: Write[]): Write | undefined {
  const loads = writes.filter(({ kind }) => kind === 'build' || kind === 'failure');
  const own = loads.filter(({ run }) => !run.isOtherTarget);
  const creation = own.findLast(({ createdTable }) => createdTable) ?? own[0];
  // Two targets that each found no table do not share one.
  const rival = loads.findLast(
    ({ createdTable, run }) =>
      createdTable && (!run.isOtherTarget || run.isFullRefresh || !creation?.createdTable),
  );
  const [ours, theirs] = [creation?.node, rival?.node];
  if (rival?.run.isOtherTarget && (ours?.checksum !== theirs?.checksum || typesOf(ours) !== typesOf(theirs)))
    throw new UnknownRows(`\`${name}\` ${disturbance(rival)}.`);
  return creation;
}

async function csvOf(seed: Upstream, files: SeedFiles): Promise<string> {
  const { name, path, checksum } = seed;
  if (!path || !checksum || !/^[0-9a-f]{64}$/.test(checksum)) {
    throw new UnknownRows(
      `dbt recorded no checksum for the seed \`${name}\`, so no file can be proven to be it.`,
    );
  }
  const csv = await files.find(path, checksum);
  if (csv !== undefined) return csv;
  const advice = seed.isInstalled
    ? `It belongs to the package \`${seed.package}\`, which the import of a folder leaves out. Import a zip of the project as it was then`
    : "Import the project's folder as it was then";
  throw new UnknownRows(
    `The library has no \`${path}\` that matches the checksum in the run's manifest. ${advice}, with its \`target/\`.`,
  );
}

/** `seed` is the node that was loaded last, by the last of `writes`. */
export async function seedLoad(
  seed: Upstream,
  writes: Write[],
  reader: Run,
  files: SeedFiles,
  notes: Set<string>,
): Promise<Seed> {
  const { name, config } = seed;
  const csv = await csvOf(seed, files);
  if (csv.includes(MASK))
    notes.add(
      `Values in \`${name}\` look like credentials and are masked, so the replay can miss changes in them, and its keys and ids can differ.`,
    );
  const creation = creationOf(seed, writes);
  const first = creation?.node ?? seed;
  const isRefilled = first.checksum !== seed.checksum;
  const firstCsv = isRefilled ? await files.find(first.path ?? '', first.checksum ?? '') : undefined;
  if (isRefilled && firstCsv === undefined)
    notes.add(
      `The file that gave \`${name}\` its column types is not in the library, so each later file's own were used.`,
    );
  const areTypesProven = creation !== undefined && shareLog(creation.run, reader);
  if (!areTypesProven && typesOf(first) !== typesOf(seed))
    notes.add(
      `\`${name}\` keeps its earlier \`column_types\`. A full refresh that the library lacks would have changed them.`,
    );
  return {
    ...{ csv, firstCsv, areTypesProven },
    delimiter: config.delimiter ?? ',',
    columnTypes: first.config.column_types ?? {},
    nullWords: config.fast === false ? undefined : nullWordsOf(seed.loader),
  };
}
