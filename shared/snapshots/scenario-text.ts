import { Document, isMap, isPair, isSeq, parseDocument, type Scalar, visit } from 'yaml';
import type * as z from 'zod';
import { columnEntries, columnNames } from '../columns.ts';
import { messageOf, Refusal } from '../errors.ts';
import { survivesAsNumber, withNumbersQuoted } from '../json-numbers.ts';
import { restoreColumnOrder } from './column-order.ts';
import { columnsAt, NOT_A_SCENARIO, type Scenario, scenario } from './scenario.ts';

// Values are cast from their text, so numbers keep their spelling.
function parseJson(text: string): unknown {
  const data: unknown = JSON.parse(withNumbersQuoted(text));
  restoreColumnOrder(data, () => parseDocument(text, { uniqueKeys: false }));
  return data;
}

/** YAML reads `True` and `TRUE` as `true`, which in a text column is another value. */
export const isRespelledFlag = ({ value, source }: Scalar, path: readonly unknown[]): boolean =>
  typeof value === 'boolean' &&
  String(value) !== source &&
  path.some((part) => isPair(part) && String(part.key) === 'rows');

function parseYaml(text: string): unknown {
  const document = parseDocument(text, { merge: true });
  const [error] = document.errors;
  if (error) throw error;
  visit(document, {
    Scalar(place, node, path) {
      const isRespelled = typeof node.value === 'number' && !survivesAsNumber(node.source ?? '');
      if (isRespelled || (place === 'value' && isRespelledFlag(node, path))) node.value = node.source;
    },
  });
  const data: unknown = document.toJS();
  restoreColumnOrder(data, () => document);
  return data;
}

/** YAML reads a key without a value as null, which here means the same as leaving it out. */
const withoutNulls = (value: unknown) =>
  typeof value === 'object' && value !== null
    ? Object.fromEntries(Object.entries(value).filter(([, part]) => part !== null))
    : {};

const placeOf = ({ path }: z.core.$ZodIssue) =>
  path
    .map((part) => (typeof part === 'number' ? ` ${part + 1}` : `, ${String(part)}`))
    .join('')
    .replace(/\b(frame|row)s (?=\d)/g, '$1 ');

/** Reads JSON or YAML. JSON is YAML too, but its own parser is far quicker on many rows. */
export function parseScenario(text: string, fileName: string): Scenario {
  const isJson = /\.json$/i.test(fileName);
  let data: unknown;
  try {
    data = isJson ? parseJson(text) : parseYaml(text);
  } catch (error) {
    const cause = messageOf(error).split('\n')[0]?.replace(/:$/, '');
    throw new Refusal(`${fileName} is not valid ${isJson ? 'JSON' : 'YAML'} (${cause}). Correct it there.`);
  }
  if (typeof data !== 'object' || data === null || !('frames' in data))
    throw new Refusal(`${fileName} ${NOT_A_SCENARIO}`);
  const frames = Array.isArray(data.frames) ? data.frames.map(withoutNulls) : data.frames;
  const result = scenario.safeParse({ name: fileName.replace(/\.\w+$/, ''), ...withoutNulls(data), frames });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Refusal(`${fileName}${issue ? `${placeOf(issue)}: ${issue.message}` : ''}.`);
}

/** A Map is written in its own order, whatever its keys. */
function inColumnOrder(written: Scenario) {
  const mapped = ({ columns }: Pick<Scenario, 'columns'>) =>
    columns && { columns: new Map(columnEntries(columns)) };
  const frames = written.frames.map((frame, index) => {
    const places = new Map(columnNames(columnsAt(written, index)).map((name, place) => [name, place]));
    const placeOfCell = ([name]: [string, unknown]) => places.get(name) ?? places.size;
    const rows = frame.rows?.map(
      (row) => new Map(Object.entries(row).sort((a, b) => placeOfCell(a) - placeOfCell(b))),
    );
    return { ...frame, ...mapped(frame), ...(rows && { rows }) };
  });
  return { ...written, ...mapped(written), frames };
}

/** YAML with a row to a line. */
export function scenarioAsYaml(written: Scenario): string {
  const document = new Document(inColumnOrder(written), { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) !== 'rows' || !isSeq(value)) return;
      for (const row of value.items) if (isMap(row)) row.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}
