// What differs from each manifest to the next.

import * as z from 'zod';
import type { AuditChange } from '../../../shared/contract/audit.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { Queries } from '../duckdb/database.ts';
import { jsonOf } from '../duckdb/json-of.ts';
import { configTexts } from '../runs/compare/configs.ts';
import { OTHER_LINE_ENDS, withoutCrlf } from '../runs/compare/line-ends.ts';
import { ownCode } from '../runs/compare/own-code.ts';
import { settingsText, settingsTexts } from '../runs/compare/settings.ts';
import { MASK } from '../secrets/mask.ts';
import type { DatedRun } from './population.ts';
import { QUERIES } from './queries.ts';

export interface Edit extends Pick<AuditChange, 'node' | 'name' | 'type' | 'how' | 'path'> {
  run: DatedRun;
  previous: DatedRun;
  before: string;
  after: string;
  /** An ephemeral model, which runs only as a part of others. */
  isInlined?: boolean;
}

const text = z.string().nullable();
const settings = jsonOf(z.record(z.string(), z.unknown()).nullable());
const Side = z.object({
  step: z.number(),
  isAfter: z.boolean(),
  uniqueId: z.string(),
  resourceType: z.string(),
  name: z.string(),
  enabled: z.boolean(),
  package: text,
  path: text,
  rawCode: text,
  checksum: text,
  config: settings,
  relation: text,
  declared: settings,
});
type Side = z.infer<typeof Side>;

/** Adapters that bring the macros of the one they are built on. */
const BASE_ADAPTERS: Record<string, string> = { redshift: 'postgres', databricks: 'spark' };

export const isDbtsOwn = (macroId: string, adapter: string | null): boolean =>
  ['dbt', `dbt_${adapter}`, `dbt_${BASE_ADAPTERS[adapter ?? '']}`].some((name) =>
    macroId.startsWith(`macro.${name}.`),
  );

const REHASHED = "dbt's version changed too, which can give the same file another checksum.";

const differInLineEnds = ([one, other]: Side[]) =>
  one?.rawCode &&
  other?.rawCode &&
  one.rawCode !== other.rawCode &&
  withoutCrlf(one.rawCode) === withoutCrlf(other.rawCode);

/** A manifest holds no rows of a seed, only their checksum. */
const codeOf = (
  { uniqueId, resourceType, checksum, rawCode, declared }: Side,
  stated = settingsText(declared),
) =>
  resourceType === 'seed'
    ? `checksum of the file: ${checksum}`
    : [ownCode(uniqueId, rawCode).replaceAll('\r', '').trim(), stated].filter(Boolean).join('\n');

function editsOf(
  before: Side | undefined,
  after: Side | undefined,
): Pick<Edit, 'how' | 'before' | 'after'>[] {
  const whole = (side: Side | undefined) =>
    side ? codeOf(side) || settingsText({ relation: side.relation }) : '';
  if (!before || !after) {
    // A second, disabled definition of a node may come and go beside the one that counts.
    if (!(before ?? after)?.enabled) return [];
    return [{ how: after ? 'added' : 'removed', before: whole(before), after: whole(after) }];
  }
  if (!after.enabled)
    return before.enabled ? [{ how: 'disabled', before: 'enabled: true', after: 'enabled: false' }] : [];
  // Two credentials look alike once masked, but the file's checksum tells them apart.
  const isHidden = before.rawCode === after.rawCode && after.rawCode?.includes(MASK);
  const stated = settingsTexts(before.declared, after.declared);
  const shown = (side: Side, own: string) =>
    codeOf(side, own) + (isHidden ? `\nchecksum of the file: ${side.checksum}` : '');
  const code = {
    how: 'code',
    before: shown(before, stated.before),
    after: shown(after, stated.after),
  } as const;
  // dbt repeats some properties in the config, such as a source's freshness. An edit to one is one change.
  const isListed = (key: string) =>
    settingsText(before.declared?.[key]) !== settingsText(after.declared?.[key]);
  const unlisted = ({ config, relation }: Side) => ({
    config: Object.fromEntries(Object.entries(config ?? {}).filter(([key]) => !isListed(key))),
    relation,
  });
  const config = {
    how: before.enabled ? 'config' : 'enabled',
    ...configTexts(after.uniqueId, unlisted(before), unlisted(after)),
  } as const;
  return [code, config].filter((edit) => edit.before !== edit.after);
}

export const OWN_MACROS = "dbt's own macros";

/** dbt's hundreds of own macros change together, with dbt or its adapter. */
function ownMacrosEdit(sides: Side[]) {
  const [before = '', after = ''] = [false, true].map((isAfter) =>
    sides.flatMap((side) => (side.isAfter === isAfter ? codeOf(side) : [])).join('\n\n'),
  );
  if (before === after) return [];
  return [{ node: null, name: OWN_MACROS, type: 'dbt', how: 'code', path: null, before, after } as const];
}

export async function manifestEdits(db: Queries, lane: DatedRun[]): Promise<Edit[]> {
  const runs = lane.filter(({ manifest }) => manifest !== null);
  const manifestsOf = (some: DatedRun[]) => ({ manifests: some.flatMap(({ manifest }) => manifest ?? []) });
  if (runs.length < 2) return [];
  const rows = await db.rows(
    z.object({ contentId: z.number(), fingerprint: z.string() }),
    QUERIES.fingerprints,
    manifestsOf(runs),
  );
  const fingerprints = new Map<number | null | undefined, string>(
    rows.map((row) => [row.contentId, row.fingerprint]),
  );
  // Only where the fingerprint moves are two manifests compared.
  const steps = runs
    .map((run, at) => ({ run, previous: runs[at - 1] ?? run }))
    .filter(
      ({ run, previous }, at) =>
        at === 0 || fingerprints.get(run.manifest) !== fingerprints.get(previous.manifest),
    );
  const sides = await db.rows(Side, QUERIES.changes, manifestsOf(steps.map(({ run }) => run)));

  return [...groupBy(sides, ({ step }) => steps[step] as (typeof steps)[number])].flatMap(([step, all]) => {
    const byNode = groupBy(all, ({ uniqueId }) => (isDbtsOwn(uniqueId, step.run.adapter) ? null : uniqueId));
    const seedDoubts = [
      ...(step.run.dbtVersion === step.previous.dbtVersion ? [] : [REHASHED]),
      ...([...byNode].some(([node, own]) => node && differInLineEnds(own)) ? [OTHER_LINE_ENDS] : []),
    ];
    return [...byNode].flatMap(([node, own]): Edit[] => {
      if (node === null) return ownMacrosEdit(own).map((edit) => ({ ...step, ...edit }));
      const [before, after] = [own.find(({ isAfter }) => !isAfter), own.find(({ isAfter }) => isAfter)];
      const { name, path, config, resourceType: type } = (after ?? before) as Side;
      const isInlined = config?.materialized === 'ephemeral';
      return editsOf(before, after).map((edit) => ({
        ...{ ...step, ...edit, node, name, path, type, isInlined },
        ...(type === 'seed' && edit.how === 'code' && { after: [edit.after, ...seedDoubts].join('\n') }),
      }));
    });
  });
}
