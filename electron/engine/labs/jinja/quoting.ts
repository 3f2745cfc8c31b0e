// Which parts of a relation's name dbt quotes. dbt_project.yml decides for models, and each source for itself.

import { fail, refuse } from '../../jinja/errors.ts';
import type { Dict } from '../../jinja/values.ts';
import { type Address, isQuotedByDefault, PARTS, type Quoting, quoted } from './context/relations.ts';
import { dictAt } from './properties.ts';
import { entriesOf } from './yaml-values.ts';

/** The `quoting` of some YAML mappings, of which a later one overrides an earlier. */
export function quotingIn(...holders: Dict[]): Quoting {
  const quoting: Quoting = {};
  for (const [key, value] of holders.flatMap((holder) => entriesOf(dictAt(holder, 'quoting')))) {
    const part = PARTS.find((name) => name === key);
    if (!part || value === null) continue;
    quoting[part] =
      typeof value === 'boolean' ? value : fail(`Invalid YAML: the quoting of ${key} must be true or false.`);
  }
  return quoting;
}

/** The warehouse quotes every name, which is the same as not quoting it only if the name is plain. */
export function checkUnquoted(address: Address, quoting: Quoting): void {
  for (const part of PARTS)
    if (quoting[part] === false && !/^[a-z_][a-z\d_]*$/.test(address[part] ?? '_'))
      refuse(`the name ${address[part]} in the warehouse without quotes`);
}

/** Where a manifest's `relation_name` departs from the adapter's default. Null if it is not these parts at all. */
export function recordedQuoting(relation: string, address: Address, adapter: string): Quoting | null {
  const quoting: Quoting = {};
  let rest = `${relation}.`;
  for (const part of PARTS) {
    const name = address[part];
    if (name === null) continue;
    const written = [quoted(name, adapter), name].find((form) => rest.startsWith(`${form}.`));
    if (written === undefined) return null;
    rest = rest.slice(written.length + 1);
    const isQuoted = written !== name;
    if (isQuoted !== isQuotedByDefault(adapter)) quoting[part] = isQuoted;
  }
  return rest === '' ? quoting : null;
}
