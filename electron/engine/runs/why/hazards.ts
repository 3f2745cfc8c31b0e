import * as z from 'zod';
import type { Hazard } from '../../../../shared/contract/why.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { Queries } from '../../duckdb/database.ts';
import { type Definition, endOf, type Project, placeKey, siteOf, type Use } from './project.ts';
import { textOf, UNKNOWN, type Value } from './wording.ts';

const nodeOf = ({ root }: Use) => root.owner.uniqueId;
const isReference = ({ name }: Use) => name === 'ref' || name === 'source';

/** The name of what a `ref` or `source` points at, if the code spells it out. */
const targetOf = ({ given }: Use) => {
  const last = given.at(-1);
  return last && textOf(last);
};

/** A model, a source and their like in other packages and versions can all have one name. */
function pointsAt(use: Use, parent: Definition | undefined): boolean {
  if (!parent || parent.name !== targetOf(use)) return false;
  const [qualifier] = use.given.slice(0, -1).map(textOf);
  if (parent.resourceType === 'source')
    return use.name === 'source' && (!qualifier || parent.uniqueId.endsWith(`.${qualifier}.${parent.name}`));
  const version = textOf(use.named.get('v') ?? use.named.get('version') ?? UNKNOWN);
  return (
    use.name === 'ref' &&
    (!qualifier || qualifier === parent.package) &&
    (!version || parent.uniqueId.endsWith(`.v${version}`))
  );
}

function hiddenRef(use: Use, isDeclared: boolean): Pick<Hazard, 'isHarmful' | 'text'> {
  const target = targetOf(use);
  const quoted = (value: Value) => `'${textOf(value) ?? '…'}'`;
  const given = [
    ...use.given.map(quoted),
    ...[...use.named].map(([key, value]) => `${key}=${quoted(value)}`),
  ];
  const call = `${use.name}(${target ? given.join(', ') : '…'})`;
  const unseen = `\`${call}\` is reached only when \`execute\` is true, so this line gives the parse no dependency.`;
  if (isDeclared) return { isHarmful: false, text: `${unseen} The manifest has it all the same.` };
  const hint = `\`-- depends_on: {{ ${call} }}\``;
  if (!target)
    return { isHarmful: false, text: `${unseen} Its name is computed; make sure that a ${hint} covers it.` };
  const outcome =
    use.name === 'ref' ? 'dbt fails when it comes to this call' : 'lineage and selection miss it';
  return {
    isHarmful: true,
    text: `${unseen} The manifest lacks it, and ${outcome}. Add ${hint} outside the condition.`,
  };
}

const UNGUARDED =
  '`run_query` is also reached while dbt parses. It sends nothing then and gives no rows, so code that reads the result can fail. Put both under `{% if execute %}`.';

/** Calls that depend on `execute` in a way that their author may not have meant, the harmful ones first. */
export async function hazardsOf(db: Queries, project: Project, contentId: number): Promise<Hazard[]> {
  const parsed = new Set(
    project.uses.filter(({ execute }) => !execute).map(({ key, name }) => `${name} ${key}`),
  );
  const hidden = project.uses.filter((use) => isReference(use) && !parsed.has(`${use.name} ${use.key}`));
  const edges = await db.rows(
    z.object({ childId: z.string(), parentId: z.string() }),
    'select child_id, parent_id from store.edges where content_id = $contentId and child_id in (select unnest($nodes))',
    { contentId, nodes: ['', ...new Set(hidden.map(nodeOf))] },
  );
  const byChild = groupBy(edges, ({ childId }) => childId);
  const isDeclared = (use: Use) =>
    (byChild.get(nodeOf(use)) ?? []).some(({ parentId }) =>
      pointsAt(use, project.sources.get(parentId)?.owner),
    );

  const found = [
    ...hidden.map((use) => ({
      use,
      kind: 'hidden-ref' as const,
      ...hiddenRef(use, isDeclared(use)),
    })),
    ...project.uses
      .filter(({ name, execute }) => name === 'run_query' && !execute)
      .map((use) => ({ use, kind: 'unguarded-query' as const, isHarmful: false, text: UNGUARDED })),
  ];
  return [...groupBy(found, ({ use, text }) => `${placeKey(endOf(use))} ${text}`).values()]
    .flatMap((alike) => {
      const nodes = [...new Set(alike.map(({ use }) => nodeOf(use)))];
      return alike.slice(0, 1).map(({ use, ...hazard }) => ({ ...hazard, site: siteOf(endOf(use)), nodes }));
    })
    .sort((a, b) => Number(b.isHarmful) - Number(a.isHarmful) || b.kind.localeCompare(a.kind));
}
