// `config` in each pass: the parse writes to it, and the execution reads from it.

import { fail, refuse } from '../../../jinja/errors.ts';
import { callValue } from '../../../jinja/evaluate.ts';
import { str } from '../../../jinja/text.ts';
import { type Callable, Dict, defineAll, orElse, Thing, type Value } from '../../../jinja/values.ts';
import { mergeInto } from '../config.ts';
import type { ParsedModel } from '../manifest.ts';
import { dictAt } from '../properties.ts';
import { entriesOf } from '../yaml-values.ts';

type Read = (name: Value) => Value | undefined;

export function configInParse({ ownConfig }: ParsedModel): Thing {
  const configure: Callable = (given, named) => {
    const [only] = given;
    const isValid =
      given.length === 0 ? named.size > 0 : given.length === 1 && named.size === 0 && only instanceof Dict;
    if (!isValid) fail('Invalid inline model config');
    mergeInto(ownConfig, only ? entriesOf(only) : [...named]);
    return '';
  };
  return new Thing('config', {
    call: configure,
    members: defineAll({
      'set name value': (name, value) => configure([], new Map([[str(name), value]])),
      'get name default? validator?': () => '',
      'meta_get name default? validator?': () => '',
      'require name validator?': () => '',
      'meta_require name validator?': () => '',
    }),
  });
}

async function validated(value: Value, validator: Value): Promise<Value> {
  if (validator !== null) await callValue(validator, [value], new Map());
  return value;
}

export function configInExecution({ id, config }: ParsedModel): Thing {
  const setting: Read = (name) =>
    /hook$|^(docs|contract)$/.test(str(name)) ? refuse(`config.get('${str(name)}')`) : config.get(name);
  const meta: Read = (name) => dictAt(config, 'meta').get(name);
  // Without a default, dbt does not call the validator.
  const optional =
    (read: Read) =>
    (name: Value, otherwise: Value = null, validator: Value = null) =>
      validated(orElse(read(name), otherwise), otherwise === null ? null : validator);
  const required =
    (read: Read) =>
    (name: Value, validator: Value = null) => {
      const value = read(name);
      if (value === undefined)
        fail(`Model '${id}' does not define a required config parameter '${str(name)}'.`);
      return validated(value, validator);
    };
  return new Thing('config', {
    call: () => '',
    members: defineAll({
      'set name value': () => '',
      'get name default? validator?': optional(setting),
      'meta_get name default? validator?': optional(meta),
      'require name validator?': required(setting),
      'meta_require name validator?': required(meta),
    }),
  });
}
