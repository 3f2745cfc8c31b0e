// A model's config: the defaults, then dbt_project.yml from the top down, then its YAML, then each call of `config()`.

import { fail, JinjaError, refuse } from '../../jinja/errors.ts';
import { repr } from '../../jinja/text.ts';
import { Dict, dictOf, isTrue, orElse, typeOf, Undefined, type Value } from '../../jinja/values.ts';
import type { Project } from './project.ts';
import { entriesOf, listOf, readJson } from './yaml-values.ts';

const APPENDED = /^(tags|pre-hook|post-hook|packages)$/;
const MERGED = /^(meta|quoting|column_types|docs|contract|grants)$/;
const TYPES: Record<string, RegExp> = {
  enabled: /^bool$/,
  materialized: /^str$/,
  full_refresh: /^(bool|NoneType)$/,
  alias: /^(str|NoneType)$/,
  schema: /^(str|NoneType)$/,
  database: /^(str|NoneType)$/,
  unique_key: /^(str|list|NoneType)$/,
  meta: /^dict$/,
};
const UNSET =
  'alias schema database group incremental_strategy batch_size begin full_refresh unique_key event_time concurrent_batches freshness';

const defaults = () =>
  dictOf({
    ...Object.fromEntries(UNSET.split(' ').map((key) => [key, null])),
    ...Object.fromEntries(
      ['meta', 'persist_docs', 'quoting', 'column_types', 'grants'].map((key) => [key, new Dict()]),
    ),
    ...Object.fromEntries(['tags', 'pre-hook', 'post-hook', 'packages'].map((key) => [key, []])),
    enabled: true,
    materialized: 'view',
    lookback: 1n,
    on_schema_change: 'ignore',
    on_configuration_change: 'apply',
    access: 'protected',
  });

/** Adds settings to `config`, as dbt merges them. */
export function mergeInto(config: Dict, settings: [string, Value][]): Dict {
  for (const [written, value] of settings) {
    const key = written.replace(/^(pre|post)_hook$/, '$1-hook');
    const before = config.get(key);
    if (APPENDED.test(key))
      config.set(key, [...listOf(before), ...(typeOf(value) === 'list' ? listOf(value) : [value])]);
    else if (MERGED.test(key) && before instanceof Dict && value instanceof Dict)
      config.set(key, new Dict([...before.pairs(), ...value.pairs()]));
    else config.set(key, value);
  }
  return config;
}

export function projectConfig({ settings }: Project, fqn: string[]): Dict {
  const config = defaults();
  let level = settings.get('models');
  for (const step of [...fqn, '']) {
    const own = entriesOf(level).filter(([key, value]) => key.startsWith('+') || !(value instanceof Dict));
    mergeInto(
      config,
      own.map(([key, value]) => [key.replace(/^\+\s*/, ''), value]),
    );
    level = level instanceof Dict ? level.get(step) : undefined;
  }
  return config;
}

export interface Hook {
  sql: string;
  inTransaction: boolean;
}

export function hooksOf(config: Dict, kind: 'pre-hook' | 'post-hook'): Hook[] {
  return listOf(config.get(kind)).map((written) => {
    const hook = typeof written === 'string' ? orElse(readJson(written), written) : written;
    const sql = hook instanceof Dict ? hook.get('sql') : hook;
    if (typeof sql !== 'string') throw new JinjaError(`A ${kind} must be text, not ${repr(hook)}.`);
    return { sql, inTransaction: !(hook instanceof Dict) || isTrue(orElse(hook.get('transaction'), true)) };
  });
}

export function checkConfig(config: Dict): void {
  for (const [key, value] of entriesOf(config)) {
    const isValid =
      key === 'tags'
        ? listOf(value).every((tag) => typeof tag === 'string')
        : !Object.hasOwn(TYPES, key) || TYPES[key]?.test(typeOf(value));
    if (!isValid) fail(`Invalid config: ${repr(value)} is not a valid value for ${key}.`);
    if (listOf(value).some((item) => item instanceof Undefined))
      refuse(`the config ${key} with an undefined value`);
    if (key === 'quoting' && isTrue(value)) refuse('the config quoting');
  }
}
