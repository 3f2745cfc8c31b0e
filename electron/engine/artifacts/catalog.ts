import { type ArtifactFacts, type ArtifactOutput, digestOf } from './artifact.ts';
import { asNumber, asObject, asText, type JsonObject } from './lenient.ts';

export function readCatalog(catalog: JsonObject, { part, rows }: ArtifactOutput): ArtifactFacts {
  const tables = Object.entries({ ...asObject(catalog.nodes), ...asObject(catalog.sources) });
  const lines = tables.map(([uniqueId, table]) => {
    const columns = Object.entries(asObject(asObject(table).columns))
      .map(([name, value]) => ({
        name,
        type: asText(asObject(value).type),
        at: asNumber(asObject(value).index) ?? 0,
      }))
      .sort((a, b) => a.at - b.at)
      .map(({ name, type }) => ({ name, type }));
    rows.add('catalog', { part, unique_id: uniqueId, columns });
    return JSON.stringify([uniqueId, columns]);
  });
  const digest = digestOf(lines);
  return { digest, claim: digest };
}
