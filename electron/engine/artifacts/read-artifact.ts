import { Unreadable } from '../archive/member.ts';
import type { FoundFacts } from '../indexing/part.ts';
import { identity } from '../indexing/run-id.ts';
import { parseInstant } from '../logs/record.ts';
import { Masker } from '../secrets/mask.ts';
import { SHAPES_IN_IDS } from '../secrets/pinned-patterns.ts';
import type { ArtifactOutput } from './artifact.ts';
import { readCatalog } from './catalog.ts';
import { asObject, asText, type JsonObject } from './lenient.ts';
import { readManifest } from './manifest.ts';
import { parseInPieces, parseWhole, withExactArgs } from './parse-json.ts';
import { readResults } from './results.ts';

/** By the name in `dbt_schema_version`, with the newest version that the reader was written for. */
const ARTIFACTS = {
  manifest: { kind: 'manifest', newest: 12, lists: 'nodes', read: readManifest },
  'run-results': { kind: 'run_results', newest: 6, lists: 'results', read: readResults },
  sources: { kind: 'sources', newest: 3, lists: 'results', read: readResults },
  freshness: { kind: 'sources', newest: 0, lists: 'results', read: readResults },
  catalog: { kind: 'catalog', newest: 1, lists: 'nodes', read: readCatalog },
} as const;

function schemaOf({ metadata }: JsonObject) {
  const schema = asText(asObject(metadata).dbt_schema_version) ?? '';
  const [, name, version] =
    /\/(manifest|run-results|sources|freshness|catalog)\/v(\d{1,4})(?:\.json)?$/.exec(schema) ?? [];
  return { name, version };
}

/** A manifest that starts as dbt writes it is never held whole. */
function parse(path: string, bytes: Buffer): { json: JsonObject; rest: Iterable<JsonObject> } {
  if (/"[^"]*\/manifest\/v\d/.test(bytes.toString('latin1', 0, 200))) {
    const rest = parseInPieces(path, bytes);
    const json = asObject(rest.next().value);
    if (schemaOf(json).name === 'manifest' && json.nodes) return { json, rest };
  }
  return { json: parseWhole(path, bytes), rest: [] };
}

/** A reading of its own, so that the run keeps its id when a later release masks more. */
function fingerprintOf(path: string, bytes: Buffer, read: typeof readManifest): string {
  const { json, rest } = parse(path, bytes);
  const rows = { add() {}, addJson() {}, isNew: () => false };
  const { fingerprint, digest } = read(
    json,
    { part: 0, rows, masker: new Masker(SHAPES_IN_IDS.artifact) },
    rest,
  );
  return fingerprint ?? digest;
}

/** Null if the JSON is not one of dbt's artifacts. */
export function readArtifact(path: string, bytes: Buffer, output: ArtifactOutput): FoundFacts | null {
  const { json, rest } = parse(path, bytes);
  const metadata = asObject(json.metadata);
  const { name, version } = schemaOf(json);
  if (!version) return null;
  const { kind, newest, lists, read } = ARTIFACTS[name as keyof typeof ARTIFACTS];
  if (typeof json[lists] !== 'object') throw new Unreadable(path, `lacks its "${lists}" section.`);

  const facts = read(kind === 'run_results' ? withExactArgs(path, bytes, json) : json, output, rest);
  const invocationId = asText(metadata.invocation_id);
  const generatedAt = parseInstant(metadata.generated_at);
  const dbtVersion = asText(metadata.dbt_version);
  const impliedCommand = {
    sources: name === 'freshness' ? 'freshness' : 'source freshness',
    catalog: dbtVersion?.startsWith('2') ? null : 'docs generate',
  };
  // After a partial parse, dbt Core's manifest still has the start time of the last full parse.
  const hasStaleStart = kind === 'manifest' && /^1\./.test(dbtVersion ?? '');
  return {
    ...facts,
    ...identity(invocationId, invocationId ?? fingerprintOf(path, bytes, read)),
    kind,
    path,
    digest: `${kind} ${facts.digest}`,
    command: facts.command ?? (kind === 'sources' || kind === 'catalog' ? impliedCommand[kind] : null),
    schemaVersion: Number(version),
    newestKnownVersion: newest,
    dbtVersion,
    generatedAt,
    startedAt: hasStaleStart ? null : parseInstant(metadata.invocation_started_at),
  };
}
