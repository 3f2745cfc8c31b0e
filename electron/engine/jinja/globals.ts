// The functions that Jinja gives every template.

import { fail, refuse } from './errors.ts';
import { entryOf } from './members.ts';
import { update } from './methods.ts';
import { asInteger, type Callable, Dict, define, Thing, type Value } from './values.ts';

const LONGEST_RANGE = 100_000;

export class Namespace extends Thing {
  constructor(readonly values: Dict) {
    super('Namespace', { lookUp: (name) => values.get(name) });
  }
}

function range(first: Value, second: Value = null, third: Value = 1n): Value {
  const [start, stop] = second === null ? [0, asInteger(first)] : [asInteger(first), asInteger(second)];
  const step = asInteger(third) || fail('range() arg 3 must not be zero');
  const length = Math.ceil((stop - start) / step);
  if (length > LONGEST_RANGE)
    fail(`Range too big. The sandbox blocks ranges larger than MAX_RANGE (${LONGEST_RANGE}).`);
  const items = Array.from({ length }, (_, at) => BigInt(start + at * step));
  const repr = `range(${start}, ${stop}${step === 1 ? '' : `, ${step}`})`;
  return new Thing('range', { items: () => items, item: (at) => entryOf(items, at), repr });
}

export const JINJA_GLOBALS: Record<string, Callable> = {
  range: define('range start stop? step?', range),
  dict: (given, named) => update(new Dict(), given, named),
  namespace: (given, named) => new Namespace(update(new Dict(), given, named)),
  joiner: define('joiner sep?', (separator = ', ') => {
    let calls = 0;
    return () => (calls++ > 0 ? separator : '');
  }),
  cycler: () => refuse('cycler()'),
  lipsum: () => refuse('lipsum()'),
};
