// dbt's selection methods, after dbt/graph/selector_methods.py.

import { posix } from 'node:path';
import { Refusal } from '../../../../shared/errors.ts';
import { RESOURCE_TYPES } from '../../../../shared/resource-types.ts';
import { asObject, asText, type JsonObject } from '../../artifacts/lenient.ts';
import { fqnMatcher, type Named } from './fqn.ts';
import { pathMatcher } from './paths.ts';
import { wildcard } from './wildcards.ts';

export interface Candidate extends Named {
  type: string;
  name: string;
  package: string | null;
  path: string | null;
  patchPath: string | null;
  sourceName: string | null;
  testName: string | null;
  access: string | null;
  version: string | null;
  latestVersion: string | null;
  tags: string[];
  config: JsonObject;
}

export interface Selectables {
  candidates: Candidate[];
  rootPackage: string | null;
  dbtVersion: string | null;
  /** The run's own results, in dbt's words. */
  statuses: Map<string, string>;
}

type Matcher = (candidate: Candidate) => boolean;
type Method = (value: string, project: Selectables, keys: string[]) => Matcher;

/** The types in the manifest's `nodes` section. */
const PARSED = ['model', 'seed', 'snapshot', 'test', 'analysis', 'operation'];

function oneOf(method: string, value: string, choices: Record<string, Matcher>): Matcher {
  const matcher = Object.hasOwn(choices, value) && choices[value];
  if (!matcher)
    throw new Refusal(`"${value}" is no ${method}. dbt knows ${Object.keys(choices).join(', ')}.`);
  return matcher;
}

/** `name` or `package.name`; for a source `source`, `source.table` or `package.source.table`. */
const qualified =
  (type: string): Method =>
  (value) => {
    const isSource = type === 'source';
    const steps = value.split('.');
    if (steps.length > (isSource ? 3 : 2)) throw new Refusal(`"${type}:${value}" has too many dots.`);
    if (isSource && steps.length === 1) steps.push('*');
    const fits = steps.reverse().map(wildcard);
    return (candidate) => {
      const names = [candidate.name, ...(isSource ? [candidate.sourceName] : []), candidate.package];
      return candidate.type === type && fits.every((own, at) => own(names[at] ?? null));
    };
  };

/** dbt holds these as enums that equal no text, so it selects nothing by them. */
const NEVER_EQUAL = ['on_error', 'freshness.build_after.updates_on'];

const config: Method = (value, _, keys) => {
  if (NEVER_EQUAL.includes(keys.join('.'))) return () => false;
  const lower = value.toLowerCase();
  const fits = (own: unknown) => {
    if (typeof own === 'boolean') return String(own) === lower;
    return keys.join() === 'severity' ? asText(own)?.toLowerCase() === lower : own === value;
  };
  return ({ type, config }) =>
    (PARSED.includes(type) || type === 'source') &&
    [keys.reduce<unknown>((within, key) => asObject(within)[key], config)].flat().some(fits);
};

const isGeneric: Matcher = ({ type, testName }) => type === 'test' && testName !== null;

/** Versions compare as numbers where both are. */
function isBefore(version: string | null, other: string | null): boolean {
  if (version === null || other === null) return false;
  return Number.isNaN(+version - +other) ? version < other : +version < +other;
}

const fitting =
  (textsOf: (candidate: Candidate) => (string | null)[]): Method =>
  (value) => {
    const fits = wildcard(value);
    return (candidate) => textsOf(candidate).some(fits);
  };

const METHODS: Record<string, Method> = {
  fqn(value, { dbtVersion }) {
    const fits = fqnMatcher(value, !/^(0|1\.(\d|1[01]))\./.test(dbtVersion ?? ''));
    return (candidate) => candidate.type !== 'source' && fits(candidate);
  },
  tag: fitting(({ tags }) => tags),
  path: (value, { candidates, rootPackage }) =>
    pathMatcher(
      value,
      candidates.filter((candidate) => rootPackage === null || candidate.package === rootPackage),
    ),
  file: fitting(({ path }) => (path ? [posix.basename(path), posix.parse(path).name] : [])),
  package: (value, project) =>
    fitting((own) => [own.package])(value === 'this' ? (project.rootPackage ?? value) : value, project, []),
  config,
  group: fitting(({ type, config }) =>
    PARSED.includes(type) || type === 'metric' ? [asText(config.group)] : [],
  ),
  access: (value) => (own) => own.type === 'model' && own.access === value,
  resource_type: (value) =>
    oneOf(
      'resource type',
      value,
      Object.fromEntries(RESOURCE_TYPES.map((type) => [type, (own: Candidate) => own.type === type])),
    ),
  test_name: fitting(({ type, name, testName }) => [type === 'unit_test' ? name : testName]),
  test_type: (value) =>
    oneOf('test type', value, {
      generic: isGeneric,
      schema: isGeneric,
      singular: (own) => own.type === 'test' && !isGeneric(own),
      data: ({ type }) => type === 'test',
      unit: ({ type }) => type === 'unit_test',
    }),
  version(value) {
    const fits = oneOf('kind of version', value, {
      latest: ({ version, latestVersion }) => version !== null && version === latestVersion,
      prerelease: ({ version, latestVersion }) => isBefore(latestVersion, version),
      old: ({ version, latestVersion }) => isBefore(version, latestVersion),
      none: ({ version }) => version === null,
    });
    return (own) => own.type === 'model' && fits(own);
  },
  result:
    (value, { statuses }) =>
    (own) =>
      statuses.get(own.node) === value,
  ...Object.fromEntries(
    ['source', 'exposure', 'metric', 'semantic_model', 'saved_query', 'unit_test'].map((type) => [
      type,
      qualified(type),
    ]),
  ),
};

const UNSUPPORTED = new Map([
  ['state', 'it needs a second manifest. Compare two runs to see what changed'],
  ['source_status', 'it needs the freshness results of two runs'],
  // dbt copies them only when it parses, which a change of selectors.yml alone does not make it do.
  ['selector', "a manifest's copy of selectors.yml can be out of date. Type the definition instead"],
]);

export function matcherOf(dotted: string, value: string, project: Selectables): Matcher {
  const [name = '', ...keys] = dotted.split('.');
  const method = Object.hasOwn(METHODS, name) && METHODS[name];
  if (method) return method(value, project, keys);
  throw new Refusal(
    UNSUPPORTED.has(name)
      ? `Runback cannot select by "${name}:", since ${UNSUPPORTED.get(name)}.`
      : `"${name}:" is no selection method. Use one of ${Object.keys(METHODS).join(', ')}.`,
  );
}
