import { isMap, parseDocument, visit } from 'yaml';
import { fail, JinjaError, refuse } from '../../jinja/errors.ts';
import { str } from '../../jinja/text.ts';
import { Dict, type Value } from '../../jinja/values.ts';
import { dateOf } from './context/dates.ts';

export const entriesOf = (value: Value | undefined): [string, Value][] =>
  value instanceof Dict ? value.pairs().map(([key, item]) => [str(key), item]) : [];

export const listOf = (value: Value = null): Value[] =>
  Array.isArray(value) ? value : value === null ? [] : [value];

// The YAML library takes more for a number than PyYAML does, such as `e1`, `1e3`, `08`, `00:30` and `.`.
const INTEGER = /^[-+]?(0[0-7_]*|0[bx]\w+|[1-9][\d_:]*)$/;
const FLOAT = /^(([-+]?\d[\d_:]*\.|\.\d)[\d_]*(e[-+]\d+)?|[-+]?\.(inf|nan))$/i;

function isTextInPython(value: unknown, source: string): boolean {
  if (typeof value === 'boolean') return /^[yn]$/i.test(source);
  return /^(number|bigint)$/.test(typeof value) && !INTEGER.test(source) && !FLOAT.test(source);
}

function converted(plain: unknown): Value {
  if (plain instanceof Map)
    return new Dict([...plain].map(([key, value]) => [converted(key), converted(value)]));
  if (plain instanceof Set || plain instanceof Uint8Array) refuse('a YAML set or binary value');
  return Array.isArray(plain) ? plain.map(converted) : (plain as Value);
}

/** Reads YAML as PyYAML does or, with `isJson`, JSON as Python does: keys keep their order, and 1.0 is a float. */
export function readYaml(text: string, path: string, isJson = false): Value {
  const document = parseDocument(text, {
    ...(isJson ? { schema: 'json' } : { version: '1.1' }),
    intAsBigInt: true,
    uniqueKeys: false,
  });
  const [mistake] = document.errors;
  if (mistake)
    throw new JinjaError(mistake.message.split(/ at line|; please/)[0] ?? '', {
      path,
      line: mistake.linePos?.[0].line ?? 1,
    });
  visit(document, {
    Pair(_, { key }) {
      if (!isMap(key)) return;
      const line = text.slice(0, key.range?.[0]).split('\n').length;
      throw new JinjaError('YAML reads {{ … }} as a mapping. Put a value that starts with Jinja in quotes.', {
        path,
        line,
      });
    },
    Scalar(_, scalar) {
      const { value, source = '' } = scalar;
      if (value instanceof Date)
        scalar.value = source.length === 10 ? dateOf(source) : refuse(`the unquoted time ${source} in YAML`);
      else if (!isJson && isTextInPython(value, source)) scalar.value = source;
    },
  });
  try {
    return converted(document.toJS({ mapAsMap: true }) ?? null);
  } catch (error) {
    // An alias that names nothing, or too many aliases.
    if (error instanceof ReferenceError) fail(error.message);
    if (error instanceof RangeError) refuse('YAML that holds itself');
    throw error;
  }
}

/** Undefined if the text is not JSON. */
export function readJson(text: string): Value | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  return readYaml(text, '', true);
}
