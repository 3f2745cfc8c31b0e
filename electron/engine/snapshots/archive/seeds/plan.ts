// Follows a snapshot's query back through the warehouse as it then was: each view and table has the SQL of its last
// build. A view reads its parents when it is read, and a table read them when it was built.

import { countUntil } from '../../../../../shared/count-until.ts';
import { quoteName } from '../../../duckdb/quote.ts';
import { MASK } from '../../../secrets/mask.ts';
import { renderRefs } from '../jinja.ts';
import { underContract } from './contract.ts';
import { disturbance, narrowing, obstacle, perhapsRebuilt, race } from './doubts.ts';
import type { Manifest, Upstream } from './manifests.ts';
import type { SeedPlan } from './run-query.ts';
import type { SeedFiles } from './seed-files.ts';
import { seedLoad } from './seed-load.ts';
import { UnknownRows } from './unknown-rows.ts';
import { shareLog, type Write } from './writes.ts';

/** A node, with the manifest that names its parents. */
interface Defined {
  node: Upstream;
  manifest: Manifest;
}

/** A relation of the plan. */
interface Planned {
  id: number;
  /** The builds that its rows come from. */
  builds: Write[];
}

const isEphemeral = ({ materialized }: Upstream) => materialized === 'ephemeral';

function refuse({ name }: Upstream, reason: string | undefined): void {
  if (reason) throw new UnknownRows(`\`${name}\` ${reason}.`);
}

function parentsOf({ node, manifest }: Defined): Defined[] {
  return node.parents.map((uniqueId) => {
    const parent = manifest.get(uniqueId);
    if (!parent) throw new UnknownRows(`The manifest does not define \`${uniqueId}\`.`);
    return { node: parent, manifest };
  });
}

/** Compiled SQL has the ephemeral models in it. The set keeps a damaged manifest's cycle from hanging this. */
function storedParentsOf(child: Defined): Defined[] {
  const found = new Map(parentsOf(child).map((parent) => [parent.node, parent]));
  for (const one of found.values())
    if (isEphemeral(one.node)) for (const parent of parentsOf(one)) found.set(parent.node, parent);
  return [...found.values()].filter(({ node }) => !isEphemeral(node));
}

const recipeOf = (defined: Defined) =>
  [
    defined.node.checksum,
    defined.node.materialized,
    ...parentsOf(defined).map(({ node }) => node.table),
  ].join();

const haveSameContent = (one: Write, other: Write) =>
  one.node?.checksum === other.node?.checksum &&
  one.compiledCode === other.compiledCode &&
  one.narrowedBy === other.narrowedBy;

class Planner {
  readonly plan: SeedPlan;
  private readonly planned = new Map<string, Planned | null>();
  private relations = 0;

  constructor(
    private readonly snapshot: Write,
    private readonly writes: Map<string, Write[]>,
    private readonly files: SeedFiles,
    private readonly notes: Set<string>,
  ) {
    this.plan = { adapter: snapshot.run.adapter ?? '', seeds: [], queries: [] };
  }

  async addQuery(defined: Defined, compiled: string | null | undefined, reader: Write): Promise<Planned> {
    const { node } = defined;
    const relationOf = (name: string) => {
      const [parent, namesake] = parentsOf(defined).filter((other) => other.node.name === name);
      return namesake ? undefined : parent?.node.relationPath.map(quoteName).join('.');
    };
    const rendered = compiled || !node.rawCode ? undefined : renderRefs(node.rawCode, relationOf);
    const parents: Planned[] = [];
    for (const parent of rendered ? parentsOf(defined) : storedParentsOf(defined))
      parents.push(await this.read(parent, reader));
    const sql = compiled ?? rendered ?? node.compiledElsewhere;
    if (!sql) {
      throw new UnknownRows(
        `\`${node.name}\` has Jinja. This run did not compile it, and no other run did, or they disagree.`,
      );
    }
    if (sql.includes(MASK)) {
      throw new UnknownRows(
        `Part of \`${node.name}\` looks like a credential and is masked, so it cannot be run.`,
      );
    }
    if (!compiled && !rendered)
      this.notes.add(
        `Where a run did not compile \`${node.name}\`, another run's SQL for the same code was used.`,
      );
    const relation = this.relationOf(node);
    const builtAt = reader !== this.snapshot && reader.micros;
    this.plan.queries.push({
      ...relation,
      sql: node.contract ? underContract(sql, node.contract) : sql,
      reads: parents.map(({ id }) => id),
      ...(builtAt && { clock: new Date(builtAt / 1000).toISOString().replace(/T(.*)Z/, ' $1') }),
    });
    return { id: relation.id, builds: [...new Set(parents.flatMap(({ builds }) => builds))] };
  }

  private relationOf(node: Upstream) {
    const { name, config, relationPath } = node;
    if (!isEphemeral(node)) {
      for (const hook of ['pre-hook', 'post-hook'] as const)
        if (config[hook]?.length) this.notes.add(`The ${hook}s of \`${name}\` were not run.`);
      if (config.sql_header) this.notes.add(`The \`sql_header\` of \`${name}\` was not run.`);
    }
    return { id: this.relations++, name, path: relationPath };
  }

  /** The writes to a table, and how many of them came before `reader`. */
  private writesTo(table: string, reader: Write): [writes: Write[], before: number] {
    const writes = this.writes.get(table) ?? [];
    return [writes, countUntil(writes, reader.place - 1, ({ place }) => place)];
  }

  /** Adds a node's relation as of a write, unless the plan has it. */
  private async once(node: Upstream, asOf: Write, add: () => Promise<Planned>): Promise<Planned> {
    const key = `${asOf.place} ${node.uniqueId} ${node.definitionId}`;
    const known = this.planned.get(key);
    if (known === null) refuse(node, 'reads itself');
    if (known) return known;
    this.planned.set(key, null);
    const planned = await add();
    this.planned.set(key, planned);
    return planned;
  }

  private async addSeed(node: Upstream, writes: Write[], reader: Write): Promise<Planned> {
    const seed = await seedLoad(node, writes, reader.run, this.files, this.notes);
    const relation = this.relationOf(node);
    this.plan.seeds.push({ ...relation, ...seed });
    return { id: relation.id, builds: [] };
  }

  /** What `reader` found under the name of this node's table. */
  private async read(named: Defined, reader: Write): Promise<Planned> {
    if (isEphemeral(named.node))
      return this.once(named.node, reader, () => this.addQuery(named, named.node.compiledCode, reader));
    if (named.node.resourceType === 'source') refuse(named.node, obstacle(named.node));
    const [writes, before] = this.writesTo(named.node.table, reader);
    const last = writes[before - 1];
    const built = last?.node && last.run.manifest && { node: last.node, manifest: last.run.manifest };
    const defined = built ?? named;
    const { node } = defined;
    refuse(node, obstacle(node) ?? (last && disturbance(last)) ?? race(last, reader, writes[before]));
    // Under `--empty` the snapshot reads no rows anyway.
    if (last && last.run !== reader.run && this.snapshot.narrowedBy !== '--empty')
      refuse(node, narrowing(last, node));
    if (!built)
      this.notes.add(
        "Some runs did not build all that the snapshot reads. The warehouse is assumed to have matched each run's manifest.",
      );

    const asOf = node.materialized === 'view' ? reader : (last ?? reader);
    const planned = await this.once(node, asOf, () =>
      node.resourceType === 'seed'
        ? this.addSeed(node, writes.slice(0, before), reader)
        : this.addQuery(defined, last?.compiledCode ?? node.compiledCode, asOf),
    );
    if (!last) return planned;
    if (last.run !== reader.run) this.weighAge(defined, last, planned.builds, reader);
    return { id: planned.id, builds: [...planned.builds, last] };
  }

  /** A table that lags behind the project is replayed as it was only where a log proves that it did. */
  private weighAge(defined: Defined, last: Write, inputs: Write[], reader: Write): void {
    const { node } = defined;
    const manifest = reader.run.manifest ?? defined.manifest;
    const now = [...manifest.values()].find(({ table }) => table === node.table) ?? node;
    const isEdited = now !== node && recipeOf({ node: now, manifest }) !== recipeOf(defined);
    if (shareLog(last.run, reader.run)) {
      const made = node.resourceType === 'seed' ? 'loaded' : 'rebuilt';
      if (isEdited)
        this.notes.add(
          `\`${node.name}\` was edited but not ${made} before some runs, so they read it as it had been.`,
        );
      return;
    }
    if (isEdited) refuse(node, perhapsRebuilt('was edited', node));
    const changed = inputs.find((input) => {
      const [writes, before] = this.writesTo(input.table, reader);
      const newest = writes[before - 1];
      return newest?.node && input.node && !disturbance(newest) && !haveSameContent(newest, input);
    });
    if (changed) refuse(node, perhapsRebuilt(`reads \`${changed.node?.name}\`, which changed`, node));
    this.notes.add(
      'Some runs read what earlier runs had built. It is assumed that the library lacks no build in between.',
    );
  }
}

/** Gathers what the source rows of a snapshot's build were made from, and adds what it has to assume to `notes`. */
export async function planRun(
  snapshot: Write,
  writes: Map<string, Write[]>,
  files: SeedFiles,
  notes: Set<string>,
): Promise<SeedPlan> {
  const { node, run, compiledCode } = snapshot;
  if (!node || !run.manifest) throw new UnknownRows(`The manifest does not define \`${snapshot.uniqueId}\`.`);
  const planner = new Planner(snapshot, writes, files, notes);
  await planner.addQuery({ node, manifest: run.manifest }, compiledCode, snapshot);
  return planner.plan;
}
