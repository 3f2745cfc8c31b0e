import * as z from 'zod';
import { ExternalSource } from '../../../../shared/contract/external-lab.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { jsonOf } from '../../duckdb/json-of.ts';
import type { Library } from '../../library/library.ts';

const text = z.string().nullish().catch(null);

const Column = z.object({
  name: z.string(),
  data_type: text,
  expression: text,
  alias: text,
  quote: z.boolean().nullish().catch(null),
});
export type SourceColumn = z.infer<typeof Column>;

/** The keys that the dbt-external-tables package reads on Snowflake. */
const External = z.looseObject({
  location: text,
  file_format: text,
  pattern: text,
  table_format: text,
  auto_refresh: z.boolean().nullish().catch(null),
  partitions: z
    .array(z.union([Column, z.string().transform((name): SourceColumn => ({ name }))]))
    .nullish()
    .catch(null),
});

const Source = z.object({
  uniqueId: z.string(),
  adapter: z.string().nullable(),
  path: z.array(z.string()),
  external: jsonOf(External.nullable()),
  columns: jsonOf(z.array(z.object({ name: z.string(), type: text }))),
  extras: jsonOf(z.array(Column).nullable()),
});

export type ArchivedSource = Pick<z.infer<typeof Source>, 'uniqueId' | 'path'> & {
  external: z.infer<typeof External> & { location: string };
  columns: SourceColumn[];
};

/** Each source on a stage, as of the last run that has it. */
export const externalSources = ({ db }: Library) =>
  db.rows(
    ExternalSource,
    `select unique_id, arg_max(run_id, (coalesce(started_at, 0), position)) as run_id,
      any_value(concat_ws('.', details->>'source_name', name)) as title
    from store.run_nodes join store.runs using (run_id)
    where resource_type = 'source' and starts_with(ltrim(details->>'$.external.location', ' '''), '@')
    group by unique_id order by title, unique_id`,
  );

export async function readSource(
  { db }: Library,
  node: { runId: string; uniqueId: string },
): Promise<ArchivedSource> {
  const source = await db.row(
    Source,
    `select unique_id, adapter, list_filter([database, schema, coalesce(alias, name)], lambda part: part is not null) as path,
      details->'external' as external, columns, facts->'columns' as extras
    from store.run_nodes join store.runs using (run_id) where run_id = $runId and unique_id = $uniqueId`,
    node,
  );
  if (!source)
    throw new Refusal(`That run's manifest has no ${node.uniqueId}, or the run is no longer in the library.`);
  const location = source.external?.location?.trim();
  if (!location)
    throw new Refusal(
      `${node.uniqueId} has no external block with a location, so it is not an external table.`,
    );
  if (!/^'?@/.test(location)) {
    throw new Refusal(
      `${node.uniqueId} lies at ${location}, which is not a stage. The lab simulates Snowflake's external tables, and this run's adapter is ${source.adapter ?? 'unknown'}.`,
    );
  }
  const columns = source.columns.map(({ name, type }) => ({
    ...source.extras?.find((extra) => extra.name === name),
    name,
    data_type: type,
  }));
  return { ...source, external: { ...source.external, location }, columns };
}
