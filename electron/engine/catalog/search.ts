import type { CatalogHit, NodeLink } from '../../../shared/contract/catalog.ts';
import type { Page } from '../../../shared/contract/paging.ts';
import type { Range } from '../duckdb/paging.ts';
import type { Library } from '../library/library.ts';
import { rememberedByContent } from '../library/remember.ts';
import { nearestArtifact } from '../runs/find.ts';
import { byName, contentOf, DEFINITIONS, rootPackageOf, TABLE, TAGS, TITLE } from './project.ts';

/** What is searched, best first. In a list, each item has a line. */
const FIELDS = {
  name: "concat_ws(chr(10), title, facts->>'label')",
  table: `array_to_string(${TABLE}, '.')`,
  tag: `array_to_string(${TAGS} || (facts->>'$.columns[*].tags[*]'), chr(10))`,
  column: `array_to_string((columns->>'$[*].name') || coalesce(cataloged->>'$[*].name', []), chr(10))`,
  description: 'description',
  'column description': "array_to_string(columns->>'$[*].description', chr(10))",
  SQL: 'raw_code',
  'compiled SQL': 'text',
};
const FIELD_NAMES = Object.keys(FIELDS);
const COLUMN = FIELD_NAMES.indexOf('column');
const BEFORE = 14;
const AFTER = 70;

interface Document extends NodeLink {
  type: string;
  package: string | null;
  texts: string[];
}

/** Read once, since scanning megabytes of JSON and SQL on every key would lag. */
const documentsIn = rememberedByContent(async ({ db }, [contentId, catalogId]: [number, number]) => {
  const texts = Object.values(FIELDS).map((field) => `coalesce(${field}, '')`);
  const [root, documents] = await Promise.all([
    rootPackageOf(db, contentId),
    db.list<Document>(
      `{uniqueId: unique_id, name: title, type: resource_type, package: package, texts: [${texts.join(', ')}]}`,
      `from (select *, ${TITLE} as title from (${DEFINITIONS}))
      left join (select unique_id, compiled_id from store.members where content_id = $contentId) using (unique_id)
      left join store.texts on text_id = compiled_id
      left join (select unique_id, columns as cataloged from store.catalog where content_id = $catalogId) using (unique_id)`,
      { contentId, catalogId },
    ),
  ]);
  // Tests repeat their models' names, and the macros of dbt itself hold every SQL word.
  const standing = ({ type, package: home }: Document) =>
    type === 'macro' && home !== root ? 2 : +(type === 'test');
  return documents
    .map((document) => ({
      ...document,
      standing: standing(document),
      lowered: document.texts.map((text) => text.toLowerCase()),
    }))
    .sort((a, b) => a.name.length - b.name.length || byName(a.uniqueId, b.uniqueId));
});

async function documentsOf(library: Library, runId: string) {
  const [contentId, catalog] = await Promise.all([
    contentOf(library, runId),
    nearestArtifact(library.db, runId, 'catalog'),
  ]);
  return documentsIn(library, [contentId, catalog?.contentId ?? -1]);
}

/** The line that is the word, or else the first that holds it. */
function lineWith(text: string, word: string): string {
  const lines = text.split('\n').filter((line) => line.toLowerCase().includes(word));
  return (lines.find((line) => line.toLowerCase() === word) ?? lines[0] ?? '').trim();
}

function excerpt(line: string, word: string): string {
  const at = line.toLowerCase().indexOf(word);
  const from = line.length < 3 * BEFORE ? 0 : Math.max(0, at - BEFORE);
  return (from > 0 ? '…' : '') + line.slice(from, at + word.length + AFTER);
}

/** Every word must occur in a node, in any case and order. Double quotes keep words together. */
export async function searchCatalog(
  library: Library,
  { runId, text, offset, limit }: Range & { runId: string; text: string },
): Promise<Page<CatalogHit>> {
  const documents = await documentsOf(library, runId);
  const words = [...new Set(text.toLowerCase().match(/(?<=(?:^|\s)")[^"]+(?="(?:\s|$))|[^\s"]+/g))];
  if (words.length === 0) return { total: 0, rows: [] };

  const whole = words.join('_');
  const matches = documents.flatMap((document) => {
    let [field, word] = [-1, ''];
    for (const own of words) {
      const first = document.lowered.findIndex((lowered) => lowered.includes(own));
      if (first === -1) return [];
      if (first > field) [field, word] = [first, own];
    }
    const name = document.name.toLowerCase();
    const isExact = name === whole || name.endsWith(`.${whole}`) || name.startsWith(`${whole}.v`);
    return { document, field, word, rank: isExact ? -1 : document.standing * FIELD_NAMES.length + field };
  });
  const rows = matches
    .sort((a, b) => a.rank - b.rank)
    .slice(offset, offset + limit)
    .map(({ document: { uniqueId, name, texts }, field, word }) => {
      const line = lineWith(texts[field] ?? '', word);
      return {
        uniqueId,
        name,
        found: field > 0 ? { field: FIELD_NAMES[field] ?? '', text: excerpt(line, word) } : null,
        column: field === COLUMN ? line : null,
      };
    });
  return { total: matches.length, rows };
}
