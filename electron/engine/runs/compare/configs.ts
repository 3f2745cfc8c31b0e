import { typeOf } from '../../../../shared/node-names.ts';
import { asObject } from '../../artifacts/lenient.ts';
import { settingsTexts, spelledOut } from './settings.ts';

type Config = Record<string, unknown> | null;
interface Configured {
  config: Config;
  relation: string | null;
}

/** Properties that dbt 1.10 began to repeat in the config. */
const REPEATED: Record<string, string[]> = {
  source: ['freshness', 'loaded_at_field', 'loaded_at_query', 'meta', 'tags'],
  exposure: ['meta', 'tags'],
};

/** dbt reads a severity in any case, and its versions keep different ones. */
const severityOf = (config: Config) => String(config?.severity).toLowerCase();

/** A node's config in two manifests, without what differs only by dbt's way of writing it down. */
export function comparableConfigs(node: string, before: Config, after: Config): [Config, Config] {
  const [old, now] = [{ ...before }, { ...after }];
  for (const key of REPEATED[typeOf(node)] ?? []) {
    if (key in old && key in now) continue;
    delete old[key];
    delete now[key];
  }
  if ('severity' in now && severityOf(old) === severityOf(now)) old.severity = now.severity;
  return [old, now];
}

/** To grant a privilege to nobody revokes it, while not to name it leaves it as it is. */
const withEmptyGrants = (config: Config) => ({
  ...config,
  grants: Object.fromEntries(
    Object.entries(asObject(config?.grants)).map(([privilege, roles]) => [
      privilege,
      roles && spelledOut(roles),
    ]),
  ),
});

/** With the node's table, where both manifests name it. */
export function configTexts(node: string, before: Configured, after: Configured) {
  const [old, now] = comparableConfigs(node, withEmptyGrants(before.config), withEmptyGrants(after.config));
  const relationOf = ({ relation }: Configured) => before.relation && after.relation && relation;
  return settingsTexts({ ...old, relation: relationOf(before) }, { ...now, relation: relationOf(after) });
}
